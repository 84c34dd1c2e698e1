import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  DeleteMessageCommand,
  PurgeQueueCommand,
  ReceiveMessageCommand,
  SendMessageCommand,
} from '@aws-sdk/client-sqs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startDev } from './start-dev.ts';

let dev: Awaited<ReturnType<typeof startDev>>;
beforeAll(async () => {
  dev = await startDev();
});
afterAll(() => dev?.close());

/** Starts again from the files as they are now, which is all that a killed process leaves. */
async function crash() {
  const { dir } = dev.server.state;
  const copy = mkdtempSync(join(tmpdir(), 'dev-crash-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  cpSync(dir, copy, { recursive: true });
  await dev.server.close();
  rmSync(dir, { recursive: true });
  cpSync(copy, dir, { recursive: true });
  await dev.start();
}

const outcomesQueue = () => ({ QueueUrl: dev.stack.services.deployment.outcomesQueue });
const send = (MessageBody) => dev.sqs.send(new SendMessageCommand({ ...outcomesQueue(), MessageBody }));
const receive = async (MaxNumberOfMessages) =>
  (await dev.sqs.send(new ReceiveMessageCommand({ ...outcomesQueue(), MaxNumberOfMessages }))).Messages ?? [];

it('keeps each message that was neither deleted nor purged, with its id', async () => {
  await send('purged');
  await dev.sqs.send(new PurgeQueueCommand(outcomesQueue()));
  await send('deleted');
  const kept = [await send('received'), await send('queued')];
  const [{ ReceiptHandle }] = await receive(2);
  await dev.sqs.send(new DeleteMessageCommand({ ...outcomesQueue(), ReceiptHandle }));
  await crash();
  expect((await receive(10)).map(({ MessageId }) => MessageId)).toEqual(kept.map(({ MessageId }) => MessageId));
  await dev.sqs.send(new PurgeQueueCommand(outcomesQueue()));
});

it('opens the messages that version 0.1 saved', async () => {
  const id = dev.stack.template.idsOf('AWS::SQS::Queue').find((name) => name.startsWith('SelectorOutcomes'));
  const saved = { [id]: [{ body: 'old', messageAttributes: {} }] };
  writeFileSync(join(dev.server.state.dir, 'messages.json'), JSON.stringify(saved));
  await crash();
  expect(await receive(10)).toMatchObject([{ Body: 'old' }]);
});
