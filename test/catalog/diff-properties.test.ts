import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { compareManifests } from '../../lib/catalog/diff/manifests.ts';
import { faultInManifest } from '../../lib/catalog/lock.ts';
import { closed, free, fromCaller, path, period, quoted } from '../../lib/index.ts';
import { decideOn, proposes } from '../support/deciding.ts';
import { manifestOf, orderId } from '../support/manifests.ts';

const seed = 20_260_812;
const isWider = (before, after) => compareManifests(before, after).some(({ direction }) => direction === 'wider');

const params = {
  orderId,
  dates: period(),
  days: closed(z.array(z.int().min(1).max(9)).max(2).default([1])),
  file: path({ base: 'data' }),
  note: free(z.string().max(9), { reason: 'A note.' }),
  who: fromCaller('subject'),
};
const full = manifestOf([{ params, effect: 'once', approval: { by: 'boss' } }, { id: 'help' }], { fallback: 'help' });

/** The path to every value in a piece of JSON, itself included. */
const pathsIn = (json) => [
  [],
  ...Object.entries(typeof json === 'object' ? json : {}).flatMap(([key, inner]) =>
    pathsIn(inner).map((rest) => [key, ...rest]),
  ),
];
const at = (json, path) => path.reduce((inner, key) => inner[key], json);

function edited(path, value) {
  const copy = structuredClone(full);
  Object.defineProperty(at(copy, path.slice(0, -1)), path.at(-1), { value, enumerable: true });
  return JSON.parse(JSON.stringify(copy));
}

it('counts a field that it does not know as wider, wherever it comes or goes', () => {
  const isRecord = (path) => at(full, path).constructor === Object && !['actions', 'facts'].includes(path.join());
  const name = fc.constantFrom('limit', 'not', 'constructor', '__proto__', 'toString');
  const property = fc.property(
    fc.constantFrom(...pathsIn(full).filter(isRecord)),
    name,
    fc.jsonValue({ maxDepth: 1 }),
    (path, key, value) => {
      const other = edited([...path, key], value);
      return isWider(full, other) && isWider(other, full);
    },
  );
  fc.assert(property, { seed, numRuns: 400 });
});

it('never lets an edit of anything but wording pass both ways', () => {
  const isWording = (path) => /^(version|roles|outOfScope)|description|examples|reason/.test(path.join());
  const paths = pathsIn(full).filter((path) => path.length > 0 && !isWording(path));
  const value = fc.constantFrom(undefined, null, true, false, 0, 99, '', 'free', 'caller', 'data/x', [], ['x'], {});
  const property = fc.property(fc.constantFrom(...paths), value, (path, replacement) => {
    const other = edited(path, replacement);
    fc.pre(!faultInManifest(other) && JSON.stringify(other) !== JSON.stringify(full));
    return isWider(full, other) || isWider(other, full);
  });
  fc.assert(property, { seed, numRuns: 600 });
});

const CHOICES = {
  kind: ['integer', 'number', 'enum', 'string', 'list', 'absent'],
  origin: ['loose', 'quoted'],
  low: [1, 2],
  high: [2, 3],
  prefix: [undefined, 'a'],
  presence: [(s) => s, (s) => s.optional(), (s) => s.nullable()],
  boss: [[], ['act']],
  approval: [undefined, { by: 'requester' }, { by: 'boss' }],
  policy: [undefined, '@id("web") forbid (principal, action, resource) unless { principal.verified };'],
};

function manifestFrom({ kind, origin, low, high, prefix, presence, boss, approval, policy }) {
  const schema = {
    integer: z.int().min(low).max(high),
    number: z.number().min(low).max(high),
    enum: z.enum(['a', 'aa', 'aaa'].slice(low - 1, high)),
    string: z.string().regex(/^a+$/).min(low).max(high),
    list: z.array(z.int().min(low).max(3)).max(high),
  }[kind];
  const isText = kind === 'string';
  const loose = (value) => (isText ? free(value, { reason: 'A note.' }) : closed(value));
  const declare = origin === 'quoted' ? (value) => quoted(value, isText ? { prefix } : {}) : loose;
  const params = schema ? { x: declare(presence(schema)) } : {};
  return manifestOf({ params, approval }, { roles: { user: ['act'], boss }, policy });
}

const VALUES = [undefined, null, 1, 2, 2.5, 3, '', 'a', 'aa', 'aaa', [], [1], [2, 2, 2]];
const TRIALS = [
  ...VALUES.flatMap((x) => ['please', `use ${x}`].map((text) => [x, { text }])),
  ...[{ roles: ['boss'] }, { verified: false }].flatMap((caller) =>
    [undefined, 2, 'aa'].map((x) => [x, { text: '2 aa', caller }]),
  ),
];

it('says that nothing got wider only if the old catalog would run all that the new one runs', async () => {
  const choices = Object.fromEntries(
    Object.entries(CHOICES).map(([name, values]) => [name, fc.constantFrom(...values)]),
  );
  const changes = fc.subarray(Object.keys(CHOICES), { minLength: 1, maxLength: 2 });
  let narrowed = 0;
  const property = fc.asyncProperty(fc.record(choices), fc.record(choices), changes, async (one, other, changed) => {
    const before = manifestFrom(one);
    const after = manifestFrom({ ...one, ...Object.fromEntries(changed.map((name) => [name, other[name]])) });
    if (JSON.stringify(before) === JSON.stringify(after) || isWider(before, after)) return;
    narrowed++;
    for (const [x, request] of TRIALS) {
      const proposal = proposes('act', x === undefined ? {} : { x });
      const now = await decideOn(after, proposal, request);
      if (!now.allowed) continue;
      const then = await decideOn(before, proposes('act', now.params), request);
      expect(then).toMatchObject({ allowed: true, args: now.args });
      if (then.approval) expect(now.approval).toEqual(then.approval);
    }
  });
  await fc.assert(property, { seed, numRuns: 500 });
  expect(narrowed).toBeGreaterThan(50);
});
