import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { checkLookup } from '../../lib/core/check.ts';
import { ordinaryCircumstances } from '../../lib/core/release.ts';
import { closed, picked } from '../../lib/index.ts';
import { decideOn, NOW, proposes, requestOf } from '../support/deciding.ts';
import { manifestOf } from '../support/manifests.ts';

const ACTION = {
  params: { item: picked('The item.'), rush: closed(z.boolean().default(false)) },
  found: { total: z.int(), note: z.string().optional() },
  declines: { no: 'No.' },
  lookup() {},
};
const listing = (...values) => [{ field: 'item', options: values.map((value) => ({ value, label: value })) }];
const FOUND = { ended: 'found', shortlist: listing('lamp', 'desk'), found: { total: 5 } };
const decide = (values, fields = {}, request = {}) =>
  decideOn(manifestOf({ ...ACTION, ...fields }), proposes('act', values), { text: 'the lamp', ...request });

function check(looked, { policy, permit, circumstances } = {}) {
  const [manifest, request] = [manifestOf(ACTION, { policy }), requestOf({ text: 'the lamp' })];
  const first = decideOn(manifest, proposes('act', { item: 'lamp' }), request);
  if (!first.allowed) return { early: first };
  const judged = { permit: { ...first, ...permit }, looked: { ...FOUND, ...looked } };
  return checkLookup(manifest, request, judged, { ...ordinaryCircumstances(NOW), ...circumstances });
}

describe("the requester's words for a pick", () => {
  const many = { params: { item: picked('The items.', { many: true }) } };

  it.each([
    ['lamp', {}, { item: 'lamp' }],
    [['lamp', ' '], {}, { item: 'lamp' }],
    ['desk', {}, { item: null }],
    [['the', 'lamp'], {}, { item: null }],
    [' ', {}, {}],
    [undefined, {}, {}],
    ['lamp', many, { item: ['lamp'] }],
    [['lamp', 'desk'], many, { item: null }],
  ])('are kept only as the text has them: %j', (item, fields, words) => {
    expect(decide({ item }, fields).words).toEqual(words);
  });

  it.each([[7], [['lamp', 7]]])('are refused as %j', (item) => {
    expect(decide({ item })).toMatchObject({
      check: 'schema',
      reason: 'invalid_params',
      detail: 'item does not fit its schema',
    });
  });

  it('outlast a question about another value', () => {
    const fields = { params: { ...ACTION.params, count: closed(z.int().min(1).max(9)) } };
    const { words } = decide({ item: 'lamp' }, fields);
    const followUp = { of: 'first', action: 'act', kept: {}, supplied: { count: 2 }, words };
    expect(decide({}, fields, { followUp })).toMatchObject({ allowed: true, words: { item: 'lamp' } });
    expect(decide({ item: 'lamp', count: 'x' }, fields)).not.toHaveProperty('words');
  });
});

describe('after a lookup', () => {
  it('the permit has the picks and what was found, and the words are gone', () => {
    const values = { item: 'lamp', rush: false };
    expect(check({ preview: 'A lamp.' })).toEqual({
      ...{ allowed: true, reason: 'ok', action: 'act', effect: 'read' },
      ...{ params: values, args: values, found: { total: 5 }, preview: 'A lamp.' },
    });
  });

  it.each([
    [{ ended: 'refused', reason: 'registry_mismatch' }, 'lookup', 'registry_mismatch', undefined],
    [{ shortlist: listing() }, 'picks', 'no_options', 'there is no option for item'],
    [{ shortlist: [] }, 'picks', 'action_error', 'the lookup did not pick item'],
    [{ ended: 'unsettled' }, 'lookup', 'action_error', 'the lookup did not finish'],
    [{ found: { total: 5, secret: 1 } }, 'lookup', 'action_error', 'it found secret, which is not declared'],
    [{ found: {} }, 'lookup', 'action_error', 'the total that it found does not fit its schema'],
    [{ ended: 'declined', code: 'other' }, 'lookup', 'action_error', 'it declined with a code that is not declared'],
  ])('%j is refused', (looked, at, reason, detail) => {
    const { params: _, ...refusal } = check(looked);
    expect(refusal).toEqual({ allowed: false, action: 'act', check: at, reason, detail });
  });

  it('a decline shows the picks only if all were settled', () => {
    const declined = { ended: 'declined', code: 'no' };
    expect(check(declined)).toMatchObject({ check: 'lookup', message: 'No.', params: { item: 'lamp', rush: false } });
    expect(check({ ...declined, shortlist: [] }).params).toEqual({ rush: false });
  });

  it('a question keeps the other values', () => {
    const asked = check({ ended: 'unsettled', shortlist: listing('desk', 'sofa') });
    expect(asked).toMatchObject({ check: 'picks', reason: 'missing_params', params: { rush: false } });
  });

  it('an action that was revoked meanwhile, or is unknown, is refused', () => {
    const circumstances = { revoked: { version: false, actions: ['act'] } };
    expect(check({}, { circumstances })).toMatchObject({ check: 'revocation', reason: 'catalog_revoked' });
    expect(check({}, { permit: { action: 'other' } })).toMatchObject({ check: 'action', reason: 'unknown_action' });
  });

  it("a fallback's refusal still says why it was reached", () => {
    const insteadOf = { reason: 'unclear' };
    expect(check({ shortlist: [] }, { permit: { insteadOf } }).insteadOf).toEqual(insteadOf);
  });

  it.each([
    ['context.found.total == 5', 'late'],
    ['context.params.item == "lamp"', 'late'],
    ['!(context.params has item)', 'never'],
    ['context.found.total == 6', 'never'],
    ['!context.params.rush', 'early'],
  ])('the rule %s forbids it: %s', (condition, when) => {
    const { early, allowed } = check({}, { policy: `forbid (principal, action, resource) when { ${condition} };` });
    expect(early ? 'early' : allowed ? 'never' : 'late').toBe(when);
  });

  it('shadow mode applies, and not before', () => {
    const circumstances = { shadowed: ['act'] };
    expect(decideOn(manifestOf(ACTION), proposes('act'), {}, circumstances).allowed).toBe(true);
    expect(check({}, { circumstances }).reason).toBe('shadow_mode');
  });
});
