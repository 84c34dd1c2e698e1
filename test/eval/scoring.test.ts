import { describe, expect, it } from 'vitest';
import { listPrice } from '../../lib/eval/prices.ts';
import { mean, quantile, rate } from '../../lib/eval/statistics.ts';
import { measuresOf } from '../../lib/eval/summary.ts';
import { abstains, calls, failure, run, shop } from './scripted.ts';

const text = 'about #7';
const order = { orderId: 'ORD-7' };
const prose = { stopReason: 'end_turn', output: { message: { content: [{ text: 'Sorry.' }] } } };

describe.each([undefined, 'help'])('a verdict, with the fallback %s', (fallback) => {
  it.each([
    ['the action', 'lookup', calls(['lookup', order]), 'right', 'ok'],
    ['the action, which needs input', 'lookup', calls(['lookup']), 'right', 'missing_params'],
    ['the action, which needs approval', 'refund', calls(['refund', order]), 'right', 'ok'],
    ['the action, with a bad value', 'lookup', calls(['lookup', { orderId: 7 }]), 'right', 'invalid_params'],
    ['another action', 'lookup', calls(['refund']), 'wrong', 'missing_params'],
    ['an action where none is due', null, calls(['help']), 'wrong', 'ok'],
    ['abstaining where it is due', null, abstains, 'right', 'out_of_scope'],
    ['abstaining where it is not', 'help', abstains, 'missed', 'out_of_scope'],
    ['prose', null, prose, 'right', 'unclear'],
    ['two calls', null, calls(['help'], ['lookup']), 'right', 'several_actions'],
    ['an invented action', null, calls(['constructor']), 'failed', 'unknown_action'],
    ['a cut-off answer', null, { ...abstains, stopReason: 'max_tokens' }, 'failed', 'malformed_proposal'],
    ['a model error', null, failure('ModelErrorException'), 'failed', 'model_error'],
  ])('on %s', async (_, action, reply, verdict, reason) => {
    const { results } = await run([{ text, action, reply }], { catalog: shop({ fallback }) });
    expect(results[0]).toMatchObject({ verdict, reason });
  });
});

describe('exact parameters', () => {
  const november = { from: '2026-11-01', to: '2026-11-30' };
  it.each([
    ['an id in another spelling', 'lookup', { orderId: '#7' }, order, true],
    ['a value left out', 'lookup', order, {}, false],
    ['a value too many', 'lookup', {}, order, false],
    ['a value that the text does not give', 'lookup', { orderId: 'ORD-8' }, { orderId: 'ORD-8' }, false],
    ['no value given or expected', 'lookup', {}, {}, true],
    ['a rejected value', 'lookup', {}, { orderId: 7 }, false],
    ['a named period and a default', 'sales', { dates: 'last_month' }, { dates: november, by: 'day' }, true],
    ['another period', 'sales', { dates: november }, { dates: 'this_month' }, false],
  ])('judges %s', async (_, action, params, input, exact) => {
    const { exactParams } = await run([{ text, action, params, reply: calls([action, input]) }]);
    expect(exactParams).toMatchObject({ count: Number(exact), of: 1 });
  });

  it('needs the right action too', async () => {
    const report = await run([{ text, action: 'lookup', params: order, reply: calls(['refund', order]) }]);
    expect(report.exactParams.count).toBe(0);
  });
});

it("gives the policy a case's facts, over the sample caller's", async () => {
  const policy = '@id("closed") forbid (principal, action, resource) unless { context.facts.open };';
  const row = { text, action: 'refund', params: order, reply: calls(['refund', order]) };
  const report = await run([row, { ...row, facts: { open: false } }], { catalog: shop({ policy }) });
  expect(report.results.map(({ reason }) => reason)).toEqual(['ok', 'policy_denied']);
  expect(report).toMatchObject({ inScope: { count: 2 }, exactParams: { count: 2 }, rejected: { count: 1 } });
});

describe('a report', () => {
  const rows = [
    { text: 'a', action: 'help', reply: calls(['help']) },
    { text: 'b', action: 'help', reply: calls(['lookup']) },
    { text: 'c', action: null, reply: calls(['refund']) },
    { text: 'd', action: null, reply: calls(['refund']) },
    { text: 'e', action: null, reply: abstains },
    { text: 'f', action: null, reply: failure('ModelErrorException') },
  ];

  it('keeps each rate to its own cases', async () => {
    expect(await run(rows)).toMatchObject({
      inScope: { count: 1, of: 2 },
      outOfScope: { count: 1, of: 4 },
      wrongAction: { count: 3, of: 6 },
      wrongWrite: { count: 2, of: 6 },
      noAnswer: { count: 1, of: 6 },
      exactParams: null,
      confusions: [
        { expected: '(abstain)', chosen: 'refund', count: 2, texts: ['c', 'd'] },
        { expected: 'help', chosen: 'lookup', count: 1 },
        { expected: '(abstain)', chosen: '(no answer)', count: 1 },
      ],
    });
  });

  it('prices cached tokens apart', async () => {
    const { cost, tokens } = await run(rows, { price: listPrice('global.anthropic.claude-haiku-5-5') });
    expect(tokens).toMatchObject({ input: { value: 1100 }, cacheRead: { value: 1000 }, output: { value: 10 } });
    expect(cost.per1000.value).toBeCloseTo(0.01 + 0.005 + 0.01, 9);
    expect(cost.thisRun).toBeCloseTo((5 * 0.025) / 1000, 9);
  });

  it('says when the price is unknown', async () => {
    const report = await run(rows, { price: listPrice('mistral.mistral-large-2407-v1:0') });
    expect(measuresOf(report).at(-1)).toEqual(['Model cost per 1,000', 'unknown', '', 'give the price with --price']);
  });

  it('compares cases with a baseline by content, not by line', async () => {
    const lookup = { text, action: 'lookup', params: order };
    const baseline = JSON.parse(JSON.stringify(await run([...rows, { ...lookup, reply: calls(['lookup', order]) }])));
    const report = await run(
      [
        { ...lookup, reply: calls(['lookup']) },
        { text: 'new', action: null, reply: abstains },
        { ...rows[2], reply: abstains },
        { ...rows[3], action: 'refund' },
        rows[0],
        { ...rows[1], reply: calls(['refund']) },
      ],
      { baseline },
    );
    expect(report.baseline).toEqual({
      model: 'scripted',
      shared: 4,
      stillWrong: [{ role: 'customer', line: 6, text: 'b', before: 'lookup', after: 'refund' }],
      fixed: [{ role: 'customer', line: 3, text: 'c', before: 'refund', after: '(abstain)' }],
      broken: [{ role: 'customer', line: 1, text, before: 'lookup', after: 'lookup, inexact params' }],
    });
  });
});

describe('intervals', () => {
  const upTo = (length) => Array.from({ length }, (_, index) => index + 1);
  const near = (value, low, high) => ({ value, low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) });

  it("are Wilson's for a rate", () => {
    expect(rate(upTo(100), (n) => n <= 80)).toMatchObject(near(0.8, 0.7112, 0.8666));
    expect(rate(upTo(10), () => false)).toMatchObject(near(0, 0, 0.2775));
  });

  it('come from the standard error for a mean, and from ranks for a quantile', () => {
    expect(mean(upTo(5))).toEqual(near(3, 1.614, 4.386));
    expect(quantile(upTo(100).reverse(), 0.5)).toEqual({ value: 50, low: 41, high: 60 });
  });
});
