import { createHash } from 'node:crypto';
import { ChangeMessageVisibilityCommand, SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { APIGatewayProxyEventV2, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import type { Delivery, Webhook } from '../catalog/webhook.ts';
import { RetryLater, type WebhookContext } from '../catalog/webhook.ts';
import { type Bindings, boundValue } from '../core/release.ts';
import { keyOf } from '../store/layout.ts';
import type { Log } from '../store/telemetry.ts';
import { handleBatch, setAside } from './batch.ts';
import { jsonReply, Problem, type Reply } from './http/problem.ts';
import { accept, type IntakeServices } from './intake.ts';
import { secondsUntilNextMinute } from './rate.ts';

/** What both halves of a webhook are given. */
export interface WebhookServices {
  readonly webhook: Webhook;
  readonly bindings: Bindings;
  /** The FIFO queue between the two. */
  readonly eventsQueue: string;
  readonly sqs: SQSClient;
  readonly log: Log;
}

const contextOf = ({ bindings }: WebhookServices): WebhookContext => ({
  resource: (name) => boundValue(bindings, name),
});

/** Serves a webhook's route: check the signature, queue the event, answer. */
export async function receiveDelivery(services: WebhookServices, call: APIGatewayProxyEventV2): Promise<Reply> {
  const gatewayRequestId = call.requestContext.requestId;
  const reply = await receive(services, call).catch((error: Error) => {
    if (error instanceof Problem) return error.toReply();
    services.log.error('the delivery failed', { gatewayRequestId, error });
    return new Problem(503, 'A service behind the webhook failed. Send the delivery again.').toReply();
  });
  services.log.info('answered', { gatewayRequestId, status: reply.statusCode });
  return reply;
}

async function receive(services: WebhookServices, call: APIGatewayProxyEventV2): Promise<Reply> {
  const { webhook, sqs, eventsQueue } = services;
  const delivery = {
    body: Buffer.from(call.body ?? '', call.isBase64Encoded ? 'base64' : 'utf8'),
    headers: call.headers,
  };
  if ((await webhook.verify(delivery, contextOf(services))) !== true) {
    throw new Problem(401, "The signature is missing or wrong. Sign the body with this webhook's secret.");
  }
  const wanted = read(webhook, delivery);
  if (!wanted) return jsonReply(200, { queued: false });
  await sqs.send(
    new SendMessageCommand({
      QueueUrl: eventsQueue,
      MessageBody: JSON.stringify(wanted.event),
      // SQS takes only 128 ASCII characters here.
      MessageGroupId: createHash('sha256').update(wanted.group).digest('hex'),
      // Each call counts. It is the request's key that drops a repeat.
      MessageDeduplicationId: call.requestContext.requestId,
    }),
  );
  return jsonReply(202, { queued: true });
}

function read(webhook: Webhook, delivery: Delivery): ReturnType<Webhook['toEvent']> {
  try {
    return webhook.toEvent(delivery);
  } catch (error) {
    // Only the sender, who signed the body, hears why: the message may quote it.
    throw new Problem(400, `The delivery could not be read: ${(error as Error).message}`);
  }
}

/** SQS hides a message for at most 12 hours from when it was received. */
const MAX_WAIT_SECONDS = 11 * 3600;

const MAX_TRIES = 5;

/** The queue drops a message after four days, with no dead letter. This leaves room for one more wait. */
const MAX_AGE_SECONDS = 3 * 86_400;

type ReaderServices = WebhookServices & IntakeServices & { readonly role: string; readonly deadLetterQueue: string };

/** Turns a webhook's queued events into requests from its role. */
export function takeEvents(services: ReaderServices, batch: SQSEvent): Promise<SQSBatchResponse> {
  const { log, sqs, deadLetterQueue } = services;
  return handleBatch(log, batch, async (record) => {
    const cause = await whyGivenUp(services, record);
    if (cause) {
      log.error('an event was given up', { messageId: record.messageId, cause });
      return setAside(sqs, deadLetterQueue, record, cause);
    }
    await take(services, record).catch(async (error: unknown) => {
      if (error instanceof RetryLater) await putOff(services, record, error.seconds);
      throw error;
    });
  });
}

/** The deliveries at which an event was put off. Every other counts as a try, one that crashed or timed out too. */
const waitsOf = ({ messageId }: SQSRecord): string => keyOf('rate', `waits#${messageId}`);

async function whyGivenUp({ ledger }: ReaderServices, record: SQSRecord): Promise<string | undefined> {
  const deliveries = Number(record.attributes.ApproximateReceiveCount ?? 1);
  if (deliveries <= MAX_TRIES) return undefined;
  const ageSeconds = (ledger.now() - Number(record.attributes.SentTimestamp)) / 1000;
  if (ageSeconds > MAX_AGE_SECONDS) return 'It was put off for three days.';
  const waits = (await ledger.items([waitsOf(record)]))[0]?.ids?.SS?.length ?? 0;
  return deliveries - waits > MAX_TRIES ? `It failed ${MAX_TRIES} times. The reader's log says why.` : undefined;
}

async function take(services: ReaderServices, { body, messageId }: SQSRecord): Promise<void> {
  const { webhook, role, intake, ledger, log } = services;
  const request = await webhook.toRequest(JSON.parse(body), contextOf(services));
  if (!request) return log.info('the webhook dropped an event', { messageId });
  const { key, text, subject, facts } = request;
  if (!key || !subject) throw new Error('toRequest gave no key or no subject. Give both.');
  const caller = { issuer: intake.source, subject, roles: [role], claims: {}, verified: true };
  // What is fetched for a key can change between deliveries, so a conflict is only a repeat.
  const receipt = await accept(services, { key, text, caller, channel: 'webhook', facts, echo: { key } });
  if (receipt.as === 'limited') throw new RetryLater(secondsUntilNextMinute(ledger.now()));
  log.info('took an event', { messageId, ...receipt });
}

async function putOff({ sqs, eventsQueue, ledger }: ReaderServices, record: SQSRecord, seconds: number): Promise<void> {
  const expiresAt = Math.ceil(ledger.now() / 1000) + MAX_AGE_SECONDS;
  await ledger.addToSet(waitsOf(record), String(record.attributes.ApproximateReceiveCount), 1000, expiresAt);
  await sqs.send(
    new ChangeMessageVisibilityCommand({
      QueueUrl: eventsQueue,
      ReceiptHandle: record.receiptHandle,
      VisibilityTimeout: Math.min(Math.max(Math.ceil(seconds), 1), MAX_WAIT_SECONDS),
    }),
  );
}
