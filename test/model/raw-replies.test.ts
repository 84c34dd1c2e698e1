import { once } from 'node:events';
import { createServer } from 'node:http2';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { bedrockModel } from '../../lib/model/bedrock.ts';
import { kindOfModelError } from '../../lib/model/errors.ts';
import { proposalOf, usageOf } from '../../lib/model/reply.ts';

// JSON.stringify can't write these replies, so they are sent as text.
let body = '';
const server = createServer((request, response) => request.resume().on('end', () => response.end(body)));

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('AWS_ENDPOINT_URL_BEDROCK_RUNTIME', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('AWS_REGION', 'us-east-1');
  vi.stubEnv('AWS_PROFILE', undefined);
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'test');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'test');
});
afterAll(() => void server.close());

function replyWith(input) {
  body = `{"stopReason":"tool_use","output":{"message":{"content":[{"toolUse":{"name":"look","input":${input}}}]}}}`;
  return bedrockModel()({ modelId: 'any' });
}
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

it.each([
  ['{"n":9007199254740993}', '{"n":9007199254740992}'],
  ['{"n":[-1e300]}', '{"n":[-1e+300]}'],
  ['{"n":1e400}', '{"n":null}'],
  ['{"n":0.33333333333333333333}', '{"n":0.3333333333333333}'],
  ['{"type":"bigDecimal","string":"5"}', '{"type":"bigDecimal","string":"5"}'],
  // The SDK drops this key.
  ['{"__proto__":{"valueOf":1,"toString":1}}', '{}'],
])('keeps %s as plain JSON, on any version of Node', async (written, kept) => {
  const [{ input }] = proposalOf(await replyWith(written)).calls;
  expect(JSON.stringify(input)).toBe(kept);
});

it.each([
  '{"stopReason":"tool_use","output":{"message":{"content":[null]}}}',
  '{"stopReason":"tool_use","output":{"message":{"content":"look"}}}',
  '{"stopReason":"tool_use","output":{"message":{"content":[7,{"toolUse":null}]}}}',
  '{"stopReason":{"toString":1},"output":null,"usage":{"inputTokens":"many","outputTokens":1e400}}',
])('finds no call and no usage in %s, and so does not ask again', async (written) => {
  body = written;
  const reply = await bedrockModel()({ modelId: 'any' });
  expect([proposalOf(reply).calls, Object.values(usageOf(reply))]).toEqual([[], [0, 0, 0, 0]]);
});

it('cuts deep nesting', async () => {
  const [{ input }] = proposalOf(await replyWith(nested(500))).calls;
  expect(JSON.stringify(input)).toBe(`${'['.repeat(30)}"[Array]"${']'.repeat(30)}`);
});

it.each([
  ['is cut short', '{"secret'],
  ['is too deep for the SDK', nested(100_000)],
])('is not asked again for a reply that %s, and does not quote it', async (_, input) => {
  const error = await replyWith(input).catch((thrown) => thrown);
  expect(kindOfModelError(error)).toBe('final');
  expect(error.message).toBe("The model's reply could not be read.");
});
