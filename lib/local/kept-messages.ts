import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type MessageAttributeValue, SendMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { BuildAppOptions } from 'fauxqs';
import type { LocalTemplate } from './template.ts';

type Store = NonNullable<BuildAppOptions['stores']>['sqsStore'];
type Queue = ReturnType<Store['createQueue']>;
type Message = Parameters<Queue['enqueue']>[0];

interface Kept {
  readonly queue: string;
  /** Counts up across all queues and all runs. */
  readonly order: number;
  readonly message: Message;
}

/**
 * fauxqs has no disk, so each message has a file for as long as it is queued. The file is written before the sender
 * gets an answer, so a crash loses nothing.
 */
export function keepMessages(store: Store, dir: string): void {
  mkdirSync(dir, { recursive: true });
  const fileOf = ({ messageId }: Message): string => join(dir, `${messageId}.json`);
  const readAll = (): Kept[] =>
    readdirSync(dir)
      .filter((name) => name.endsWith('.json'))
      .map((name) => JSON.parse(readFileSync(join(dir, name), 'utf8')));
  const earlier = readAll().sort((a, b) => a.order - b.order);
  let order = earlier.at(-1)?.order ?? 0;

  function follow(queue: Queue): Queue {
    for (const kept of earlier) if (kept.queue === queue.name) queue.enqueue(kept.message);
    const { enqueue, deleteMessage, purge } = queue;
    // A dead letter keeps its id, so its file moves with it.
    queue.enqueue = (message) => {
      const kept: Kept = { queue: queue.name, order: ++order, message };
      writeFileSync(`${fileOf(message)}.draft`, JSON.stringify(kept));
      renameSync(`${fileOf(message)}.draft`, fileOf(message));
      enqueue.call(queue, message);
    };
    queue.deleteMessage = (receipt) => {
      const held = queue.inflightMessages.get(receipt);
      if (held) rmSync(fileOf(held.message), { force: true });
      return deleteMessage.call(queue, receipt);
    };
    queue.purge = () => {
      for (const kept of readAll()) if (kept.queue === queue.name) rmSync(fileOf(kept.message));
      purge.call(queue);
    };
    return queue;
  }
  const { createQueue } = store;
  store.createQueue = (...described) => follow(createQueue.apply(store, described));
}

interface OldMessage {
  readonly body: string;
  readonly messageAttributes: Record<string, MessageAttributeValue>;
  readonly messageGroupId?: string;
  readonly messageDeduplicationId?: string;
}

/** Version 0.1 saved all messages in one file as it stopped. This sends them again, in their order. */
export async function resendOldMessages(template: LocalTemplate, sqs: SQSClient, file: string): Promise<void> {
  if (!existsSync(file)) return;
  const kept: Record<string, OldMessage[]> = JSON.parse(readFileSync(file, 'utf8'));
  for (const id of template.idsOf('AWS::SQS::Queue')) {
    const QueueUrl = template.attributes(id).Ref;
    for (const { body, messageAttributes, messageGroupId = id, messageDeduplicationId } of kept[id] ?? []) {
      const order = { MessageGroupId: messageGroupId, MessageDeduplicationId: messageDeduplicationId ?? randomUUID() };
      const message = { QueueUrl, MessageBody: body, MessageAttributes: messageAttributes };
      await sqs.send(new SendMessageCommand({ ...message, ...(QueueUrl?.endsWith('.fifo') && order) }));
    }
  }
  rmSync(file);
}
