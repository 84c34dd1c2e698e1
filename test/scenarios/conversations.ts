import { DynamoDBClient, GetItemCommand, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import { expect } from 'vitest';
import { readShop } from '../../catalog/retail/sample-data.ts';
import { chooses } from '../../lib/local/scripted-model.ts';
import { eventually, unique, type World } from './world.ts';

/** A copy of the shop's first customer, whose #W1004 and #W1005 can be cancelled. */
export async function newCustomer({ services }: Pick<World, 'services'>) {
  const dynamo = new DynamoDBClient({ ...services.clientConfig });
  const { release } = await services.releases.store.release(services.deployment.release);
  const { bindings } = release.actions.cancel_order;
  const [shop, customerId] = [readShop(), unique('customer')];
  for (const table of ['customers', 'orders']) {
    for (const item of shop[table].filter((row) => row.customerId === 'cust-1'))
      await dynamo.send(new PutItemCommand({ TableName: bindings[table], Item: marshall({ ...item, customerId }) }));
  }
  async function statusOf(orderId) {
    const read = { TableName: bindings.orders, Key: marshall({ customerId, orderId }), ConsistentRead: true };
    return unmarshall((await dynamo.send(new GetItemCommand(read))).Item).status;
  }
  return { customerId, statusOf };
}

/** On the retail catalog's PortalTickets, through its real queues. */
export async function cancelByTicket(world: World) {
  const { customerId, statusOf } = await newCustomer(world);
  const ticket = { requester: customerId, ticketId: unique('T') };
  const asked = world.model.requests.length;
  async function say(messageId, text) {
    await world.sendMessage('PortalTickets', { ...ticket, messageId, text });
    return eventually(async () => {
      const all = await world.bodies('OutcomesQueue');
      const event = all.find((one) => one.ticketId === ticket.ticketId && one.conversation.sequence === messageId);
      expect(event).toMatchObject({ source: 'queue:PortalTickets' });
      return event;
    });
  }

  const options = await say(
    1,
    world.model.on('Please cancel my order', chooses('cancel_order', { reason: 'no longer needed' })),
  );
  expect(options.message).toMatch(/\n1\. #W1004: .*\n2\. #W1005: /);
  const preview = await say(2, '2');
  expect(preview).toMatchObject({
    status: 'awaiting_approval',
    preview: expect.stringContaining('Cancel order #W1005'),
  });
  expect(await statusOf('#W1005')).toBe('pending');
  expect(await say(3, 'Yes, please.')).toMatchObject({ status: 'completed', requestId: preview.requestId });
  expect([await statusOf('#W1004'), await statusOf('#W1005')]).toEqual(['pending', 'cancelled']);
  expect(world.model.requests.length - asked).toBe(1);
}
