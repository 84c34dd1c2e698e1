import { randomUUID } from 'node:crypto';
import { DynamoDBClient, GetItemCommand, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import { expect, vi } from 'vitest';
import { chooses, type ModelAnswer, ScriptedModel } from '../../lib/local/scripted-model.ts';
import type { Services } from '../../lib/store/services.ts';
import { drain } from '../support/local.ts';

/** A scripted model that can be made to wait. */
export class SlowModel extends ScriptedModel {
  ready = Promise.resolve();
  /** Answers every request, for text that the test does not write itself. */
  always?: ModelAnswer;
  readonly askWhenReady = (request) => this.ready.then(() => this.always ?? this.ask(request));
}

/** A running stack, on either engine. */
export interface Engine {
  /** Where to call the URL in this output. */
  routeUrl(output: string): string;
  readonly model: SlowModel;
  readonly services: Services;
  /** A stack output, without `Selector` in front. */
  output(name: string): string;
  token(subject: string, roles: string[]): Promise<string>;
  expiredToken(): Promise<string>;
  countExecutions(): Promise<number>;
  /** All that the functions have logged. */
  logs(): Promise<string>;
  /** Calls the function whose logical id starts with `Selector` and this. */
  invoke(name: string, event: object): Promise<unknown>;
}

export const unique = (start) => `${start}-${randomUUID().slice(0, 8)}`;
export const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));
export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 100 });

const ADDRESS = { street: '9 Mill Lane', city: 'Leeds', postalCode: 'LS1 4AP', country: 'GB' };

/** What a team's own clients would do with a stack: call its API, send it tickets, and read its queues. */
export function worldOf(engine: Engine) {
  const { model, services, output } = engine;
  const sqs = new SQSClient({ ...services.clientConfig });
  const dynamo = new DynamoDBClient({ ...services.clientConfig });
  const received = new Map();

  async function call(token, path, body?, headers = {}) {
    const response = await fetch(engine.routeUrl('ApiUrl') + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { ...(token && { authorization: `Bearer ${token}` }), 'content-type': 'application/json', ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }

  /** Every message that a queue has had so far. */
  async function messages(queue) {
    const taken = await drain(sqs, output(`${queue}Url`));
    received.set(queue, [...(received.get(queue) ?? []), ...taken]);
    return received.get(queue);
  }

  async function ordersTable() {
    const { release } = await services.releases.store.release(services.deployment.release);
    return release.actions.lookup_order.bindings.orders;
  }

  const world = {
    ...engine,
    call,
    messages,
    bodies: async (queue) => (await messages(queue)).map(({ Body }) => JSON.parse(Body)),
    /** Text that nobody has sent before, which the model answers with this action. */
    textFor: (action, params = {}, words = Object.values(params).join(', ')) =>
      model.on(`${unique('please')} ${words}`.trim(), chooses(action, params)),

    /** Keeps the model from answering, until the function that this gives is called. */
    holdModel() {
      let release: () => void;
      model.ready = new Promise((resolve) => {
        release = resolve;
      });
      return release;
    },

    /** Signs someone in. By default they are new, so that no scenario uses up another's limit. */
    async person(role = 'customer', subject = unique(role)) {
      const token = await engine.token(subject, role.split(' '));
      const send = (path, body?, headers?) => call(token, path, body, headers);
      const outcome = (requestId) =>
        eventually(async () => {
          const { body } = await send(`/requests/${requestId}`, undefined, { prefer: 'wait=20' });
          expect(['pending', 'awaiting_approval', 404]).not.toContain(body.status);
          return body;
        });
      /** Follows a request until it ends or waits for an approval. */
      async function ask(text, path = '/requests', body = { text }) {
        let reply = await send(path, body, { prefer: 'wait=20' });
        while (reply.body.status === 'pending')
          reply = await send(`/requests/${reply.body.requestId}`, undefined, { prefer: 'wait=20' });
        return reply.body;
      }
      return { subject, token, send, ask, outcome };
    },

    /** A new order of this customer's, and their request to send it elsewhere, which now waits for an agent. */
    async waitingChange(customer) {
      const orderId = `ORD-${Math.floor(1e7 + Math.random() * 9e7)}`;
      const [TableName, key] = [await ordersTable(), { customerId: customer.subject, orderId }];
      await dynamo.send(new PutItemCommand({ TableName, Item: marshall({ ...key, status: 'processing' }) }));
      const text = world.textFor('change_address', { orderId, ...ADDRESS });
      const { requestId, status } = await customer.ask(text);
      expect(status).toBe('awaiting_approval');
      const read = new GetItemCommand({ TableName, Key: marshall(key), ConsistentRead: true });
      const address = async () => unmarshall((await dynamo.send(read)).Item).address;
      return { requestId, text, orderId, wanted: ADDRESS, address };
    },

    /** Each message is new to SQS, so that any duplicate gets as far as the selector. */
    sendMessage(queue, body) {
      const QueueUrl = output(`${queue}Url`);
      const fifo = QueueUrl.endsWith('.fifo') && { MessageGroupId: 'tickets', MessageDeduplicationId: randomUUID() };
      const MessageBody = typeof body === 'string' ? body : JSON.stringify(body);
      return sqs.send(new SendMessageCommand({ QueueUrl, MessageBody, ...fifo }));
    },
    /** Waits for the outcomes of a ticket's requests to reach the outcomes queue. */
    outcomesOf: ({ ticketId }, count = 1) =>
      eventually(async () => {
        const all = (await world.bodies('OutcomesQueue')).filter((outcome) => outcome.ticketId === ticketId);
        const distinct = [...new Map(all.map((outcome) => [outcome.requestId, outcome])).values()];
        expect(distinct).toHaveLength(count);
        return distinct;
      }),
    sqs,
  };
  return world;
}

export type World = ReturnType<typeof worldOf>;
export type Scenarios = Record<string, (world: World) => Promise<void>>;
