import { defineAction } from 'action-selector';
import * as z from 'zod';
import { orderOption } from '../options.ts';
import { customer, order } from '../params.ts';
import { Shop } from '../shop.ts';

export default defineAction({
  id: 'order_status',
  description: 'Tell the customer the status of one of their orders.',
  examples: [
    'Where is my order?',
    'Has the tent shipped yet?',
    'What is the status of #W4821?',
    'When will my boots arrive?',
    'Track my parcel',
  ],
  effect: 'read',
  params: { customer, order },
  found: { status: z.string() },
  declines: { no_orders: 'You have no orders.' },

  async lookup({ customer }, { pick, decline, resource }) {
    const orders = await new Shop(resource, customer).orders();
    if (orders.length === 0) return decline('no_orders');
    return { status: pick('order', orders.map(orderOption)).status };
  },
  handler: (_params, { found }) => found,
  reply: ({ status }, { order }) => `Order ${order}: ${status}.`,
});
