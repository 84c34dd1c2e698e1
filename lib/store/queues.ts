import { SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import { sha256 } from '../core/digest.ts';

/** SQS refuses these two characters, and JSON leaves them unescaped. */
export const messageBodyOf = (value: unknown): string =>
  JSON.stringify(value).replaceAll('\ufffe', '\\ufffe').replaceAll('\uffff', '\\uffff');

/** Sends JSON to a FIFO queue, which keeps each group in order and for five minutes drops a repeat of an id. */
export async function sendInOrder(
  sqs: SQSClient,
  QueueUrl: string,
  value: unknown,
  { group, id }: { group: string; id: string },
): Promise<void> {
  // SQS takes only 128 ASCII characters for each.
  const order = { MessageGroupId: sha256(group), MessageDeduplicationId: sha256(id) };
  await sqs.send(new SendMessageCommand({ QueueUrl, MessageBody: messageBodyOf(value), ...order }));
}
