import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PickUnsettled, readPickReply, settlePicks, startPicks, withAnswers } from '../../lib/core/picks/picks.ts';

const PARAMS = [
  { name: 'order', schema: { description: 'The order.' } },
  { name: 'items', schema: {}, many: true },
  { name: 'replacements', schema: {}, many: true, pairedWith: 'items' },
  { name: 'payment', schema: {} },
];
const item = (name, color) => ({ value: `${color}-${name}`, label: `${name} (${color})`, traits: { color }, name });
const order = (value, ...items) => ({ value, label: value, holds: { items }, secret: 'not for the ledger' });
const ORDERS = [
  order('A-1001', item('lamp', 'red'), item('desk', 'red')),
  order('A-1002', item('lamp', 'blue'), item('mug', 'red'), item('mug', 'red')),
];
const CARDS = ['Visa', 'PayPal'].map((label) => ({ value: label.toLowerCase(), label }));

/** Runs a lookup, and then redoes its picks from what the ledger would hold. */
function run(input, orders = ORDERS) {
  const { pick, shortlist } = startPicks(PARAMS, input);
  let picked: unknown;
  try {
    const chosen = pick('order', orders);
    const items = pick('items', chosen.holds.items);
    const colors = items.map(({ name }) => ['red', 'green'].map((color) => item(name, color)));
    picked = { order: chosen, items, ...pick({ replacements: colors, payment: CARDS }) };
  } catch (error) {
    if (!(error instanceof PickUnsettled)) throw error;
  }
  const stored = JSON.stringify(shortlist());
  const settlement = settlePicks(PARAMS, input, JSON.parse(stored));
  const answer = (supplied) => run(withAnswers(PARAMS, JSON.parse(JSON.stringify(settlement.kept)), supplied), orders);
  return { ...settlement, asked: settlement.fields?.map(({ name }) => name), picked, stored, answer };
}
const say = (words, orders = ORDERS) => run({ words, chosen: {} }, orders);

describe('a lookup', () => {
  it('settles the order by the words for what is in it, and gives back its own options', () => {
    const { values, picked, stored } = say({ items: ['the desk'], replacements: ['green'], payment: 'my visa' });
    expect(values).toEqual({ order: 'A-1001', items: ['red-desk'], replacements: ['green-desk'], payment: 'visa' });
    expect(picked.order).toBe(ORDERS[0]);
    expect(stored).not.toContain('not for the ledger');
  });

  it('takes a sole option, unless the words name something else or are not to be trusted', () => {
    const orderFor = (words) => say({ order: words }, ORDERS.slice(0, 1)).values.order;
    expect([undefined, 'my order'].map(orderFor)).toEqual(['A-1001', 'A-1001']);
    expect(['A-1002', 'the mug order', null].map(orderFor)).toEqual([undefined, undefined, undefined]);
  });

  it('asks for all that it can in one form', () => {
    const { values, fields } = say({ items: ['desk', 'lamp'], replacements: ['green', 'a nicer one'] });
    expect(values).toEqual({ order: 'A-1001', items: ['red-desk', 'red-lamp'], 'replacements.0': 'green-desk' });
    expect(fields).toEqual([
      {
        name: 'replacements.1',
        schema: { type: 'string', description: 'For lamp (red)' },
        options: [
          { value: 'red-lamp', label: 'lamp (red)' },
          { value: 'green-lamp', label: 'lamp (green)' },
        ],
      },
      { name: 'payment', schema: { type: 'string' }, options: CARDS },
    ]);
  });

  it.each([
    ['the mug', ['red-mug']],
    ['both mugs', ['red-mug', 'red-mug']],
    ['everything but the two mugs', undefined],
    ['everything', ['blue-lamp', 'red-mug', 'red-mug']],
    ['the mugs', undefined],
    ['three mugs', undefined],
  ])('counts "%s"', (words, items) => {
    expect(say({ order: '1002', items: [words] }).values.items).toEqual(items);
  });

  it('says when there is nothing to offer, and when a parameter was never picked', () => {
    expect(say({}, [])).toMatchObject({ kind: 'no_options', name: 'order' });
    expect(settlePicks(PARAMS, { words: {}, chosen: {} }, [])).toEqual({ kind: 'not_picked', name: 'order' });
  });

  it('refuses to be misused', () => {
    const { pick } = startPicks(PARAMS, { words: {}, chosen: {} });
    expect(() => pick('colour', CARDS)).toThrow('each picked parameter once');
    expect(() => pick('replacements', [CARDS])).toThrow('Pick items first');
    expect(() => pick('order', [{ value: '', label: 'x' }])).toThrow('needs a value');
  });
});

describe('a follow-up', () => {
  it('goes on with the words that are left', () => {
    const first = say({ items: ['lamp'], replacements: ['green'] });
    expect(first.asked).toEqual(['order']);
    const second = first.answer({ order: 'A-1002' });
    expect(second.asked).toEqual(['payment']);
    expect(second.answer({ payment: 'paypal' }).values).toEqual({
      order: 'A-1002',
      items: ['blue-lamp'],
      replacements: ['green-lamp'],
      payment: 'paypal',
    });
  });

  it('replaces a list, and keeps each replacement with the item that it was said for', () => {
    const first = say({ items: ['desk', 'light'], replacements: ['green', 'red'], payment: 'visa' });
    expect(first).toMatchObject({ asked: ['items'], values: { items: ['red-desk'] } });
    expect(first.fields[0].options).toHaveLength(2);
    const second = first.answer({ items: ['red-lamp', 'red-desk'] });
    expect(second).toMatchObject({ asked: ['replacements.0'], values: { 'replacements.1': 'green-desk' } });
  });

  it.each([['A-9999'], ['the desk'], [''], [['A-1001']], [{}], [null], [undefined]])(
    'asks again after %j',
    (answer) => {
      expect(say({}).answer({ order: answer }).asked).toEqual(['order']);
    },
  );

  it('takes an option no more often than it is offered', () => {
    expect(say({ order: '1001' }).answer({ items: ['red-lamp', 'red-lamp'] }).asked).toEqual(['items']);
  });

  it('asks again for what was settled and is no longer an option', () => {
    const { kept } = say({ order: '1001' });
    expect(run(withAnswers(PARAMS, kept, { items: ['blue-lamp'] }), ORDERS.slice(1)).asked).toEqual(['order']);
  });
});

describe('a customer with 1,000 orders', () => {
  const many = Array.from({ length: 1000 }, (_, at) => ({
    ...order(`A-${5000 + at}`, item(at % 400 === 399 ? 'kayak' : 'lamp', 'red')),
    date: new Date(2020, 0, at).toISOString(),
  }));

  it('gets the likeliest 20, and can name one that was cut', () => {
    const first = say({ items: ['kayak'] }, many);
    expect(first.fields[0]).toMatchObject({ more: 980, options: { length: 20, 0: { value: 'A-5399' } } });
    expect(first.answer({ order: 'A-5700' }).values.order).toBe('A-5700');
    expect(first.answer({ order: 'the latest' }).values.order).toBe('A-5999');
    expect(first.answer({ order: 'my order' }).asked).toEqual(['order']);
  });

  it('gets a shortlist within its limit, however long the options are', () => {
    const words = Array.from({ length: 500 }, (_, at) => `word${at}`);
    const wordy = many.slice(0, 30).map((each) => ({ ...each, label: '語'.repeat(500), words }));
    const first = say({}, wordy);
    const second = first.answer({ order: 'A-5029' });
    expect(first.fields[0].options).toHaveLength(20);
    expect(second.values.order).toBe('A-5029');
    for (const { stored } of [first, second]) expect(Buffer.byteLength(stored)).toBeLessThanOrEqual(60_000);
  });
});

it('replays to what the lookup picked, whatever is said or sent', () => {
  const orders = [...ORDERS, ...Array.from({ length: 22 }, (_, at) => order(`B-${2000 + at}`, item('pen', 'red')))];
  const word = fc.constantFrom(...'1001 1002 2021 the lamp desk mug red green not all same visa x'.split(' '));
  const phrase = fc.array(word, { minLength: 1, maxLength: 2 }).map((words) => words.join(' '));
  const phrases = fc.array(phrase, { maxLength: 2 });
  const words = fc.record(
    { order: phrase, items: phrases, replacements: phrases, payment: phrase },
    { requiredKeys: [] },
  );
  let settled = 0;
  const agrees = fc.property(words, fc.nat(30), (said, at) => {
    let result = say(said, orders);
    for (let forms = 0; result.kind === 'ask' && forms < 3; forms++) {
      expect(result.picked).toBeUndefined();
      const answers = result.fields.map(({ name, schema, options }) => {
        const value = at > 25 ? 'A-9999' : options[at % options.length].value;
        return [name, schema.type === 'array' ? [value] : value];
      });
      result = result.answer(Object.fromEntries(answers));
    }
    if (result.kind !== 'settled') return;
    settled++;
    for (const [name, options] of Object.entries(result.picked)) {
      expect([result.values[name]].flat()).toEqual([options].flat().map(({ value }) => value));
    }
  });
  fc.assert(agrees, { seed: 15, numRuns: 80 });
  expect(settled).toBeGreaterThan(40);
});

describe('a typed reply', () => {
  const options = ['Desk lamp (red)', 'Desk lamp (blue)', 'Mug'].map((label, at) => ({ value: `v${at + 1}`, label }));

  it.each([
    ['2', 'v2'],
    ['Option 3.', 'v3'],
    ['the blue one please', 'v2'],
    ['Desk lamp (red)', 'v1'],
    ['the lamp', undefined],
    ['4', undefined],
    ['1 and 2', undefined],
    ['thanks', undefined],
    ['no', undefined],
  ])('reads "%s" as one option', (reply, value) => {
    expect(readPickReply(reply, { name: 'item', schema: { type: 'string' }, options })).toBe(value);
  });

  it.each([
    ['1, 3', ['v1', 'v3']],
    ['1 2', ['v1', 'v2']],
    ['the mug and the red lamp', ['v3', 'v1']],
    ['all of them', ['v1', 'v2', 'v3']],
    ['both lamps', ['v1', 'v2']],
    ['the mug and the piano', undefined],
  ])('reads "%s" as a list', (reply, values) => {
    expect(readPickReply(reply, { name: 'items', schema: { type: 'array' }, options })).toEqual(values);
  });

  it('passes words on when the option that they name may not be listed', () => {
    expect(readPickReply('A-5700', { name: 'order', schema: {}, options, more: 9 })).toBe('A-5700');
  });
});
