import { GetQueueAttributesCommand } from '@aws-sdk/client-sqs';
import { expect } from 'vitest';
import { eventually, type Scenarios, times, unique } from './world.ts';

/** The support catalog's two queues: a standard one, and a FIFO one whose requesters are verified. */
const QUEUES = ['EmailTickets', 'PortalTickets'];

const ticket = (text, more = {}) => ({ text, requester: unique('user'), ticketId: unique('T'), messageId: 1, ...more });

function emptied({ sqs, output }, queue) {
  const AttributeNames = ['ApproximateNumberOfMessages', 'ApproximateNumberOfMessagesNotVisible'];
  const count = new GetQueueAttributesCommand({ QueueUrl: output(`${queue}Url`), AttributeNames });
  return eventually(async () => expect(Object.values((await sqs.send(count)).Attributes)).toEqual(['0', '0']));
}

const onEachQueue = (queue): Scenarios => ({
  async [`${queue}: makes one execution and one model call of 50 duplicates at once`](world) {
    const sent = ticket(world.textFor('escalate'));
    const before = await world.countExecutions();
    await times(50, () => world.sendMessage(queue, sent));
    await emptied(world, queue);

    const [{ requestId, status }] = await world.outcomesOf(sent);
    expect(status).toBe('completed');
    expect(await world.countExecutions()).toBe(before + 1);
    expect(world.model.timesAsked(sent.text)).toBe(1);
    const escalated = (await world.bodies('Escalations')).filter((body) => body.requestId === requestId);
    expect(escalated).toMatchObject([{ text: sent.text, ticketId: sent.ticketId }]);
  },

  async [`${queue}: sets unreadable tickets aside with their cause, and takes those behind them`](world) {
    const [notJson, noId, good] = [unique('not JSON'), ticket('hi', { ticketId: undefined }), ticket('hi')];
    const ids = [];
    for (const body of [notJson, noId, good]) ids.push((await world.sendMessage(queue, body)).MessageId);

    expect(await world.outcomesOf(good)).toMatchObject([{ status: 'no_action' }]);
    await emptied(world, queue);
    const dead = await world.messages(`${queue}DeadLetters`);
    const causes = Object.fromEntries(dead.map((letter) => [letter.Body, letter.MessageAttributes.cause.StringValue]));
    expect(causes).toEqual({
      [notJson]: expect.stringContaining('not a JSON object'),
      [JSON.stringify(noId)]: expect.stringContaining('"ticketId" is missing'),
    });
    await eventually(async () => expect(await world.logs()).toMatch(new RegExp(`${ids[0]}.*not a JSON object`)));
  },
});

export const queues: Scenarios = {
  ...Object.assign({}, ...QUEUES.map(onEachQueue)),

  async 'records and delivers the refusal of a blank or oversized ticket, and asks no model'(world) {
    const [blank, oversized] = [ticket(' \n'), ticket('word '.repeat(150_000))];
    const asked = world.model.requests.length;
    for (const sent of [blank, oversized]) await world.sendMessage('EmailTickets', sent);

    for (const [sent, reason] of [
      [blank, 'blank_request'],
      [oversized, 'too_large'],
    ]) {
      const [outcome] = await world.outcomesOf(sent);
      expect(outcome).toMatchObject({ status: 'rejected', reason });
      expect((await world.services.ledger.readAll(outcome)).outcome.record.reason).toBe(reason);
    }
    expect(world.model.requests).toHaveLength(asked);
  },

  async 'looks an order up for a verified requester only'({ textFor, sendMessage, outcomesOf }) {
    const lookUp = async (queue) => {
      const sent = ticket(textFor('lookup_order', { orderId: 'ORD-20001' }), { requester: 'cust-1002' });
      await sendMessage(queue, sent);
      return (await outcomesOf(sent))[0];
    };
    expect(await lookUp('PortalTickets')).toMatchObject({ message: 'Order ORD-20001 is processing.' });
    expect(await lookUp('EmailTickets')).toMatchObject({ status: 'rejected', reason: 'not_permitted' });
  },

  async 'takes a second comment as a new request, and drops a staff comment'(world) {
    const first = ticket(world.textFor('escalate'));
    const staff = { ...first, messageId: 2, text: world.textFor('escalate'), staff: true };
    const second = { ...first, messageId: 3, text: world.textFor('escalate') };
    const reply = { ...second, text: `${second.text}\n\nOn 3 May 2026, Shop wrote:\n> We have passed it on.` };
    for (const sent of [first, staff, reply]) await world.sendMessage('EmailTickets', sent);
    await emptied(world, 'EmailTickets');

    await world.outcomesOf(first, 2);
    expect([first, staff, second].map(({ text }) => world.model.timesAsked(text))).toEqual([1, 0, 1]);
  },

  async 'unwraps SNS and EventBridge envelopes'({ textFor, sendMessage, outcomesOf }) {
    const [bySns, byBus] = [ticket(textFor('escalate')), ticket(textFor('escalate'))];
    await sendMessage('EmailTickets', { Type: 'Notification', TopicArn: 'topic', Message: JSON.stringify(bySns) });
    await sendMessage('EmailTickets', { source: 'shop', 'detail-type': 'Comment', detail: byBus });
    for (const sent of [bySns, byBus]) expect(await outcomesOf(sent)).toMatchObject([{ status: 'completed' }]);
  },
};
