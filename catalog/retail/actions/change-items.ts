import { defineSwap } from '../swap.ts';

export default defineSwap({
  id: 'change_items',
  description: 'Change items in an order that has not shipped to other variants of the same products.',
  examples: [
    'Change the tent I just ordered to a green one',
    'Before it ships, can you switch the boots to size 10?',
    'Modify my pending order: make the scarf red',
    'I picked the wrong model when I ordered, please change it to the bigger one',
    'Adjust the blender in my pending order to the cheapest version',
  ],
  status: 'pending',
  notice: "After this, the order can't be changed or cancelled.",
  change(order, itemIds, replacements) {
    const kept = [...order.items];
    // An order may hold two of an item, of which only one is swapped.
    for (const id of itemIds) {
      const at = kept.findIndex(({ itemId }) => itemId === id);
      kept.splice(at, 1);
    }
    return { status: 'pending (items changed)', items: [...kept, ...replacements] };
  },
});
