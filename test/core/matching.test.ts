import { describe, expect, it } from 'vitest';
import { match } from '../../lib/core/picks/matching.ts';

const thing = (value, name, traits = {}, price = 10) => ({
  value,
  label: `${name} (${Object.values(traits).join(', ')})`,
  traits,
  price,
});
const fitting = (words, options, setting = {}) => match(words, options, setting).fits.map(({ value }) => value);

describe('words for a thing', () => {
  const things = [
    thing('red', 'Desk Lamp', { color: 'red', dimmable: 'yes' }, 30),
    thing('blue', 'Desk Lamp', { color: 'blue', dimmable: 'no' }, 20),
    thing('shelf', 'Bookshelf', { height: '4 ft' }),
    thing('bag', 'Backpack', { compartment: 'laptop' }),
    thing('watch', 'Smart Watch', { storage: '8GB' }),
    thing('speaker', 'Speaker', { plan: 'Plan A' }),
    thing('buds', 'Headphones', { fit: 'in-ear' }),
    thing('tablet', 'Tablet', { screen: '8-inch' }),
  ];

  it.each([
    ['the BOOKSHELF', ['shelf']],
    ['bookshelves', ['shelf']],
    ['book shelf', ['shelf']],
    ['my shelf', ['shelf']],
    ['bokshelf', ['shelf']],
    ['boosKhelf', ['shelf']],
    ['the four-foot bookshelf', ['shelf']],
    ['smartwatch', ['watch']],
    ['the 8 GB one', ['watch']],
    ['the 8" one', ['tablet']],
    ['the lamp', ['red', 'blue']],
    ['the broken blue lamp I bought', ['blue']],
    ['the dimmable lamp', ['red']],
    ["the lamp that isn't dimmable", ['blue']],
    ['the lamp, not the red one', ['blue']],
    ['the cheaper lamp', ['blue']],
    ['the most expensive one', ['red']],
    ['everything except the lamps, the tablet and the watch', ['shelf', 'bag', 'speaker', 'buds']],
    ['all but the lamps or the shelf', ['bag', 'watch', 'speaker', 'buds', 'tablet']],
  ])('reads "%s"', (words, values) => {
    expect(fitting(words, things)).toEqual(values);
  });

  it.each([
    'the piano',
    'the green lamp',
    'the smart thermostat',
    'the laptop',
    'my phone',
    'the table',
    'the sneakers',
    'the on-ear headphones',
    'the 4-inch bookshelf',
    'the Plan B speaker',
    'the other lamp',
    'not the cheapest lamp',
    'everything except the piano',
    'without the tablet and the watch',
  ])('finds nothing for "%s", which may name something else', (words) => {
    expect(fitting(words, things)).toEqual([]);
  });

  it('does not take what a label denies for what it offers', () => {
    const boots = [{ value: 'b', label: 'Boots (leather, waterproof: no)' }];
    expect(fitting('waterproof boots', boots)).toEqual([]);
  });
});

describe('words for a record', () => {
  const order = (value, date, ...items) => ({ value, label: `${value}: things`, date, holds: { items } });
  const orders = [
    order('#W1000066', '2026-01-05', thing('1', 'Lamp', { color: 'red' }), thing('2', 'Desk', { color: 'blue' })),
    order('#W2000077', '2026-03-01', thing('3', 'Lamp', { color: 'blue' })),
  ];

  it.each([
    ['w1000066', '#W1000066'],
    ['1000066', '#W1000066'],
    ['W 1000066', '#W1000066'],
    ['the one ending in 66', '#W1000066'],
    ['the order with the lamp and the desk', '#W1000066'],
    ['my oldest order', '#W1000066'],
    ['the order with the blue lamp', '#W2000077'],
    ['the order without the desk', '#W2000077'],
    ['the latest', '#W2000077'],
    ['the order I just placed', '#W2000077'],
    ['#W1000067', undefined],
    ['ending in 00', undefined],
  ])('reads "%s"', (words, value) => {
    expect(fitting(words, orders, { given: ['order'] })).toEqual(value ? [value] : []);
  });

  it('gives "the latest" no meaning where the options have no dates', () => {
    const undated = orders.map((each) => ({ ...each, date: undefined }));
    expect(fitting('the latest', undated)).toHaveLength(2);
  });

  it('counts another name of several words only when it is said whole', () => {
    const card = [{ value: 'g', label: 'Gift card', words: ['store credit'] }];
    expect(fitting('store credit', card)).toEqual(['g']);
    expect(fitting('my credit card', card)).toEqual([]);
  });
});

describe('words for what replaces a thing', () => {
  const coat = (color, size, hood, price) => thing(`${color} ${size} ${hood}`, 'Coat', { color, size, hood }, price);
  const pair = coat('red', 'M', 'fur', 50);
  const coats = [pair, coat('blue', 'M', 'fur', 60), coat('blue', 'M', 'none', 40), coat('blue', 'L', 'none', 45)];

  it.each([
    ['the same one', ['red M fur']],
    ['same but in blue', ['blue M fur']],
    ['blue, all other specs the same', ['blue M fur']],
    ['same size, in blue', ['blue M fur', 'blue M none']],
    ['no hood and large', ['blue L none']],
    ['a blue one with a hood instead of the red', ['blue M fur']],
    ['the cheapest medium one', ['blue M none']],
    ['a cheaper one', ['blue M none', 'blue L none']],
    ['the same but in large', []],
    ['a larger one', []],
    ['red, or else blue', []],
  ])('reads "%s"', (words, values) => {
    expect(fitting(words, coats, { pair })).toEqual(values);
  });

  it('finds nothing for a word that two traits share', () => {
    const [a, b] = [thing('a', 'Mat', { size: 'M', grip: 'low' }), thing('b', 'Mat', { size: 'L', grip: 'medium' })];
    expect(fitting('medium grip', [a, b], { pair: a })).toEqual([]);
  });
});
