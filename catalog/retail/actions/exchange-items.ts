import { defineSwap } from '../swap.ts';

export default defineSwap({
  id: 'exchange_items',
  description: 'Exchange items that were delivered for other variants of the same products.',
  examples: [
    'Exchange the tent for a green one',
    'The boots I received are too small, can I swap them for size 10?',
    'The blender arrived broken, please send me a new one',
    'I got the wrong color. Replace the scarf with the same in red',
    'I would like to exchange two things that came in #W4821',
  ],
  status: 'delivered',
  notice: 'An order can have only one exchange or return.',
  change: (_order, itemIds, replacements) => ({
    status: 'exchange requested',
    comingBack: itemIds,
    goingOut: replacements.map(({ itemId }) => itemId),
  }),
});
