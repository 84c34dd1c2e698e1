import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { whyNotAllowed } from '../../lib/verifier/checks/independent.ts';
import { requestOf } from '../support/deciding.ts';
import { compareOpinions, manifest } from '../support/second-opinion.ts';

it('accepts everything that decide allows', async () => {
  expect(Math.min(...Object.values(await compareOpinions(2000)))).toBeGreaterThan(10);
});

const BOUND = { who: 'ana', tenant: 'acme', paths: ['README.md'] };

it.each([
  ['count', 30, {}, 'count.value does not fit its schema'],
  ['count', '3', {}, 'count.value does not fit its schema'],
  ['count', undefined, {}, 'count.value is missing'],
  ['day', '2026-02-30', {}, 'day.value does not fit its schema'],
  ['flags', [true, true, true], {}, 'flags.value does not fit its schema'],
  ['order', 'ORD-10001', {}, 'order.value is not from the requester'],
  ['amount', 5, {}, 'amount.value is not from the requester'],
  ['file', '../x', { value: 'reports/acme/../x' }, 'file.value leaves its base'],
  ['file', 'x', { value: 'reports/other/x' }, 'file.value reaches the handler as another value than was judged'],
  ['choice', 'a', { who: 'bo' }, "choice.who is not the caller's"],
  ['choice', 'a', { admin: true }, 'choice was given a value that it does not take'],
])('refuses %s with %j and %j', (id, value, args, why) => {
  const request = requestOf({ text: 'ORD-100012, 5,000, ../x' });
  const permit = { params: { value }, args: { value, ...BOUND, ...args } };
  expect(whyNotAllowed(manifest, id, ['user'], { request, permit })).toBe(why);
});

it.each(['5.²', '²5a'])('takes the superscript in %j for no digit of its number', (text) => {
  const permit = { params: { value: 5 }, args: { value: 5, ...BOUND } };
  expect(whyNotAllowed(manifest, 'amount', ['user'], { request: requestOf({ text }), permit })).toBeUndefined();
});

it.each(['independent', 'independent-values'])("%s runs none of the product's code, and no validator", (file) => {
  const source = readFileSync(`lib/verifier/checks/${file}.ts`, 'utf8');
  const imported = [...source.matchAll(/^import (?!type).* '(.*)';/gm)].map(([, from]) => from);
  expect(imported.filter((from) => !/^(node:|n2words\/|\.\/independent-values)/.test(from))).toEqual([]);
});
