import { expect, it, vi } from 'vitest';
import { FailedBeforeEffect } from '../../lib/index.ts';
import { chooses } from '../../lib/local/scripted-model.ts';
import { runAction } from '../../lib/steps/action.ts';
import { Ledger } from '../../lib/store/ledger.ts';
import { inMemory, stepByStep } from '../support/memory.ts';

async function decided(declared, options?) {
  const memory = await stepByStep([declared, { id: 'other' }], chooses('act'), options);
  await memory.validate();
  const { requestId } = memory;
  return Object.assign(memory, {
    act: (id?) => memory.run(requestId, id).catch((error) => error),
    runs: () => memory.events(requestId, 'ran').length,
    stored: async (slot) => (await memory.entries(requestId))[slot],
  });
}
const failing = (...errors) => ({ handler: () => Promise.reject(errors.length > 1 ? errors.shift() : errors[0]) });

it('gives the handler its context, and keeps the result out of the history', async () => {
  const handler = (_, { resource, ...context }) => ({ ...context, table: resource('table') });
  const { act, requestId, stored } = await decided({ handler }, { bindings: { table: 'Orders' } });
  expect(await act()).toEqual({ ran: true });
  const request = { text: 'do it', subject: 'ana', verified: true };
  const context = { found: {}, approvedBy: [], operationId: requestId, requestId, request, table: 'Orders' };
  expect((await stored('result')).content).toEqual({ result: context, message: 'Done.' });
});

it('shows the result in the history where the team asked for that', async () => {
  const { services, selector, requestId } = await decided({});
  const verbose = { ...services('act'), ...selector.codeOf('act', requestId), verboseHistory: true };
  expect(await runAction(verbose, { requestId })).toEqual({ ran: true, result: 1, message: 'Done.' });
});

it('runs nothing twice, for another action, or after the outcome has gone out', async () => {
  const [twice, late] = [await decided({}), await decided({})];
  expect([await twice.act('other'), await twice.act(), await twice.act()]).toEqual([
    { ran: false },
    { ran: true },
    { ran: false },
  ]);
  await late.ledger.append({ requestId: late.requestId }, 'delivered', { record: { sent: true }, content: null });
  expect([await late.act(), await twice.run('0'.repeat(32))]).toEqual([{ ran: false }, { ran: false }]);
});

it('neither runs nor ends a request that still waits', async () => {
  const { act, stored } = await decided({ approval: { by: 'boss' } });
  expect([await act(), await stored('claim')]).toEqual([{ ran: false }, undefined]);
});

it.each([
  ['read', 2],
  ['idempotent', 2],
  ['once', 1],
])(
  'enters a failing %s handler %i times in two attempts, and keeps its error out of the history',
  async (effect, times) => {
    const error = new Error('Card 4242 is bad.');
    const { act, runs, logs, requestId } = await decided({ effect, ...failing(error) });
    expect(await act()).toMatchObject({
      name: 'ActionError',
      message: 'The handler of act failed. Its log has the cause.',
    });
    await act();
    expect(runs()).toBe(times);
    expect(logs).toContainEqual({ level: 'error', message: 'the handler failed', requestId, action: 'act', error });
  },
);

it.each([
  ['read', { succeeded: false }],
  ['idempotent', undefined],
])(
  'believes a second attempt of a %s that says that nothing happened only if the first had no effect',
  async (effect, record) => {
    const { act, stored } = await decided({ effect, ...failing(null, new FailedBeforeEffect()) });
    expect((await act()).name).toBe('ActionError');
    await act();
    expect((await stored('result'))?.record).toEqual(record);
  },
);

it("doesn't believe a first attempt that says that nothing happened, once a second has begun", async () => {
  const going = [];
  const handler = () => new Promise((resolve, reject) => going.push({ resolve, reject }));
  const { act, stored } = await decided({ effect: 'idempotent', handler });
  const attempts = [act(), act()];
  await vi.waitUntil(() => going.length === 2);
  going[0].reject(new FailedBeforeEffect());
  expect((await attempts[0]).name).toBe('ActionError');
  going[1].resolve(1);
  await attempts[1];
  expect((await stored('result')).record).toEqual({ succeeded: true });
});

it('begins no second attempt once the first has said that nothing happened, even if its result was lost', async () => {
  const memory = await decided({ effect: 'idempotent', ...failing(new FailedBeforeEffect()) });
  vi.spyOn(memory.ledger, 'append').mockImplementation(function (ref, slot, ...rest) {
    return slot === 'result'
      ? Promise.reject(new Error('Down.'))
      : Ledger.prototype.append.call(this, ref, slot, ...rest);
  });
  await memory.act();
  expect([await memory.act(), memory.runs()]).toEqual([{ ran: false }, 1]);
});

it.each([
  ['no', { record: { succeeded: false, declined: 'no' }, content: { message: 'No.' } }],
  ['undeclared', { record: { succeeded: false }, content: null }],
])('takes a decline with the code "%s" to have had no effect', async (code, expected) => {
  const { act, stored } = await decided({
    effect: 'once',
    declines: { no: 'No.' },
    handler: (_, it) => it.decline(code),
  });
  await act();
  const { record, content } = await stored('result');
  expect({ record, content }).toEqual(expected);
});

it.each([
  ['ledger.put', 'NotClaimed'],
  ['catalog.', 'CatalogUnreachable'],
])('can be tried again if %s fails before the claim', async (failingCall, name) => {
  const memory = await decided({ effect: 'once' });
  memory.intercept = (call, perform) => (call.startsWith(failingCall) ? Promise.reject(new Error('Down.')) : perform());
  expect([(await memory.act()).name, memory.runs()]).toEqual([name, 0]);
});

it.each([
  [{ effect: 'read' }, 'ok'],
  [{ effect: 'idempotent' }, 'catalog_revoked'],
  [{ effect: 'read', approval: { by: 'boss' } }, 'catalog_revoked'],
])('sees a revocation of a moment ago unless it is a plain read: %j', async (declared, reason) => {
  const memory = await inMemory(declared);
  const finish = async (sent) => (declared.approval ? memory.answer(sent.requestId) : sent);
  await finish(await memory.send('warm up', chooses('act')));
  await memory.selector.catalog.addRevocation({ change: 'revoke', version: '1.0.0' });
  const outcome = await finish(await memory.send('do it', chooses('act')));
  const refusal = {
    level: 'warn',
    message: 'refused just before the effect',
    requestId: outcome.requestId,
    action: 'act',
    reason,
  };
  expect([outcome.reason, memory.logs.filter(({ level }) => level === 'warn')]).toEqual([
    reason,
    reason === 'ok' ? [] : [refusal],
  ]);
});

it('runs nothing on a decision that is over 15 minutes old', async () => {
  const [fresh, stale] = [await decided({}), await decided({})];
  await Promise.all([fresh.clock.advance(900_000), stale.clock.advance(900_001)]);
  expect([await fresh.act(), await stale.act(), (await stale.stored('claim')).void]).toEqual([
    { ran: true },
    { ran: false },
    'decision_stale',
  ]);
});

it('gives its share back at once if the request was closed before its claim', async () => {
  const memory = await decided({ effect: 'idempotent', limits: [{ max: 1, per: 'caller', within: 'P1D' }] });
  await memory.ledger.void({ requestId: memory.requestId, action: 'act' }, 'claim', 'stopped');
  expect(await memory.act()).toEqual({ ran: false });
  expect([...memory.ledger.stored].find(([key]) => key.startsWith('count#'))[1].taken.S).toBe('[]');
});

it('keeps a result of just 100,000 bytes, and logs why it could not keep a longer one', async () => {
  const padding = JSON.stringify({ message: 'Done.', result: '' }).length;
  const [fits, over] = await Promise.all(
    [0, 1].map((more) => decided({ handler: () => 'x'.repeat(100_000 - padding + more) })),
  );
  await Promise.all([fits.act(), over.act()]);
  expect((await fits.stored('result')).record).toEqual({ succeeded: true });
  const error = new Error('That makes 100001 bytes, over 100000. Return a link.');
  expect(over.logs).toContainEqual({
    level: 'error',
    message: 'the result could not be kept',
    requestId: over.requestId,
    action: 'act',
    error,
  });
});
