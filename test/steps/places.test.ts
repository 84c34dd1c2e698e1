import { expect, it } from 'vitest';
import { chooses } from '../../lib/local/scripted-model.ts';
import { BOSS, inMemory, person } from '../support/memory.ts';

async function withPlaces(max, approval = { by: 'boss' }) {
  const memory = await inMemory({ effect: 'once', approval });
  memory.services('Hold').maxApprovalsPerCaller = max;
  return { ...memory, ask: (more?) => memory.send('do it', chooses('act'), more) };
}
const statusesOf = (outcomes) => outcomes.map(({ status }) => status).sort();

it("lets just so many of one caller's burst wait, and tells no approver of the rest", async () => {
  const { ask, events, outcome, selector } = await withPlaces(3);
  const sent = await Promise.all(Array.from({ length: 5 }, () => ask()));
  const outcomes = await Promise.all(sent.map(({ requestId }) => outcome(requestId)));
  expect(statusesOf(outcomes)).toEqual([...Array(3).fill('awaiting_approval'), 'rejected', 'rejected']);

  const { requestId, reason, message } = outcomes.find(({ status }) => status === 'rejected');
  expect([reason, message]).toEqual(['rate_limited', expect.stringContaining('waiting for approval')]);
  expect([events(requestId, 'notified'), selector.executions.statuses.get(requestId)]).toEqual([[], 'SUCCEEDED']);
  expect((await ask({ caller: person('cy', 'user') })).status).toBe('awaiting_approval');
});

it.each([
  ['is approved', (memory, id) => memory.answer(id)],
  ['is denied', (memory, id) => memory.answer(id, BOSS, false)],
  ['expires', (memory) => memory.clock.advance(15 * 86_400_000)],
])('has room again when a wait %s', async (_, end) => {
  const memory = await withPlaces(1);
  await end(memory, (await memory.ask()).requestId);
  expect(statusesOf([await memory.ask(), await memory.ask()])).toEqual(['awaiting_approval', 'rejected']);
});

it('counts a request once, however many people it waits for', async () => {
  const { ask, answer } = await withPlaces(1, [{ by: 'requester' }, { by: 'boss' }]);
  const { requestId } = await ask();
  await answer(requestId, person('ana', 'user'));
  expect((await answer(requestId)).status).toBe('completed');
});
