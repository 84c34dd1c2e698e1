import { describe, expect, it } from 'vitest';
import { chooses } from '../../lib/local/scripted-model.ts';
import { closeAll, closeStranded } from '../../lib/steps/close.ts';
import { hold } from '../../lib/steps/hold.ts';
import { record } from '../../lib/steps/record.ts';
import { keyOf } from '../../lib/store/layout.ts';
import { taskTokenOf } from '../../lib/store/waiting.ts';
import { ANA, inMemory, stepByStep } from '../support/memory.ts';

const failure = (name) => ({ error: { Error: name } });

async function decided(declared = {}) {
  const memory = await stepByStep(declared, chooses('act'));
  await memory.validate();
  const { requestId, services } = memory;
  return Object.assign(memory, {
    record: (state = {}, more = {}) => record({ ...services(), ...more }, { requestId, ...state }),
  });
}

it('delivers, logs and measures an outcome once, however often it is called', async () => {
  const { run, record, requestId, events, metrics, logs, clock, entries } = await decided();
  await run(requestId);
  await clock.advance(250);
  metrics.length = 0;
  const told = { requestId, action: 'act', status: 'completed', reason: 'ok' };
  expect(await record()).toEqual({ ...told, roles: ['user'], catalogVersion: '1.0.0' });
  expect(await record(failure('States.Timeout'), { verboseHistory: true })).toMatchObject({
    ...told,
    message: 'Done.',
  });
  expect(metrics).toEqual([{ Outcomes: 1, status: 'completed' }, { Reasons: 1, reason: 'ok' }, { Latency: 250 }]);
  expect(logs).toContainEqual({ level: 'info', message: 'outcome', ...told });
  expect(events(requestId, 'sent')).toHaveLength(1);
  expect(await entries(requestId)).toMatchObject({
    outcome: { record: { status: 'completed', action: 'act' } },
    delivered: { record: { sent: true } },
  });
});

it.each([
  ['ModelBusy', 'model_error'],
  ['ModelUnavailable', 'model_error'],
  ['CatalogUnreachable', 'catalog_stale'],
  ['NotClaimed', 'dependency_error'],
  ['NextApprover', 'dependency_error'],
  ['ActionChanged', 'registry_mismatch'],
  ['States.Timeout', 'timed_out'],
  ['Sandbox.Timedout', 'timed_out'],
  ['constructor', 'dependency_error'],
])('closes a request after %s with %s, so that its action can no longer run', async (name, reason) => {
  const { record, run, requestId } = await decided({ effect: 'once' });
  expect([(await record(failure(name))).reason, await run(requestId)]).toEqual([reason, { ran: false }]);
});

it.each([
  ['once', 'States.Timeout', 'interrupted'],
  ['read', 'States.Timeout', 'timed_out'],
  ['read', 'Other', 'action_error'],
])('ends a %s that began and met %s with %s', async (effect, name, reason) => {
  const { record, run, requestId, clock } = await decided({ effect, handler: () => new Promise(() => {}) });
  void run(requestId);
  await clock.advance(0);
  expect((await record(failure(name))).reason).toBe(reason);
});

it('takes the result of an action that wins the race with it', async () => {
  const memory = await decided({ effect: 'once' });
  memory.intercept = async (call, perform) => {
    if (call !== 'ledger.put') return perform();
    memory.intercept = (_call, next) => next();
    await memory.run(memory.requestId);
    return perform();
  };
  expect((await memory.record(failure('States.Timeout'))).status).toBe('completed');
});

it('refuses an id that is no request', async () => {
  await expect(record((await inMemory()).services(), { requestId: 'abc' })).rejects.toThrow('There is no request abc.');
});

describe('shadow mode', () => {
  it.each([
    [{ mode: 'shadow' }, 'shadowed', 0],
    [{ mode: 'shadow', shadow: { sendOutcomes: true } }, 'shadowed', 1],
    [{ shadow: { actions: ['act'] } }, 'shadowed', 0],
    [{ shadow: { actions: ['other'] } }, 'completed', 1],
  ])('of %j ends %s, and sends %i', async (options, status, count) => {
    const { send, events } = await inMemory({}, options);
    const outcome = await send('do it', chooses('act'));
    expect([outcome.status, events(outcome.requestId, 'sent').length]).toEqual([status, count]);
  });

  it.each([
    ['the action is in it', { shadow: { actions: ['act'] } }, undefined],
    ['it has been switched on since', {}, 'shadow'],
    ['it was on when the request came', { mode: 'shadow' }, 'live'],
  ])('sends no refusal if %s', async (_, options, mode) => {
    const memory = await stepByStep({}, chooses('act', { stray: 1 }), options);
    if (!options.mode) await memory.validate();
    if (mode) await memory.deploy(undefined, { mode });
    await record(memory.services(), { requestId: memory.requestId });
    expect((await memory.entries(memory.requestId)).delivered.record).toEqual({ sent: false });
  });
});

describe('a wait', () => {
  it('tells each role that may answer, and leaves no token behind', async () => {
    const { send, answer, events, logs, ledger, entries } = await inMemory({ approval: { by: ['boss', 'user'] } });
    const { requestId } = await send('do it', chooses('act'));
    const { expiresAt } = (await entries(requestId)).hold.record;
    const notices = ['boss', 'user'].map((by) => ({ requestId, catalog: 'shop', action: 'act', by, expiresAt }));
    expect(events(requestId, 'notified').map(({ notice }) => notice)).toEqual(notices);
    expect(logs).toContainEqual({ level: 'info', message: 'awaiting approval', ...notices[0] });
    await answer(requestId);
    expect(await taskTokenOf(ledger, requestId)).toBeUndefined();
  });

  it('does not begin for a request that needs none, or has ended', async () => {
    const [plain, ended] = [await decided(), await decided({ approval: { by: 'boss' } })];
    await ended.record(failure('States.Timeout'));
    for (const { services, requestId } of [plain, ended])
      await expect(hold(services(), { requestId, token: 'token' })).rejects.toThrow('nothing to approve');
  });
});

describe('the closer', () => {
  async function busy() {
    const memory = await inMemory([
      { id: 'approved', approval: [{ by: 'requester' }, { by: ['boss', 'user'] }] },
      { id: 'confirmed', approval: { by: 'requester' } },
      { id: 'slow', approval: { by: 'boss' }, handler: () => new Promise(() => {}) },
    ]);
    const { executions } = memory.selector;
    const [pauses, start] = [[], async (id) => (await memory.send(id, chooses(id))).requestId];
    const running = async () => [...executions.statuses].flatMap(([id, status]) => (status === 'RUNNING' ? id : []));
    const stop = async (id) => executions.end(id, 'ABORTED');
    const reasons = (...ids) => Promise.all(ids.map(async (id) => (await memory.outcome(id)).reason));
    const closer = { ...memory.services(), running, stop, pause: async (ms) => pauses.push([ms, await running()]) };
    return { ...memory, start, reasons, pauses, closer };
  }

  it('ends the waits that nobody is left to answer, and no others', async () => {
    const { start, answer, closer, reasons } = await busy();
    const ids = [await start('approved'), await start('confirmed'), await start('slow')];
    await answer(ids[2]);
    await closeStranded(closer, ['user']);
    expect(await closer.running()).toEqual(ids);
    await closeStranded(closer, ['guest']);
    expect(await reasons(...ids)).toEqual(['registry_mismatch', 'approval_required', 'in_progress']);
    expect(await closer.running()).toEqual(ids.slice(1));
  });

  it('ends waits at once in a teardown, and gives running actions a little time', async () => {
    const { start, answer, closer, reasons, pauses } = await busy();
    const first = await start('confirmed');
    await closeAll(closer);
    expect(pauses).toEqual([]);
    const [waiting, slow] = [await start('approved'), await start('slow')];
    await Promise.all([answer(waiting, ANA), answer(slow)]);
    await closeAll(closer);
    expect([pauses, await reasons(first, waiting, slow)]).toEqual([
      [[30_000, [slow]]],
      ['stopped', 'stopped', 'stopped'],
    ]);
  });

  it('stops a run whose request is damaged, or that has none', async () => {
    const { start, closer, ledger, selector, logs } = await busy();
    const requestId = await start('confirmed');
    ledger.stored.get(keyOf('request', requestId)).record.S = '{';
    selector.executions.statuses.set('started-by-hand', 'RUNNING');
    await closeAll(closer);
    expect(await closer.running()).toEqual([]);
    const logged = { level: 'error', message: 'a request could not be closed', requestId, error: expect.anything() };
    expect(logs.filter(({ level }) => level === 'error')).toEqual([logged, logged]);
  });
});
