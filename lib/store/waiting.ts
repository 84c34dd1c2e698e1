import { sha256 } from '../core/digest.ts';
import { REQUESTER } from '../core/manifest.ts';
import type { Caller } from '../core/request.ts';
import { keyOf, TTL_ATTRIBUTE } from './layout.ts';
import type { Ledger } from './ledger.ts';

const inboxOf = (by: string, subject: string): string =>
  by === REQUESTER ? `subject#${sha256(subject)}` : `role#${by}`;

/**
 * Keeps a waiting execution's task token, and lists it in its approvers' inbox. This is no entry: each retry of the
 * state brings a new token, and a token proves nothing.
 */
export async function startWaiting(
  ledger: Ledger,
  wait: { requestId: string; token: string; by: string; requester: string; expiresAt: string },
): Promise<void> {
  const item = {
    pk: { S: keyOf('waiting', wait.requestId) },
    token: { S: wait.token },
    due: { S: inboxOf(wait.by, wait.requester) },
    dueAt: { S: `${wait.expiresAt}#${wait.requestId}` },
    [TTL_ATTRIBUTE]: { N: String(Math.ceil(Date.parse(wait.expiresAt) / 1000)) },
  };
  await ledger.put(item, 'replace');
}

export function stopWaiting(ledger: Ledger, requestId: string): Promise<void> {
  return ledger.delete(keyOf('waiting', requestId));
}

export async function taskTokenOf(ledger: Ledger, requestId: string): Promise<string | undefined> {
  return (await ledger.items([keyOf('waiting', requestId)]))[0]?.token?.S;
}

/** The positions in a caller's inboxes after `after`, soonest expiry first. Each is `EXPIRY#REQUEST_ID`. */
export async function readInbox(ledger: Ledger, caller: Caller, after: string, limit: number): Promise<string[]> {
  const inboxes = new Set([REQUESTER, ...caller.roles].map((by) => inboxOf(by, caller.subject)));
  const positions: string[] = [];
  const read = async (inbox: string): Promise<void> => {
    for await (const { sort } of ledger.query('due', inbox, { after, limit })) positions.push(sort);
  };
  await Promise.all([...inboxes].map(read));
  return positions.sort().slice(0, limit);
}
