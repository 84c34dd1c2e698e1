import { describe, expect, it } from 'vitest';
import { chooses } from '../../lib/local/scripted-model.ts';
import { noteStop } from '../../lib/steps/sweep.ts';
import { MAX_STATUS_CALLS, sweepDue } from '../../lib/steps/sweeper.ts';
import { keyOf } from '../../lib/store/layout.ts';
import { byHand, inMemory, person } from '../support/memory.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const APPROVED = { effect: 'once', approval: { by: 'boss' } };

const sendMany = async (memory, count, reply?) => {
  const ids = [];
  for (let n = 0; n < count; n++) ids.push((await memory.send(`request ${n}`, reply)).requestId);
  return ids;
};
const latest = (memory, name) => memory.metrics.findLast((values) => name in values)[name];
const hasContent = async (memory, id) => (await memory.entries(id)).request.content !== undefined;

function countCalls(memory) {
  const calls = [];
  memory.intercept = (call, perform) => calls.push(call) && perform();
  return (pattern) => calls.filter((call) => pattern.test(call)).length;
}

async function answerWithoutWaking(memory, requestId) {
  memory.intercept = (call, perform) => (call.endsWith('resume') ? Promise.reject(new Error('Down.')) : perform());
  expect((await memory.answer(requestId)).status).toBe('pending');
  memory.intercept = (_call, perform) => perform();
}

/** As the first version stored it: one list, by the time of the next visit. */
const listAsBefore = (memory, id, atMs) =>
  memory.ledger.update(keyOf('request', id), { due: id[0], dueAt: new Date(atMs).toISOString() });

describe('a wait for a person', () => {
  it('costs one look, and then none for hours', async () => {
    const memory = await inMemory(APPROVED);
    await memory.send('do it', chooses('act'));
    const count = countCalls(memory);
    for (let minute = 0; minute < 60; minute++) await memory.sweep(MINUTE);
    expect([count(/status/), count(/ledger\.(update|put)/)]).toEqual([1, 2]);
  });

  it('is woken in minutes all the same, if its answer did not reach it', async () => {
    const memory = await inMemory(APPROVED);
    const { requestId } = await memory.send('do it', chooses('act'));
    await memory.sweep(3 * MINUTE);
    await answerWithoutWaking(memory, requestId);
    await memory.sweep(2 * MINUTE);
    expect((await memory.outcome(requestId)).status).toBe('completed');

    await memory.sweep(3 * MINUTE);
    const count = countCalls(memory);
    await memory.sweep(HOUR);
    expect(count(/ledger\.(items|update)/)).toBe(0);
  });

  it.each([
    ['in minutes', true, 2 * MINUTE],
    ['in hours, if the event was lost', false, 6 * HOUR],
  ])('that is stopped is closed %s', async (_, isTold, afterMs) => {
    const memory = await inMemory(APPROVED);
    const { requestId } = await memory.send('do it', chooses('act'));
    await memory.sweep(3 * MINUTE);
    memory.selector.executions.status = async () => 'ABORTED';
    if (isTold) await noteStop(memory.services(), requestId);
    await memory.sweep(afterMs);
    expect((await memory.outcome(requestId)).reason).toBe('stopped');
  });
});

describe('behind a backlog', () => {
  it('an answer goes before expiry, and the lag tells of what is left', async () => {
    const memory = await inMemory(APPROVED, { retentionSeconds: 3600 });
    const old = await sendMany(memory, 100);
    await memory.clock.advance(3 * HOUR);
    const { requestId } = await memory.send('do it', chooses('act'));
    await answerWithoutWaking(memory, requestId);
    await memory.clock.advance(2 * MINUTE);

    let visitsLeft = 5;
    await sweepDue(memory.services(), () => visitsLeft-- > 0);
    expect((await memory.outcome(requestId)).status).toBe('completed');
    expect((await Promise.all(old.map((id) => hasContent(memory, id)))).filter(Boolean).length).toBeGreaterThan(90);
    expect([latest(memory, 'RecoveryLag'), latest(memory, 'ExpiryLag')]).toEqual([0, 2 * 3600 + 120]);

    await memory.sweep();
    await memory.sweep();
    expect(latest(memory, 'ExpiryLag')).toBe(0);
  });

  it("slow runs take no more than their share of DescribeExecution's quota", async () => {
    const memory = await inMemory({}, { machine: byHand });
    await sendMany(memory, 300);
    const count = countCalls(memory);
    await memory.sweep(2 * MINUTE);
    expect(count(/status/)).toBeGreaterThanOrEqual(MAX_STATUS_CALLS);
    expect(count(/status/)).toBeLessThan(250);
    await memory.sweep(MINUTE);
    expect([count(/status/), latest(memory, 'RecoveryLag')]).toEqual([300, 60]);
  });
});

describe('content', () => {
  it.each([
    ['now', false],
    ['by the first version', true],
  ])('stored %s goes by a retention that was lowered since', async (_, isOld) => {
    const memory = await inMemory({}, { retentionSeconds: 30 * 86_400 });
    const [id] = await sendMany(memory, 1);
    if (isOld) await listAsBefore(memory, id, memory.clock.now() + 30 * DAY);
    await memory.sweep(2 * DAY);
    expect(await hasContent(memory, id)).toBe(true);
    await sweepDue({ ...memory.services(), retentionSeconds: 86_400 }, () => true);
    expect(await hasContent(memory, id)).toBe(false);
  });
});

it('recovers a request that the first version had listed', async () => {
  const memory = await inMemory(APPROVED);
  const { requestId } = await memory.send('do it', chooses('act'));
  await answerWithoutWaking(memory, requestId);
  await listAsBefore(memory, requestId, memory.clock.now());
  await memory.sweep();
  expect((await memory.outcome(requestId)).status).toBe('completed');
});

describe('a run that came to nothing', () => {
  it.each([
    ['FAILED', 'dependency_error'],
    ['TIMED_OUT', 'timed_out'],
    ['PENDING_REDRIVE', 'in_progress'],
    ['RUNNING', 'in_progress'],
  ])('and is %s stands at %s', async (status, reason) => {
    const memory = await inMemory({}, { machine: byHand });
    const [id] = await sendMany(memory, 1);
    memory.selector.executions.statuses.set(id, status);
    await memory.sweep(2 * MINUTE);
    expect((await memory.outcome(id)).reason).toBe(reason);
  });

  it.each([
    [DAY - 1, 'RUNNING', 'in_progress'],
    [DAY, undefined, 'timed_out'],
  ])('and never began is started, for a day: after %i ms', async (afterMs, status, reason) => {
    const memory = await inMemory({}, { machine: byHand });
    const [[id], { statuses }] = [await sendMany(memory, 1), memory.selector.executions];
    statuses.delete(id);
    await memory.sweep(afterMs);
    expect([statuses.get(id), (await memory.outcome(id)).reason]).toEqual([status, reason]);
  });

  it('and has an outcome that was never sent is delivered', async () => {
    const memory = await inMemory();
    memory.intercept = (call, perform) => (call === 'queue.send' ? Promise.reject(new Error('Down.')) : perform());
    const [id] = await sendMany(memory, 1);
    const count = countCalls(memory);
    await memory.sweep(2 * MINUTE);
    expect([memory.events(id, 'sent').length, count(/executions/)]).toEqual([1, 0]);
  });
});

it("ends a second approver's wait when the first one's would have ended", async () => {
  const memory = await inMemory({ approval: { by: 'boss', count: 2, expiresInSeconds: 3600 } });
  const [id] = await sendMany(memory, 1, chooses('act'));
  await memory.sweep(50 * MINUTE);
  await memory.answer(id, person('cy', 'boss'));
  await memory.sweep(5 * MINUTE);
  await memory.sweep(5 * MINUTE);
  expect([(await memory.outcome(id)).reason, memory.selector.executions.statuses.get(id)]).toEqual([
    'approval_expired',
    'SUCCEEDED',
  ]);
});

it('takes back a share that a straggling function took, before the content goes', async () => {
  const limits = [{ max: 1, per: 'caller', within: 'P1D' }];
  const refuses = { limits, declines: { no: 'No.' }, handler: (_, { decline }) => decline('no') };
  const memory = await inMemory({ effect: 'once', ...refuses }, { retentionSeconds: 60 });
  const [id] = await sendMany(memory, 1, chooses('act'));
  const counter = () => [...memory.ledger.stored].find(([key]) => key.startsWith('count#'))[1].taken;
  await noteStop(memory.services(), id);
  await memory.sweep(2 * MINUTE);
  counter().S = JSON.stringify([[memory.clock.now(), 1, id.slice(0, 16)]]);
  expect(await hasContent(memory, id)).toBe(true);
  await memory.sweep(18 * MINUTE);
  expect([counter().S, await hasContent(memory, id)]).toEqual(['[]', false]);
});

it('goes on past a request that fails, names it, and fails at the end', async () => {
  const memory = await inMemory({}, { retentionSeconds: 60 });
  const [damaged, sound] = await sendMany(memory, 2);
  memory.ledger.stored.get(keyOf('request', damaged)).record.S = '{';
  await expect(memory.sweep(HOUR)).rejects.toThrow('1 sweeps failed');
  expect(memory.logs.at(-1)).toMatchObject({ level: 'error', message: 'a sweep failed', requestId: damaged });
  expect(await hasContent(memory, sound)).toBe(false);
});

it('names a list that it cannot read, or has no time for', async () => {
  const memory = await inMemory({}, { machine: byHand });
  const [id] = await sendMany(memory, 1);
  await memory.clock.advance(2 * MINUTE);
  await sweepDue(memory.services(), () => false);
  const where = { list: 'open', shard: id[0] };
  expect(memory.logs.at(-1)).toEqual({
    level: 'warn',
    message: 'the sweeper has left work for its next run',
    ...where,
  });
  memory.intercept = (call, perform) => (call === 'ledger.query' ? Promise.reject(new Error('Down.')) : perform());
  await expect(memory.sweep()).rejects.toThrow('sweeps failed');
  expect(memory.logs).toContainEqual(expect.objectContaining({ level: 'error', ...where }));
});

it('tells how long the release has left, and 0 if it is missing', async () => {
  const memory = await inMemory({}, { validitySeconds: 10 * 86_400 });
  await memory.sweep(DAY);
  expect(latest(memory, 'ReleaseDaysLeft')).toBe(9);
  await sweepDue({ ...memory.services(), release: 'unknown' }, () => true);
  expect(latest(memory, 'ReleaseDaysLeft')).toBe(0);
});
