import { setTimeout as sleep } from 'node:timers/promises';
import { DeleteMessageCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { SQSBatchResponse } from 'aws-lambda';
import type { LocalStack } from './stack.ts';
import { ACCOUNT, nameIn } from './template.ts';

const UNIT_MS: Record<string, number> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

interface Mapping {
  readonly EventSourceArn: string;
  readonly FunctionName: string;
  readonly BatchSize?: number;
}

/** Runs `step` until the signal aborts. A failure is logged, as on AWS it would be, and the loop goes on. */
async function repeat(
  { functions }: LocalStack,
  functionId: string,
  signal: AbortSignal,
  step: () => Promise<unknown>,
): Promise<void> {
  while (!signal.aborted) {
    await step().catch(async (error: Error) => {
      if (signal.aborted) return;
      functions.onLog?.(functionId, JSON.stringify({ level: 'ERROR', message: String(error) }));
      await sleep(200);
    });
  }
}

/** Feeds each of the template's queues to its function, as Lambda's event source mappings do, until `signal` aborts. */
export function pollQueues(stack: LocalStack, signal: AbortSignal): Promise<unknown> {
  const { template, functions, services } = stack;
  const sqs = new SQSClient({ ...services.clientConfig });
  const poll = async ({ EventSourceArn, FunctionName, BatchSize }: Mapping): Promise<void> => {
    const QueueUrl = `${template.endpoint}/${ACCOUNT}/${nameIn(EventSourceArn)}`;
    const receive = new ReceiveMessageCommand({
      QueueUrl,
      MaxNumberOfMessages: BatchSize,
      WaitTimeSeconds: 1,
      MessageSystemAttributeNames: ['All'],
    });
    const { Messages = [] } = await sqs.send(receive, { abortSignal: signal });
    if (Messages.length === 0) return;
    const Records = Messages.map((message) => ({
      messageId: message.MessageId,
      receiptHandle: message.ReceiptHandle,
      body: message.Body,
      attributes: message.Attributes,
      eventSourceARN: EventSourceArn,
    }));
    const { batchItemFailures } = (await functions.invoke(FunctionName, { Records })) as SQSBatchResponse;
    const done = Messages.filter(
      ({ MessageId }) => !batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === MessageId),
    );
    await Promise.all(done.map(({ ReceiptHandle }) => sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }))));
  };
  const mappings = template.idsOf('AWS::Lambda::EventSourceMapping').map((id) => template.properties<Mapping>(id));
  return Promise.all(mappings.map((mapping) => repeat(stack, mapping.FunctionName, signal, () => poll(mapping))));
}

/** Invokes the targets of the template's `rate(...)` rules, each after its first interval, until `signal` aborts. */
export function runSchedules(stack: LocalStack, signal: AbortSignal): Promise<unknown> {
  const { template, functions } = stack;
  const loops = template.idsOf('AWS::Events::Rule').flatMap((id) => {
    const { ScheduleExpression = '', Targets = [] } = template.properties<{
      ScheduleExpression?: string;
      Targets?: { Arn: string }[];
    }>(id);
    const [, count, unit] = /^rate\((\d+) (minute|hour|day)/.exec(ScheduleExpression) ?? [];
    if (!unit) return [];
    return Targets.map(({ Arn }) =>
      repeat(stack, nameIn(Arn), signal, async () => {
        await sleep(Number(count) * (UNIT_MS[unit] ?? 0), undefined, { signal });
        await functions.invoke(nameIn(Arn), { source: 'aws.events' });
      }),
    );
  });
  return Promise.all(loops);
}
