import { defineAction } from 'action-selector';
import * as z from 'zod';
import { methodOptions, orderOption } from '../options.ts';
import { customer, order, payment } from '../params.ts';
import { canPay, refundOf, totalPaid } from '../records.ts';
import { REFUSALS, Shop } from '../shop.ts';
import { describePayments, dollars } from '../wording.ts';

export default defineAction({
  id: 'change_payment',
  description: 'Pay for an order that has not shipped with another payment method.',
  examples: [
    'Pay for #W4821 with my gift card instead',
    'Can you put my order on a different card?',
    'Switch the payment for the tent order to PayPal',
    'I used the wrong credit card',
  ],
  effect: 'once',
  approval: { by: 'requester' },
  params: { customer, order, payment },
  found: { revision: z.int(), total: z.int(), method: z.string(), refund: z.string() },
  declines: {
    ...REFUSALS,
    nothing_pending: 'You have no order whose payment can still be changed.',
    no_other_method: 'You have no other payment method on file.',
  },

  async lookup({ customer }, { pick, decline, resource }) {
    const shop = new Shop(resource, customer);
    const orders = (await shop.orders('pending')).filter(({ payments }) => payments.length === 1);
    if (orders.length === 0) return decline('nothing_pending');

    const order = pick('order', orders.map(orderOption));
    const account = await shop.customer();
    const others = methodOptions(account, order).filter(({ paid }) => !paid);
    if (others.length === 0) return decline('no_other_method');

    const method = pick('payment', others);
    const total = totalPaid(order);
    if (!canPay(method, total)) return decline('balance_too_low');
    return { revision: order.revision, total, method: method.label, refund: describePayments(order.payments, account) };
  },
  preview: ({ order }, { total, method, refund }) =>
    `Charge ${dollars(total)} for order ${order} to your ${method}, and refund ${refund}.`,

  async handler({ customer, order: orderId, payment }, { found, decline, resource }) {
    const shop = new Shop(resource, customer);
    const order = await shop.orderIfStill(orderId, 'pending', found.revision);
    if (!order) return decline('order_changed');

    const payments = [{ method: payment, amount: found.total }, ...order.payments.map(refundOf)];
    const refusal = await shop.change(order, { payments });
    return refusal ? decline(refusal) : { method: found.method };
  },
  reply: ({ method }, { order }) => `Order ${order} is now paid with your ${method}.`,
});
