import { closed, defineAction } from 'action-selector';
import * as z from 'zod';
import { orderOption } from '../options.ts';
import { customer, order } from '../params.ts';
import { paidFor, refundOf } from '../records.ts';
import { REFUSALS, Shop } from '../shop.ts';
import { describePayments, listed } from '../wording.ts';

export default defineAction({
  id: 'cancel_order',
  description: 'Cancel a whole order that has not shipped.',
  examples: [
    'Cancel my order, I no longer need it',
    'I ordered the tent by mistake, please cancel it',
    'Please cancel the order with the boots',
    'Call off #W4821',
    "Stop my order, I don't want it any more",
  ],
  effect: 'once',
  approval: { by: 'requester' },
  params: {
    customer,
    order,
    reason: closed(
      z.enum(['no longer needed', 'ordered by mistake']).describe('The reason. If none is given, "no longer needed".'),
    ),
  },
  found: { revision: z.int(), contents: z.string(), refunds: z.string() },
  declines: { ...REFUSALS, nothing_pending: 'You have no order that can still be cancelled.' },

  async lookup({ customer }, { pick, decline, resource }) {
    const shop = new Shop(resource, customer);
    const orders = await shop.orders('pending');
    if (orders.length === 0) return decline('nothing_pending');

    const order = pick('order', orders.map(orderOption));
    return {
      revision: order.revision,
      contents: listed(order.items.map(({ name }) => name)),
      refunds: describePayments(paidFor(order), await shop.customer()),
    };
  },
  preview: ({ order, reason }, { contents, refunds }) =>
    `Cancel order ${order} (${contents}) as ${reason}, and refund ${refunds}.`,

  async handler({ customer, order: orderId, reason }, { found, decline, resource }) {
    const shop = new Shop(resource, customer);
    const order = await shop.orderIfStill(orderId, 'pending', found.revision);
    if (!order) return decline('order_changed');

    const payments = paidFor(order).map(refundOf);
    const refusal = await shop.change(order, { status: 'cancelled', cancelledBecause: reason, payments });
    return refusal ? decline(refusal) : { refunds: found.refunds };
  },
  reply: ({ refunds }, { order }) => `Order ${order} is cancelled. We have refunded ${refunds}.`,
});
