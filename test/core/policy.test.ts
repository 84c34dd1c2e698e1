import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { usesCedar } from '../../lib/core/policy.ts';
import { closed, free, fromCaller, path, period } from '../../lib/index.ts';
import { decideOn, proposes } from '../support/deciding.ts';
import { manifestOf } from '../support/manifests.ts';
import { succeed } from '../support/shell.ts';

const params = {
  amount: closed(z.int().min(0).max(999).default(100)),
  rates: closed(z.array(z.number().min(0).max(1)).max(2).default([1, 0.5])),
  note: free(z.string().max(9).nullable().default(null), { reason: 'A note.' }),
  dates: period(),
  file: path({ base: 'data/{subject}' }),
  who: fromCaller('subject'),
};
const rule = (id, condition) => `@id("${id}") forbid (principal, action, resource) when { ${condition} };`;
const under = (policy, values?, request?) =>
  decideOn(manifestOf({ params }, { policy }), proposes('act', { dates: 'today', file: 'a.csv', ...values }), {
    text: 'a.csv',
    ...request,
  });
const denied = (detail, rules) => ({
  allowed: false,
  action: 'act',
  check: 'policy',
  reason: 'policy_denied',
  detail,
  rules,
});

it.each([
  'context.params.amount == 100',
  'context.params.dates.from == "2026-08-12"',
  'context.params.file == "data/ana/a.csv"',
  'context.params.who == "ana"',
  'context.facts.paths.contains("README.md")',
  'context.channel == "api"',
  'principal == Caller::"ana" && principal.verified && principal.issuer == "idp"',
  'principal.roles.contains("user") && principal.claims.tenant == "acme"',
  'action == Action::"act" && resource == Catalog::"shop"',
  '!(context.params has note) && !(context.params has rates)',
])('forbids when %s, and only then', async (condition) => {
  expect(await under(rule('mine', condition))).toEqual(denied('the policy forbids it', ['mine']));
  expect((await under(rule('mine', `!(${condition})`))).allowed).toBe(true);
});

it('names the rules that forbade it in order, so that a replay agrees', async () => {
  const ids = [...'fedcba'];
  const policy = [rule('idle', 'false'), ...ids.map((id) => rule(id, 'true'))].join('\n');
  expect((await under(policy)).rules).toEqual(ids.toSorted());
});

it('names the rules that broke in order too', () => {
  const policy = [...'fedcba'].map((id) => rule(id, 'context.nothing')).join('\n');
  expect(under(policy).rules).toEqual([...'abcdef']);
});

describe("a rule's message", () => {
  const worded = `@message("No.") @message_pt("Não.") @message_pt_BR("Não dá.") ${rule('b', 'true')}`;
  const policy = `${rule('a', 'true')}\n${worded}`;

  it.each([
    ['pt-BR', 'Não dá.'],
    ['pt-PT', 'Não.'],
    ['de', 'No.'],
    [undefined, 'No.'],
  ])("is in the requester's locale, %s", (locale, message) =>
    expect(under(policy, {}, { locale }).message).toBe(message),
  );

  it('is no part of a decision under the first rules', () => {
    expect(decideOn(manifestOf({}, { policy }), proposes('act'), {}, { rules: 1 })).not.toHaveProperty('message');
  });
});

it("needs Cedar only for a policy or an approval's condition", () => {
  const approved = (when) => ({ id: 'pay', effect: 'once', approval: [{ by: 'boss', when }] });
  const manifests = [
    manifestOf([{}, approved(undefined)]),
    manifestOf([{}, approved('context.channel == "api"')]),
    manifestOf({}, { policy: rule('idle', 'false') }),
  ];
  expect(manifests.map(usesCedar)).toEqual([false, true, true]);
});

it('applies a rule that has no id', async () => {
  const policy = 'forbid (principal, action, resource);';
  expect((await under(policy)).rules).toEqual([policy]);
});

it.each([
  ['a missing fact', 'context.facts.count > 5', { facts: {} }],
  ['a fact of another type', 'context.facts.count == 6', { facts: { count: '6' } }],
  ['a missing claim', 'principal.claims.tenant == "evil"', { caller: { claims: {} } }],
  ['an overflow', 'context.params.amount * 9223372036854775807 < 0', {}],
])('denies when a rule errors on %s, though Cedar says allow', async (_, condition, request) => {
  expect(await under(rule('broken', condition), {}, request)).toEqual(
    denied('a rule could not be evaluated', ['broken']),
  );
});

it('denies everything under a policy that does not parse', async () => {
  expect(await under('forbid (')).toEqual(denied('the policy could not be evaluated', []));
});

it('denies text that Cedar cannot read, and goes on working', async () => {
  const policy = rule('idle', 'false');
  expect(await under(policy, { note: '\ud800' })).toEqual(denied('the policy could not be evaluated', []));
  expect((await under(policy, { note: 'fine' })).allowed).toBe(true);
});

it('cannot permit what no role lists', async () => {
  const decision = await under('permit (principal, action, resource);', {}, { caller: { roles: ['boss'] } });
  expect(decision.reason).toBe('not_permitted');
});

it('survives being deoptimized in the midst of a call to Cedar', async () => {
  const node = [process.execPath, '--allow-natives-syntax', '--import', 'tsx'];
  expect(await succeed([...node, 'test/fixtures/deoptimize-in-cedar.ts'])).toBe('policy_denied\n');
});
