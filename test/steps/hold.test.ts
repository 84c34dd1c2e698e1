import { expect, it } from 'vitest';
import { chooses } from '../../lib/local/scripted-model.ts';
import { hold } from '../../lib/steps/hold.ts';
import { BOSS, inMemory, person, stepByStep } from '../support/memory.ts';

const TWO = { effect: 'once', approval: { by: 'boss', count: 2, expiresInSeconds: 600 } };

async function decided(declared, more = {}) {
  const memory = await stepByStep(declared, chooses('act'));
  await memory.validate();
  const resumed = [];
  const executions = { resume: async (...args) => void resumed.push(args) };
  const ask = (token = 'token', requestId = memory.requestId) =>
    hold({ ...memory.services('Hold'), executions, ...more }, { requestId, token });
  return Object.assign(memory, { ask, resumed });
}

it('links its notice to the desk, and sends the requester nothing outside a conversation', async () => {
  const { ask, events, requestId, resumed } = await decided(TWO, { deskUrl: 'https://help.example/desk' });
  await ask();
  expect(events(requestId, 'notified').map(({ notice }) => notice)).toMatchObject([
    { requestId, by: 'boss', url: `https://help.example/desk#/requests/${requestId}` },
  ]);
  expect([events(requestId, 'sent'), resumed]).toEqual([[], []]);
});

it('holds nothing that needs no approval, or does not exist', async () => {
  const { ask } = await decided({});
  await expect(ask()).rejects.toThrow('nothing to approve');
  await expect(ask('token', '0'.repeat(32))).rejects.toThrow('nothing to approve');
});

it('ends a wait whose time ran out after one of two answers', async () => {
  const memory = await inMemory(TWO);
  const { requestId } = await memory.send('do it', chooses('act'));
  await memory.clock.advance(300_000);
  await memory.answer(requestId, BOSS);
  await memory.sweep(200_000);
  expect((await memory.outcome(requestId)).status).toBe('awaiting_approval');
  await memory.sweep(200_000);
  expect((await memory.outcome(requestId)).reason).toBe('approval_expired');
  expect(memory.selector.executions.statuses.get(requestId)).not.toBe('RUNNING');
  await expect(memory.answer(requestId, person('cy', 'boss'))).rejects.toThrow('expired');
});
