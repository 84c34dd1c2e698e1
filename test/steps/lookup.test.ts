import { expect, it } from 'vitest';
import * as z from 'zod';
import { picked } from '../../lib/index.ts';
import { chooses } from '../../lib/local/scripted-model.ts';
import { runLookup } from '../../lib/steps/lookup.ts';
import { inMemory, stepByStep } from '../support/memory.ts';

const option = (value) => ({ value, label: value });
const ACTION = {
  params: { item: picked('The item.') },
  found: { note: z.string() },
  declines: { no: 'No.' },
  lookup: (_, { pick }) => ({ note: pick('item', [option('lamp'), option('desk')]).label, secret: 1 }),
};

async function look(changes, item = 'lamp', options = {}, submission = {}) {
  const memory = await inMemory({ ...ACTION, ...changes }, options);
  const outcome = await memory.send(`The ${item}`, chooses('act', { item }), submission);
  return { ...memory, outcome, stored: (await memory.entries(outcome.requestId)).lookup };
}
const finding = (note) => ({ lookup: (params, context) => ({ ...ACTION.lookup(params, context), note }) });

it('keeps only what is declared, and previews for the requester and for approvers', async () => {
  const preview = ({ item }, { note }, { locale }) => `${item}, ${note}, ${locale}`;
  const catalog = { locales: ['en', 'de'] };
  const { stored, services, send, entries } = await look({ preview }, 'lamp', { catalog });
  expect(stored).toMatchObject({ record: { ended: 'found' }, content: { preview: 'lamp, lamp, en' } });
  expect([stored.content.found, stored.content.approverPreview]).toEqual([{ note: 'lamp' }, undefined]);

  services().intake.locales = catalog;
  const { requestId } = await send('Die desk', chooses('act', { item: 'desk' }), { preferences: [{ locale: 'de' }] });
  expect((await entries(requestId)).lookup.content).toMatchObject({
    preview: 'desk, desk, de',
    approverPreview: 'desk, desk, en',
  });
});

it('gets its own bindings', async () => {
  const lookup = (params, context) => ({ ...ACTION.lookup(params, context), note: context.resource('table') });
  expect((await look({ lookup }, 'lamp', { bindings: { table: 'Orders' } })).stored.content.found.note).toBe('Orders');
});

const swallowing = (params, context) =>
  Promise.resolve()
    .then(() => ACTION.lookup(params, context))
    .catch(() => ({ note: '' }));

it.each([
  ['a pick is unclear', {}, 'unsettled', 'missing_params'],
  ['it swallows an unclear pick', { lookup: swallowing }, 'unsettled', 'missing_params'],
  ['it declines', { lookup: (_, { decline }) => decline('no') }, 'declined', 'declined'],
])('ends with no fault if %s', async (_, changes, ended, reason) => {
  const { stored, outcome } = await look(changes, 'sofa');
  expect([stored.record.ended, outcome.reason]).toEqual([ended, reason]);
});

it.each([
  ['without picking item', { lookup: () => ({ note: '' }) }],
  ['declined with "other"', { lookup: (_, { decline }) => decline('other') }],
  ['declined with "no"', { lookup: (_, { decline }) => decline('no'), declines: undefined }],
  ['Down.', { lookup: () => Promise.reject(Object.assign(new Error('Down.'), { code: 'no' })) }],
  ['does not fit its schema', finding(7)],
  ['note that it found does not fit', { lookup: (params, context) => void ACTION.lookup(params, context) }],
  ['found over 20000 bytes', finding('x'.repeat(19_990))],
  ['not text of at most 2000', { preview: () => 'x'.repeat(2001) }],
  ['not text of at most 2000', { preview: () => ['x'] }],
])('fails with nothing run, and logs "%s"', async (words, changes) => {
  const { outcome, logs, events } = await look(changes);
  const { requestId } = outcome;
  expect([outcome.reason, events(requestId, 'ran')]).toEqual(['action_error', []]);
  const error = expect.objectContaining({ message: expect.stringContaining(words) });
  expect(logs).toContainEqual({ level: 'error', message: 'the lookup failed', requestId, action: 'act', error });
  expect(events(requestId, 'threw')[0].error.message).toBe('The lookup of act failed. Its log has the cause.');
});

it('takes findings and a preview that are just within their limits', async () => {
  const { outcome } = await look({ ...finding('x'.repeat(19_989)), preview: () => 'x'.repeat(2000) });
  expect(outcome.status).toBe('completed');
});

async function byHand(reply = chooses('act')) {
  let calls = 0;
  const lookup = () => void calls++;
  const memory = await stepByStep([{ lookup }, { id: 'other', lookup }], reply);
  const { requestId, selector, services } = memory;
  const run = async (id = 'act') => {
    await runLookup({ ...services(id), ...selector.codeOf(id, requestId) }, { requestId });
    return calls;
  };
  return { ...memory, run };
}

it('runs once, and only for the action that was allowed', async () => {
  const { run, validate } = await byHand();
  expect(await run()).toBe(0);
  await validate();
  expect([await run('other'), await run(), await run()]).toEqual([0, 1, 1]);
});

it('does not run for a request that was refused, or has been closed', async () => {
  const [refused, closed] = [await byHand(chooses('act', { stray: 1 })), await byHand()];
  await Promise.all([refused.validate(), closed.validate()]);
  await closed.ledger.void({ requestId: closed.requestId }, 'check', 'stopped');
  expect([await refused.run(), await closed.run()]).toEqual([0, 0]);
});

it('does not run once the deployed version is revoked', async () => {
  const { run, validate, deploy, selector, entries, requestId } = await byHand();
  await validate();
  await deploy(undefined, { catalog: { version: '2.0.0' } });
  await selector.catalog.addRevocation({ change: 'revoke', version: '2.0.0' });
  expect(await run()).toBe(0);
  expect((await entries(requestId)).lookup.content).toEqual({ ended: 'refused', reason: 'catalog_revoked' });
});
