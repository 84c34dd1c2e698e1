import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openAiCompatibleModel } from '../../../lib/local/model/openai-compatible.ts';
import { UsageError } from '../../../lib/usage-error.ts';

const parameters = { type: 'object', properties: { id: { type: 'string' } } };
const cachePoint = { cachePoint: { type: 'default' } };
const request = {
  modelId: 'small:1b',
  system: [{ text: 'Pick one.' }, cachePoint],
  messages: [{ role: 'user', content: [{ text: 'Today is 2026-12-25.' }, { text: 'Find 7' }] }],
  toolConfig: {
    tools: [{ toolSpec: { name: 'find', description: 'Finds.', inputSchema: { json: parameters } } }, cachePoint],
  },
  inferenceConfig: { maxTokens: 64 },
};

const calling = (args) => ({ tool_calls: [{ id: 'c1', function: { name: 'find', arguments: args } }] });
const completion = (message, finish_reason, prompt_tokens = 9) =>
  JSON.stringify({ choices: [{ message, finish_reason }], usage: { prompt_tokens, completion_tokens: 4 } });

async function serve(body, status = 200) {
  const received = [];
  const server = createServer(async (incoming, response) => {
    received.push({ path: incoming.url, body: await json(incoming) });
    response.writeHead(status, { connection: 'close' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, received, server };
}

describe('openAiCompatibleModel', () => {
  it.each(['', '/', '/v1', '/v1/'])('translates both ways, given a URL that ends in "%s"', async (ending) => {
    const { url, received } = await serve(completion(calling('{"id":"7"}'), 'tool_calls'));
    expect(await openAiCompatibleModel(url + ending)(request)).toMatchObject({
      output: { message: { content: [{ toolUse: { toolUseId: 'c1', name: 'find', input: { id: '7' } } }] } },
      stopReason: 'tool_use',
      usage: { inputTokens: 9, outputTokens: 4, totalTokens: 13 },
    });
    const body = {
      model: 'small:1b',
      messages: [
        { role: 'system', content: 'Pick one.' },
        { role: 'user', content: 'Today is 2026-12-25.\n\nFind 7' },
      ],
      tools: [{ type: 'function', function: { name: 'find', description: 'Finds.', parameters } }],
      tool_choice: 'required',
      temperature: 0,
      max_tokens: 64,
    };
    expect(received).toEqual([{ path: '/v1/chat/completions', body }]);
  });

  it('leaves out the rules that llama.cpp cannot compile, and keeps a parameter named like one', async () => {
    const { url, received } = await serve(completion(calling('{}'), 'tool_calls'));
    const json = { type: 'object', properties: { pattern: { type: 'string', pattern: '^\\p{L}+$', maxLength: 5000 } } };
    const toolConfig = { tools: [{ toolSpec: { name: 'find', inputSchema: { json } } }] };
    await openAiCompatibleModel(url)({ ...request, toolConfig });
    expect(received[0].body.tools[0].function.parameters.properties).toEqual({ pattern: { type: 'string' } });
  });

  it.each([
    ['tool_use', calling('{}'), 'stop'],
    ['end_turn', { content: 'Hello' }, 'stop'],
    ['max_tokens', calling('{"id'), 'length'],
    ['malformed_tool_use', calling('{"id'), 'tool_calls'],
    ['content_filtered', { content: null }, 'content_filter'],
  ])('stops with %s', async (stopReason, message, finish) => {
    const { url } = await serve(completion(message, finish));
    expect(await openAiCompatibleModel(url)(request)).toMatchObject({ stopReason });
  });

  it.each([
    [200, 'ModelErrorException'],
    [400, 'ValidationException'],
    [401, 'UsageError'],
    [404, 'UsageError'],
    [429, 'ThrottlingException'],
    [500, 'InternalServerException'],
    [503, 'ServiceUnavailableException'],
  ])('turns a page with status %i into %s', async (status, name) => {
    const { url } = await serve('<html>', status);
    await expect(openAiCompatibleModel(url)(request)).rejects.toMatchObject({ name });
  });

  it('takes arguments that are sent as an object', async () => {
    const { url } = await serve(completion(calling({ id: '7' }), 'tool_calls'));
    const { stopReason, output } = await openAiCompatibleModel(url)(request);
    expect([stopReason, output.message.content[0].toolUse.input]).toEqual(['tool_use', { id: '7' }]);
  });

  it.each([
    [6000, 4000, 'cut the prompt short'],
    [3800, 4096, 'cut the prompt short'],
    [3800, 4300, 'tool_use'],
    [2800, 4096, 'tool_use'],
  ])('answers %i words, of which %i tokens were read, with "%s"', async (words, tokens, expected) => {
    const { url } = await serve(completion(calling('{}'), 'tool_calls', tokens));
    const messages = [{ role: 'user', content: [{ text: 'word '.repeat(words) }] }];
    const reply = await openAiCompatibleModel(url)({ ...request, messages }).catch((error) => error);
    expect(reply.stopReason ?? reply.message).toContain(expected);
  });

  it('says so when the server has stopped', async () => {
    const { url, server } = await serve('');
    await once(server.close(), 'close');
    await expect(openAiCompatibleModel(url)(request)).rejects.toThrow(
      expect.objectContaining({ name: 'UsageError', message: expect.stringContaining(url) }),
    );
  });

  it('tells a slow server from one that is not there', async () => {
    const timeout = new TypeError('fetch failed', { cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } });
    vi.spyOn(globalThis, 'fetch').mockRejectedValueOnce(timeout);
    const { url } = await serve('');
    await expect(openAiCompatibleModel(url)(request)).rejects.toMatchObject({ name: 'ModelTimeoutException' });
  });

  it('refuses a URL with no scheme', () => {
    expect(() => openAiCompatibleModel('localhost:11434')).toThrow(UsageError);
  });
});
