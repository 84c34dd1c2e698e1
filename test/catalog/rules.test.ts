// What `catalog audit` and `catalog diff` say of approvals by value, limits and lookups.
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { NO_ACCESS } from '../../lib/catalog/access.ts';
import { auditCatalog } from '../../lib/catalog/audit/audit.ts';
import { compareManifests } from '../../lib/catalog/diff/manifests.ts';
import { closed, money, picked } from '../../lib/index.ts';
import { manifestOf } from '../support/manifests.ts';

const amount = money({ currency: 'USD', min: 1, max: 2000 });
const above = (cents, more = {}) => ({ by: 'boss', when: `context.params.amount > ${cents}`, ...more });
const monthly = (max, more = {}) => ({ max, per: 'caller', within: 'P30D', ...more });
const refund = (fields, catalog?) => manifestOf({ effect: 'once', params: { amount }, ...fields }, catalog);
const audit = (manifest, access = {}) => auditCatalog(manifest, { ...NO_ACCESS, ...access });
const warningsOf = (...args) => audit(...args).warnings.map(({ id }) => id);
const cap = `@id("cap") forbid (principal, action, resource) when { context.params.amount > 10000 };`;

describe('the worst case', () => {
  it.each([
    ["at most $150 in 30 days with nobody's approval", { approval: above(5000), limits: [monthly(3)] }],
    ["at most $149.97 in 30 days with nobody's", { approval: above(4999), limits: [monthly(3)] }],
    ['at most $70 in 30 days', { approval: above(5000), limits: [monthly(3), monthly(7000, { sum: 'amount' })] }],
    ["at most $2,000 at a time with nobody else's approval", { approval: { by: 'requester' } }],
    ["none of it without someone else's approval", { approval: { by: 'boss' } }],
    ['one user can run it any number of times', { approval: above(5000) }],
    ['all callers together can get at most $6,000 in 30 days', { limits: [monthly(3, { per: 'everyone' })] }],
  ])('is %s', (words, fields) => {
    expect(audit(refund(fields)).actions[0].worstCases.join('\n')).toContain(words);
  });

  it('counts a rule of the policy, and no condition that a number does not settle', () => {
    const approval = { by: 'boss', when: 'context.params.amount > 5000 && context.channel == "queue"' };
    const [first] = audit(refund({ approval }, { policy: cap })).actions[0].worstCases;
    expect(first).toBe("one user can get at most $100 at a time with nobody's approval");
  });
});

describe('the audit', () => {
  it.each([
    [{}, true],
    [{ approval: above(5000) }, true],
    [{ approval: { by: 'requester' } }, true],
    [{ params: { refundCents: closed(z.int().min(1).max(500)) } }, true],
    [{ limits: [monthly(3, { per: { param: 'amount' } })] }, true],
    [{ approval: { by: 'boss' } }, false],
    [{ limits: [monthly(3)] }, false],
    [{ effect: 'read' }, false],
  ])('of %j warns of money with no bound: %s', (fields, warns) => {
    expect(warningsOf(refund(fields)).some((id) => id.startsWith('unbounded_money:act.'))).toBe(warns);
  });

  it.each([
    ['is past the maximum', above(200_000), {}],
    ['contradicts itself', { by: 'boss', when: 'context.params.amount > 900 && context.params.amount < 500' }, {}],
    ['the policy rules out', above(20_000), { policy: cap }],
  ])('warns of a condition that %s', (_, approval, catalog) => {
    expect(warningsOf(refund({ approval, limits: [monthly(3)] }, catalog))).toEqual(['dead_approval:act']);
  });

  it('warns of a lookup that may write', () => {
    const grants = [{ to: 'act/lookup', action: 'dynamodb:PutItem', on: 'Orders' }];
    expect(warningsOf(manifestOf({ lookup() {} }), { grants })).toEqual(['read_may_write:act/lookup']);
  });
});

describe('the diff', () => {
  const directions = (before, after) => compareManifests(refund(before), refund(after)).map((it) => it.direction);
  const [approving, limited] = [(approval) => ({ approval }), (...limits) => ({ limits })];
  const finding = (total) => ({ lookup() {}, found: { total } });
  const picking = (item) => ({ lookup() {}, params: { item } });

  it.each([
    ['a raised threshold', approving(above(5000)), approving(above(5001))],
    ['a condition on an approval that had none', approving({ by: 'boss' }), approving(above(5000))],
    ['one approver in place of two', approving(above(5000, { count: 2 })), approving(above(5000))],
    ['one more role that may approve', approving({ by: 'boss' }), approving({ by: ['boss', 'user'] })],
    ['a tier that is gone', approving([above(5000), above(9000, { count: 2 })]), approving(above(5000))],
    ['a confirmation that is gone', approving([{ by: 'requester' }, above(5000)]), approving(above(5000))],
    ['a raised limit', limited(monthly(3)), limited(monthly(4))],
    ['a shorter window', limited(monthly(3)), limited(monthly(3, { within: 'P7D' }))],
    ['a limit that is gone', limited(monthly(3)), {}],
    ['a finding with a higher maximum', finding(z.int().max(5)), finding(z.int().max(9))],
  ])('calls %s wider, and its undoing narrower', (_, before, after) => {
    expect([directions(before, after), directions(after, before)]).toEqual([['wider'], ['narrower']]);
  });

  it.each([
    ['a condition on something else', approving(above(5000)), approving({ by: 'boss', when: 'principal.verified' })],
    ['a limit of another scope', limited(monthly(3)), limited(monthly(3, { per: 'everyone' }))],
    ['a lookup', {}, { lookup() {} }],
    ['several picks in place of one', picking(picked('An item.')), picking(picked('An item.', { many: true }))],
  ])('calls %s wider either way', (_, one, other) => {
    for (const changes of [directions(one, other), directions(other, one)]) expect(changes).toContain('wider');
  });

  it('calls the same threshold in other words neutral', () => {
    const reworded = { by: 'boss', when: 'context.params.amount >= 5001' };
    expect(directions(approving(above(5000)), approving(reworded))).toEqual(['neutral']);
  });
});
