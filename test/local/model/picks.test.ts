import { expect, it } from 'vitest';
import { fillPicks } from '../../../lib/local/model/values/picks.ts';

const words = (description = '') => ({ type: 'string', format: 'words', description });
const list = { type: 'array', items: words() };
const swap = {
  name: 'swap_items',
  examples: ['Can I send back the hat?'],
  properties: { order: words(), items: list, instead: list, payment: words('Such as "my Visa card" or "PayPal".') },
};

it.each([
  ['I want to swap the desk lamp', { items: ['the desk lamp'] }],
  ['My son says to send back the mug, the pen and my hat.', { items: ['the mug', 'the pen', 'my hat'] }],
  ['The wired mouse arrived broken', { items: ['The wired mouse'] }],
  ['Swap everything except the mug in #A1234', { order: '#A1234', items: ['everything except the mug'] }],
  ['Swap the pen from the order with the mug', { order: 'the order with the mug', items: ['the pen'] }],
  [
    'Swap the kettle I ordered for a 1.5L one, on my visa. Thanks',
    { items: ['the kettle'], instead: ['a 1.5L one'], payment: 'my visa' },
  ],
  ['The hat is for kids. Swap it for a large one', { items: ['The hat'], instead: ['a large one'] }],
  ['Swap the hat. Use paypal, or else my visa', { items: ['the hat'] }],
  ['Swap item 9494281 in #A1234 on paypal_8879', { order: '#A1234', items: ['9494281'], payment: 'paypal_8879' }],
  ['Hello?', {}],
])('copies the words for each pick from "%s"', (text, values) => {
  expect(fillPicks(swap, text)).toEqual(values);
});

it("gives a tool's only pick the thing that the request is about", () => {
  const lock = { name: 'lock_device', examples: [], properties: { device: words() } };
  expect(fillPicks(lock, 'My phone was stolen on the train')).toEqual({ device: 'My phone' });
  expect(fillPicks(lock, 'Lock my laptop, DEV-1001')).toEqual({ device: 'DEV-1001' });
});
