import { expect, it } from 'vitest';
import { chooses } from '../../lib/local/scripted-model.ts';
import { BOSS, inMemory } from '../support/memory.ts';

it('runs an allowed action, and delivers its reply', async () => {
  const memory = await inMemory();
  const outcome = await memory.send('do it', chooses('act'));
  expect(outcome).toMatchObject({ status: 'completed', result: 1, message: 'Done.' });
  expect(memory.events(outcome.requestId, 'sent')).toMatchObject([{ outcome }]);
});

it.each([
  ['approved', (memory, id) => memory.answer(id, BOSS, true), 'ok', 1],
  ['denied', (memory, id) => memory.answer(id, BOSS, false), 'approval_denied', 0],
  ['left', (memory) => memory.clock.advance(60_000), 'approval_expired', 0],
])('ends a wait that is %s', async (_how, act, reason, runs) => {
  const memory = await inMemory({ effect: 'once', approval: { by: 'boss', expiresInSeconds: 60 } });
  const { requestId, status } = await memory.send('do it', chooses('act'));
  expect(status).toBe('awaiting_approval');
  await act(memory, requestId);
  expect(await memory.outcome(requestId)).toMatchObject({ reason });
  expect(memory.events(requestId, 'ran')).toHaveLength(runs);
});

it('shapes the request for an application inference profile by the family that the team named', async () => {
  const memory = await inMemory();
  const modelId = 'arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/abc123';
  Object.assign(memory.services('Decode'), { modelId, modelFamily: 'claude-haiku-5-5' });
  const { requestId } = await memory.send('do it', chooses('act'));
  const [{ prompt }] = memory.events(requestId, 'asked');
  expect(prompt).toMatchObject({ modelId, system: [{}, { cachePoint: {} }], toolConfig: { toolChoice: { any: {} } } });
});
