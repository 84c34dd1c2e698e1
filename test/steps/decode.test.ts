import { expect, it } from 'vitest';
import { chooses } from '../../lib/local/scripted-model.ts';
import { decode } from '../../lib/steps/decode.ts';
import { byHand, inMemory, person } from '../support/memory.ts';

const named = (name, message = 'Details.') => Object.assign(new Error(message), { name });

async function decoding(reply, { submission, before = (_memory) => {}, ...more } = {}) {
  const memory = await inMemory({}, { machine: byHand });
  const { requestId } = await memory.send('do it', reply, submission);
  await before(memory);
  const services = { ...memory.services('Decode'), ...more };
  const again = (others = {}) => decode({ ...services, ...others }, { requestId, release: services.release });
  const state = await again().catch((error) => error);
  return { ...memory, requestId, state, again, proposal: (await memory.entries(requestId)).proposal };
}

it('stores the answer with its cost, and never asks again', async () => {
  const usage = { inputTokens: 1, cacheReadInputTokens: 20, cacheWriteInputTokens: 300, outputTokens: 4000 };
  const { state, proposal, metrics, again, requestId } = await decoding({ ...chooses('act'), usage });
  expect(state).toEqual({ requestId, roles: ['user'] });
  expect(proposal.record).toMatchObject({ kind: 'answer', usage: { outputTokens: 4000 }, latencyMs: 0 });
  expect(metrics).toEqual([{ InputTokens: 321, OutputTokens: 4000, Tokens: 4321, ModelLatency: 0 }]);
  const model = () => Promise.reject(new Error('Asked twice.'));
  expect(await again({ model, verboseHistory: true })).toMatchObject({ text: 'do it', proposal: proposal.content });
});

const revoke = ({ selector }) => selector.catalog.addRevocation({ change: 'revoke', version: '1.0.0' });

it.each([
  ['intake refused it', { submission: { text: ' ' } }, undefined],
  ['the caller has no action', { submission: { caller: person('bo', 'boss') } }, 'not_permitted'],
  [
    'the key is disabled',
    { before: ({ selector }) => Object.assign(selector.key, { isEnabled: false }) },
    'bad_signature',
  ],
  ['the version is revoked', { before: revoke }, 'catalog_revoked'],
])('asks no model if %s', async (_, options, reason) => {
  const { proposal } = await decoding(chooses('act'), options);
  expect([proposal.record, proposal.content]).toEqual([{ kind: 'not_asked' }, { kind: 'not_asked', reason }]);
});

it.each([
  ['ThrottlingException', 'ModelBusy'],
  ['InternalServerException', 'ModelUnavailable'],
])('stores nothing after a %s, so that it can be retried', async (cause, name) => {
  const { state, proposal } = await decoding(named(cause));
  expect([state.name, state.message, proposal]).toEqual([name, cause, undefined]);
});

it.each([
  ['ValidationException', 'Details.'],
  ['ModelErrorException', undefined],
])("takes a %s for an answer, and logs none of the model's words", async (errorName, detail) => {
  const { proposal, logs, requestId } = await decoding(named(errorName));
  expect(proposal).toMatchObject({ record: { kind: 'error' }, content: { kind: 'error', error: errorName } });
  const model = proposal.record.model;
  expect(logs).toContainEqual({ level: 'warn', message: 'the model call failed', requestId, model, errorName, detail });
});
