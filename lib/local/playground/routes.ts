import type { KeyObject } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { own } from '../../core/manifest.ts';
import { jsonReply, Problem, type Reply } from '../../intake/http/problem.ts';
import { parseInput } from '../../intake/http/route.ts';
import { REQUEST_ID } from '../../store/layout.ts';
import { readBody, urlOf } from '../http-api.ts';
import type { LocalStack } from '../stack.ts';
import { issueToken } from '../tokens.ts';
import { pageFile } from './files.ts';
import { catalogView, overview, type ReloadState } from './views.ts';

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const Caller = z.object({
  subject: z.string().min(1),
  roles: z.array(z.string()),
  claims: z.record(z.string(), z.string()).optional(),
  facts: z.record(z.string(), z.unknown()).optional(),
  verified: z.boolean().optional(),
});

interface Call {
  readonly stack: LocalStack;
  readonly key: KeyObject;
  readonly reload: ReloadState;
  readonly request: IncomingMessage;
}

/** Input and approvals are missing here because the page sends them to the real API, with a token. */
const ROUTES: Record<string, (call: Call) => unknown> = {
  'GET /playground/catalog': ({ stack }) => catalogView(stack),
  'GET /playground/overview': ({ stack, reload }) => overview(stack, reload),
  async 'GET /playground/run'({ stack, request }) {
    const requestId = urlOf(request).searchParams.get('id') ?? '';
    const exists = REQUEST_ID.test(requestId) && (await stack.services.ledger.read({ requestId }, ['request'])).request;
    if (!exists) throw new Problem(404, 'There is no request with this id.');
    return stack.runOf(requestId);
  },
  // As `run` does it, since a token can carry neither facts nor an unverified caller.
  async 'POST /playground/run'({ stack, request }) {
    const { text, caller } = await readJson(request, z.object({ text: z.string(), caller: Caller }));
    return stack.send(text, caller);
  },
  'POST /playground/token': async ({ key, request }) => issueToken(key, await readJson(request, Caller)),
};

/** The playground's answer, or nothing if the request is for the API. */
export async function answerAsPlayground(call: Call): Promise<Reply | undefined> {
  const { method } = call.request;
  const { pathname } = urlOf(call.request);
  const route = own(ROUTES, `${method} ${pathname}`);
  if (route) return jsonReply(200, await route(call), HEADERS);
  const file = method === 'GET' ? await pageFile(pathname) : undefined;
  return file && { statusCode: 200, headers: { ...HEADERS, 'content-type': file.type }, body: file.text };
}

async function readJson<T>(request: IncomingMessage, schema: z.ZodType<T>): Promise<T> {
  const text = String(await readBody(request));
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    throw new Problem(400, `The body is not valid JSON: ${(error as Error).message}`);
  }
  return parseInput(schema, body, 'body');
}
