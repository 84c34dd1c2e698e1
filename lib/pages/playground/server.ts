import type * as z from 'zod';
import type { Outcome } from '../../core/outcome.ts';
import type { Values } from '../../core/request.ts';
import type * as schemas from '../../intake/http/schemas.ts';
import type { CatalogView, Overview } from '../../local/playground/views.ts';
import type { Asker, Run } from '../../local/stack.ts';
import type { TokenClaims } from '../../local/tokens.ts';

export type Approval = z.infer<typeof schemas.Approval>;

/** A GET, or a POST if there is a body. A failure's message is fit to show. */
async function call<T>(path: string, body?: object, headers?: HeadersInit): Promise<T> {
  const response = await fetch(path, { method: body ? 'POST' : 'GET', body: JSON.stringify(body), headers }).catch(
    () => {
      throw new Error('The server is not answering. Start it again with “action-selector dev”.');
    },
  );
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

/** Calls the selector's own HTTP API, as any client would. */
async function callAs<T>(caller: TokenClaims, path: string, body?: object): Promise<T> {
  const token = await call<string>('/playground/token', caller);
  return call(path, body, { authorization: `Bearer ${token}`, prefer: 'wait=20' });
}

export const readCatalog = (): Promise<CatalogView> => call('/playground/catalog');

export const readOverview = (): Promise<Overview> => call('/playground/overview');

export const readRun = (requestId: string): Promise<Run> => call(`/playground/run?id=${requestId}`);

export const sendRequest = (caller: Asker, text: string): Promise<Run> => call('/playground/run', { caller, text });

export const sendInput = (caller: TokenClaims, requestId: string, params: Values): Promise<Outcome> =>
  callAs(caller, `/requests/${requestId}/input`, { params });

export const readApprovals = (caller: TokenClaims): Promise<z.infer<typeof schemas.Approvals>> =>
  callAs(caller, '/approvals');

export const answerApproval = (
  caller: TokenClaims,
  { requestId, digest }: Approval,
  approve: boolean,
): Promise<unknown> => callAs(caller, `/approvals/${requestId}`, { approve, digest });
