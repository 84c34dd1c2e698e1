import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { ordinaryCircumstances } from '../../lib/core/release.ts';
import { closed } from '../../lib/index.ts';
import { chooses } from '../../lib/local/scripted-model.ts';
import { check } from '../../lib/steps/check.ts';
import { runLookup } from '../../lib/steps/lookup.ts';
import { dryRun } from '../../lib/steps/validate.ts';
import { NOW, proposes, requestOf } from '../support/deciding.ts';
import { stepByStep } from '../support/memory.ts';

const params = { days: closed(z.int().min(1).max(9)) };
const ASKED = chooses('act', { days: 2 });

it('names the route, binds its decision to what it judged, and keeps values out of the history', async () => {
  const { validate, requestId, entries, logs } = await stepByStep({ params }, ASKED);
  const state = { requestId, roles: ['user'], catalogVersion: '1.0.0', action: 'act', route: 'act' };
  expect(await validate()).toEqual({ ...state, status: 'pending', reason: 'ok' });
  expect(logs).toContainEqual({ level: 'info', message: 'decision', requestId, action: 'act', reason: 'ok' });
  const { request, proposal, decision } = await entries(requestId);
  expect(decision.record.basis).toEqual({ request: request.digest, proposal: proposal.digest });
  expect(await validate({ verboseHistory: true })).toMatchObject({ params: { days: 2 } });
});

it('routes nowhere once the request has been closed', async () => {
  const { validate, requestId, ledger } = await stepByStep({ params }, ASKED);
  await ledger.void({ requestId }, 'decision', 'stopped');
  expect(await validate({ verboseHistory: true })).toMatchObject({
    route: 'no_action',
    status: 'failed',
    reason: 'stopped',
  });
});

it('refuses when the release can no longer be trusted', async () => {
  const { validate, selector, requestId, entries } = await stepByStep({ params }, ASKED);
  selector.key.isEnabled = false;
  expect(await validate()).toMatchObject({ route: 'no_action', reason: 'bad_signature' });
  expect((await entries(requestId)).decision.record.check).toBe('signature');
});

it.each([
  ['has a new example', { params, examples: ['Act now'] }, undefined],
  ['has other bounds', { params: { days: closed(z.int().min(1).max(5)) } }, { Error: 'ActionChanged' }],
  ['is gone', { id: 'other' }, { Error: 'ActionChanged' }],
])('when it is run afresh and the action %s, goes on only if that decides nothing', async (_, changed, error) => {
  const { validate, deploy } = await stepByStep({ params }, ASKED);
  await validate();
  await deploy(changed, { catalog: { version: '2.0.0' } });
  const state = await validate();
  expect([state.route, state.action, state.error]).toEqual([error ? 'no_action' : 'act', 'act', error]);
});

it('decides trials one by one, and stores nothing', async () => {
  const { services, ledger, selector } = await stepByStep({}, ASKED);
  const trial = { request: requestOf(), proposal: proposes('act'), circumstances: ordinaryCircumstances(NOW) };
  const [{ release }, stored] = [selector.deployment, ledger.stored.size];
  const trials = [{ release }, { release: 'unknown' }, { release, request: undefined }].map((it) => ({
    ...trial,
    ...it,
  }));
  expect(await dryRun(services(), trials)).toMatchObject([
    { reason: 'ok' },
    { reason: 'bad_signature' },
    { error: 'TypeError' },
  ]);
  expect(ledger.stored.size).toBe(stored);
});

describe('Check', () => {
  async function looked(reply = chooses('act')) {
    const memory = await stepByStep({ lookup() {} }, reply);
    const { requestId, services, selector } = memory;
    await memory.validate();
    await runLookup({ ...services(), ...selector.codeOf('act', requestId) }, { requestId });
    return { ...memory, check: (action = 'act') => check(services('Check'), { requestId, action }) };
  }

  it('binds its decision to the lookup, and gives the same answer again with no new work', async () => {
    const memory = await looked();
    const state = await memory.check();
    const { decision, lookup, check } = await memory.entries(memory.requestId);
    expect(check.record.basis).toEqual({ ...decision.record.basis, decision: decision.digest, lookup: lookup.digest });
    memory.intercept = (call, perform) => (call === 'ledger.items' ? perform() : Promise.reject(new Error(call)));
    expect([state.route, await memory.check('other')]).toEqual(['act', state]);
  });

  it.each([
    ['another action', chooses('act'), 'other'],
    ['a refused request', chooses('act', { stray: 1 }), 'act'],
  ])('will not judge %s', async (_, reply, action) => {
    await expect((await looked(reply)).check(action)).rejects.toThrow('nothing to check');
  });
});
