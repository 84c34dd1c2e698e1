import { defineAction } from 'action-selector';
import * as z from 'zod';
import { orderOption } from '../options.ts';
import { address, customer, order } from '../params.ts';
import { REFUSALS, Shop } from '../shop.ts';
import { describeAddress, listed } from '../wording.ts';

export default defineAction({
  id: 'change_order_address',
  description: 'Send one order that has not shipped to another address.',
  examples: [
    'Ship #W4821 to 9 Mill Lane, Austin, TX 78701 instead',
    'My order is going to the wrong address',
    'Can you deliver the tent order to my office?',
    'Change the shipping address on my pending order',
    'Redirect the order with the boots to my new place',
  ],
  effect: 'once',
  approval: { by: 'requester' },
  params: { customer, order, ...address },
  found: { revision: z.int(), contents: z.string() },
  declines: { ...REFUSALS, nothing_pending: 'You have no order whose address can still be changed.' },

  async lookup({ customer }, { pick, decline, resource }) {
    const orders = await new Shop(resource, customer).orders('pending');
    if (orders.length === 0) return decline('nothing_pending');

    const { revision, items } = pick('order', orders.map(orderOption));
    return { revision, contents: listed(items.map(({ name }) => name)) };
  },
  preview: (params, { contents }) => `Send order ${params.order} (${contents}) to ${describeAddress(params)}.`,

  async handler({ customer, order: orderId, ...address }, { found, decline, resource }) {
    const shop = new Shop(resource, customer);
    const order = await shop.orderIfStill(orderId, 'pending', found.revision);
    if (!order) return decline('order_changed');

    const refusal = await shop.change(order, { address });
    return refusal ? decline(refusal) : { address };
  },
  reply: ({ address }, { order }) => `Order ${order} will go to ${describeAddress(address)}.`,
});
