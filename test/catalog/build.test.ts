import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { validatePolicy } from '../../lib/catalog/policy-schema.ts';
import { digest } from '../../lib/core/digest.ts';
import { closed, free, fromCaller, fromFact, path, period, quoted } from '../../lib/index.ts';
import { FACTS, manifestOf, orderId } from '../support/manifests.ts';

const text = z.string().max(9);
const because = { reason: 'A note.' };

function mistakesIn(actions, catalog?) {
  try {
    validatePolicy(manifestOf(actions, catalog));
    return [];
  } catch (error) {
    expect(error.name).toBe('UsageError');
    return error.message.split('\n');
  }
}

/** One mistake, which starts with its place and field and gives the fix. */
const only = (start, fix) => [expect.toSatisfy((line) => line.startsWith(`${start}: `) && line.includes(fix))];

describe('the manifest', () => {
  it('holds each parameter as data, in the order declared', () => {
    const params = {
      orderId,
      days: closed(z.int().min(1).max(30).default(7).describe('How long.')),
      day: closed(z.iso.date().nullable()),
      note: free(text.optional(), because),
      file: path({ base: 'data/{claims.tenant}' }),
      count: fromFact(FACTS, 'count'),
    };
    expect(manifestOf({ params }).actions.act.params).toStrictEqual([
      {
        name: 'orderId',
        origin: 'quoted',
        required: true,
        prefix: 'ORD-',
        schema: { type: 'string', pattern: '^ORD-\\d{5,6}$', maxLength: 10 },
      },
      {
        name: 'days',
        origin: 'closed',
        required: false,
        default: 7,
        schema: { type: 'integer', minimum: 1, maximum: 30, description: 'How long.' },
      },
      { name: 'day', origin: 'closed', required: true, nullable: true, schema: { type: 'string', format: 'date' } },
      { name: 'note', origin: 'free', required: false, ...because, schema: { type: 'string', maxLength: 9 } },
      {
        name: 'file',
        origin: 'path',
        required: true,
        base: 'data/{claims.tenant}',
        schema: { type: 'string', format: 'path', minLength: 1, maxLength: 256 },
      },
      { name: 'count', origin: 'caller', source: 'facts.count' },
    ]);
  });

  it('does not depend on the order of files and roles, or on line ends', () => {
    const one = manifestOf([{ id: 'a', description: 'Does\r\n  it.' }, { id: 'b' }], {
      roles: { user: ['a', 'b'], boss: ['a'] },
      policy: '// a\r\n// b\r\n',
    });
    const other = manifestOf([{ id: 'b' }, { id: 'a', description: 'Does it.' }], {
      roles: { boss: ['a'], user: ['b', 'a'] },
      policy: '// a\n// b',
    });
    expect(JSON.stringify(one)).toBe(JSON.stringify(other));
  });

  it('has a digest that stored releases can rely on', () => {
    // printf '{"a":[1,"é"],"b":true}' | sha256sum
    expect(digest({ b: true, c: undefined, a: [1, 'é'] })).toBe(
      '3b1b7e9f099d9a79d025fe8edb15c0f2d3ae22f18d4263975a398fd0fd74858e',
    );
  });

  it.each([/^(a|b)$/, /^a$|^b$/, /^[|(]\|$/, /^((a|b)c|d)$/, /^\p{L}+$/u])(
    'takes %s as covering the whole value',
    (pattern) => {
      expect(mistakesIn({ params: { x: quoted(text.regex(pattern)) } })).toEqual([]);
    },
  );
});

describe('a mistake is reported with its place, field and fix', () => {
  it.each([
    ['no origin', text, 'Wrap its schema in closed()'],
    ['no schema', closed('string'), 'not a zod 4 schema'],
    ['closed text', closed(text), 'Use z.enum([...]), quoted() or free()'],
    ['an empty enum', closed(z.enum([])), 'List at least one'],
    ['no length limit', quoted(z.string().regex(/^a$/)), 'Add .max(n)'],
    ['an endless length', free(z.string().max(Infinity), because), 'Add .max(n)'],
    ['no limit on a list', closed(z.array(z.boolean())), 'Add .max(n)'],
    ["no limit on a list's items", free(z.array(z.string()).max(2), because), 'Add .max(n)'],
    ['no upper bound', closed(z.int().positive()), 'Add .min(n) and .max(n)'],
    ['an endless bound', closed(z.number().min(0).max(Infinity)), 'Add .min(n) and .max(n)'],
    ['a reference, which hides its bounds', closed(z.string().meta({ id: 'name' })), 'Remove it from .meta()'],
    ['a default out of bounds', closed(z.int().min(1).max(5).default(9)), 'the default does not fit'],
    ['a null literal', closed(z.literal(null)), '.nullable()'],
    ['no pattern', quoted(text), 'Add one .regex(/^...$/)'],
    ['an open pattern', quoted(text.regex(/^a/)), 'covers the whole value'],
    ['an open branch', quoted(text.regex(/^a|b$/)), '/^(a|b)$/'],
    ['an escaped anchor', quoted(text.regex(/^a\$/)), 'covers the whole value'],
    ['a flag', quoted(text.regex(/^a$/i)), 'Spell it out'],
    ['a class that needs the u flag', quoted(text.regex(new RegExp(/^\p{L}$/u.source))), 'without the u flag. Add it'],
    ['an escape that the u flag forbids', quoted(text.regex(/^{$/)), 'fix the escapes'],
    ['a refinement', free(text.refine(Boolean), because), 'check it in the handler'],
    ['a refinement of a wrapper', free(text.optional().refine(Boolean), because), 'check it in the handler'],
    ['trimming', free(text.trim(), because), 'check it in the handler'],
    ['a format that is code', free(z.url().max(99), because), 'url would be missing'],
    ['a transform', free(text.transform(Number), because), 'transform values in the handler'],
    ['coercion', closed(z.coerce.boolean()), 'Use the plain type'],
    ['an object', closed(z.object({})), 'Use a string, number'],
    ['a quoted boolean', quoted(z.boolean()), 'Use closed()'],
    ['a prefix on a number', quoted(z.int().min(1).max(9), { prefix: '#' }), 'or remove it'],
    ['a free number', free(z.int().min(1).max(9), because), 'Use closed()'],
    ['free text with no reason', free(text), "Add { reason: '...' }"],
    ['an unknown claim', fromCaller('claims.team'), 'add it to claims or facts'],
    ['an unknown claim in a base', path({ base: '{claims.team}' }), 'add it to claims or facts'],
    ['an open placeholder', path({ base: 'data/{claims.tenant' }), 'has no partner'],
    ['a base that climbs', path({ base: 'data/..' }), "no '..'"],
    ['a base with a closing slash', path({ base: 'data/' }), 'no closing slash'],
  ])('in a parameter: %s', (_, x, fix) => {
    expect(mistakesIn({ params: { x } })).toEqual(only('action act, params.x', fix));
  });

  const union = z.discriminatedUnion('kind', [z.object({ kind: z.literal('a') })]);
  it.each([
    ['id', { id: 'reset-password' }, 'no hyphens'],
    ['id', { id: 'no_action' }, 'not no_action'],
    ['description', { description: ' ' }, 'say what the action does'],
    ['examples', { examples: 'where is it' }, 'list requests'],
    ['effect', { effect: 'write' }, "'read', 'idempotent' or 'once'"],
    ['params', { params: union }, 'each branch of a union its own action'],
    ['params.order id', { params: { 'order id': orderId } }, 'letters, digits and underscores'],
    ['params.constructor', { params: { constructor: orderId } }, 'letters, digits and underscores'],
    ['handler', { handler: undefined }, 'give the function'],
    ['reply', { reply: 'Done.' }, 'give a function'],
    ['aproval', { aproval: { by: 'boss' } }, 'no such field'],
    ['approval', { approval: true }, "{ by: 'ROLE' }"],
    ['approval.by', { approval: { by: 'chief' } }, 'user, boss, requester'],
    ['approval.expiresInSeconds', { approval: { by: 'boss', expiresInSeconds: 0 } }, '1 to 1209600'],
  ])("in an action's %s: %#", (field, action, fix) => {
    expect(mistakesIn(action)).toEqual(only(`action ${action.id ?? 'act'}, ${field}`, fix));
  });

  it.each([
    ['name', { name: 'My Shop' }, 'lower-case'],
    ['version', { version: '1.0' }, 'MAJOR.MINOR.PATCH'],
    ['description', { description: undefined }, 'say who sends'],
    ['outOfScope', { outOfScope: [''] }, 'none of them blank'],
    ['claims', { claims: 'tenant' }, "['tenant']"],
    ['freshnessSeconds', { freshnessSeconds: 0 }, '1 to 3600'],
    ['facts.when', { facts: { when: z.date() } }, 'z.iso.date()'],
    ['roles.help desk', { roles: { user: ['act'], 'help desk': [] } }, 'use letters'],
    ['roles.requester', { roles: { user: ['act'], requester: [] } }, 'not the name'],
    ['roles.user', { roles: { user: ['act', 'refund'] } }, 'no action "refund". Use one of act'],
    ['sampleCaller', { sampleCaller: { subject: 'ana', role: 'chief' } }, 'user, boss'],
    ['sampleCaller', { roles: null }, 'a role from'],
    ['fallback', { fallback: 'help' }, 'Use one of act'],
    ['fallback', { fallback: 'act' }, 'only fromCaller() and fromFact()'],
    ['fallbak', { fallbak: 'act' }, 'no such field'],
  ])("in the catalog's %s: %#", (field, catalog, fix) => {
    expect(mistakesIn({ params: { orderId } }, catalog)).toEqual(only(`catalog.ts, ${field}`, fix));
  });

  it('in the set of actions', () => {
    expect(mistakesIn([])).toEqual(only('catalog.ts, roles', 'Add a file to actions/'));
    expect(mistakesIn([{}, {}])).toEqual(only('action act, id', 'Rename one'));
    expect(mistakesIn({}, { roles: { user: [] } })).toEqual(only('action act, id', 'Add it to a role'));
  });

  it('with all the others', () => {
    expect(
      mistakesIn([
        { id: 'a', params: { x: text, y: text } },
        { id: 'b', params: { x: text } },
      ]),
    ).toHaveLength(3);
  });
});

describe('the policy', () => {
  const params = {
    orderId,
    dates: period(),
    rate: closed(z.number().min(0).max(1)),
    rush: closed(z.boolean().optional()),
    count: fromFact(FACTS, 'count'),
  };
  const forbid = 'forbid (principal, action, resource)';
  const when = (condition) => `@id("mine") ${forbid} when { ${condition} };`;

  it.each([
    when('context.params.orderId like "ORD-9*" && context.params.dates.from == "2026-01-01"'),
    when('context.params has rush && context.params.rush && context.params.count > 1'),
    when('principal.claims has tenant && context.facts.paths.contains(principal.claims.tenant)'),
    '// No rules yet.',
  ])('may say %s', (policy) => {
    expect(mistakesIn({ params }, { policy })).toEqual([]);
  });

  it.each([
    [`// éééééééé\n\n${when('1 +')}\n\n\n`, 'line 3', 'unexpected token'],
    ['@id("mine") permit (principal, action, resource);', 'rule mine', 'can only forbid'],
    [`${forbid};`, 'rule 1', 'its own @id'],
    [when('true') + when('true'), 'rule mine', 'its own @id'],
    [`@id("__proto__") ${forbid};`, 'rule __proto__', 'starting with a letter'],
    ['@id("mine") forbid (principal == ?principal, action, resource);', 'syntax', 'Write plain rules'],
    [when('context.params.orderid == "x"'), 'rule mine', 'did you mean `orderId`'],
    [when('context.params.rush'), 'rule mine', 'has rush'],
    [when('context.params.rate > 0'), 'rule mine', '`params.rate`'],
    [when('principal.claims has team'), 'rule mine', 'impossible'],
  ])('may not say %s', (policy, field, fix) => {
    expect(mistakesIn({ params }, { policy })).toEqual(only(`policy.cedar, ${field}`, fix));
  });
});
