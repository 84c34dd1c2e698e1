import { expect, it, onTestFinished, vi } from 'vitest';
import { FailedBeforeEffect } from '../../lib/index.ts';
import { chooses } from '../../lib/local/scripted-model.ts';
import { connectLog } from '../../lib/store/services.ts';
import { inMemory } from '../support/memory.ts';

const throws = () => {
  throw new Error('A bug in the template.');
};
const loop = {};
loop.self = loop;
const UNTOLD = expect.stringContaining("can't tell you what came of it");

async function outcomeOf(action, options?) {
  const memory = await inMemory({ effect: 'once', reply: () => 'Nothing to change.', ...action }, options);
  const { status, result, message } = await memory.send('do it', chooses('act'));
  return { status, result, message, alarms: memory.metrics.filter(({ ResultsLost }) => ResultsLost).length };
}

it.each([
  ['a reply that throws', { handler: () => ({ changed: false }), reply: throws }, { changed: false }, UNTOLD],
  ['a reply that is too long', { handler: () => 7, reply: () => 'é'.repeat(60_000) }, 7, UNTOLD],
  ['a result that is too large', { handler: () => 'x'.repeat(500_000) }, undefined, 'Nothing to change.'],
  ['a result that holds itself', { handler: () => loop }, undefined, 'Nothing to change.'],
  ['a result that is no JSON, with no reply', { handler: () => 1n, reply: throws }, undefined, UNTOLD],
])('keeps the rest of a write with %s, and raises the alarm', async (_, action, result, message) => {
  expect(await outcomeOf(action)).toEqual({ status: 'completed', result, message, alarms: 1 });
  expect(await outcomeOf({ ...action, effect: 'read' })).toMatchObject({ status: 'failed', alarms: 0 });
});

it('raises no alarm for a handler that returns nothing', async () => {
  expect(await outcomeOf({ handler() {} })).toEqual({ status: 'completed', message: 'Nothing to change.', alarms: 0 });
});

it('knows that nothing happened when the causes of a FailedBeforeEffect form a loop', async () => {
  const error = new FailedBeforeEffect('No connection.');
  error.cause = new Error('Retried.', { cause: error });
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  const telemetry = { log: { info() {}, warn() {}, error: connectLog().error }, measure() {} };
  expect((await outcomeOf({ handler: () => Promise.reject(error) }, { telemetry })).status).toBe('failed');
});
