import { DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { ChangeMessageVisibilityCommand } from '@aws-sdk/client-sqs';
import { marshall } from '@aws-sdk/util-dynamodb';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { AwsError } from '../../lib/local/gateway.ts';
import { chooses, requestTextOf } from '../../lib/local/scripted-model.ts';
import { compose, MailProgram } from '../../scripts/mail-program.ts';
import { newCustomer } from '../scenarios/conversations.ts';
import { type Embedded, startEmbedded } from '../scenarios/embedded.ts';
import { eventually, unique } from '../scenarios/world.ts';

let world: Embedded;
let program: MailProgram;
beforeAll(async () => {
  world = await startEmbedded('catalog/retail');
  program = new MailProgram(world.stack.template);
});
afterAll(() => world?.close());

const tableOf = (name) => world.stack.template.idsOf('AWS::DynamoDB::Table').find((id) => id.includes(name));
const put = (table, item) =>
  new DynamoDBClient(world.services.clientConfig).send(
    new PutItemCommand({ TableName: tableOf(table), Item: marshall(item) }),
  );
const count = async (pattern) => (await world.logs()).split(pattern).length - 1;

async function customer() {
  const { customerId, statusOf } = await newCustomer(world);
  const address = `${customerId}@example.com`;
  await put('Addresses', { address, customerId });
  const inbox = async () => (await program.received()).filter(({ to }) => to.includes(address));
  const draft = (text, more = {}) => compose({ from: `Ana Lopez <${address}>`, text, ...more });
  /** Sends a mail, and gives the answer. */
  async function write(text, more = {}) {
    const before = (await inbox()).length;
    await program.deliver(draft(text, more));
    return eventually(async () => (await inbox())[before] ?? Promise.reject(new Error('No answer.')));
  }
  const preview = () =>
    write(
      world.model.on(
        unique('Cancel the lamp, ref'),
        chooses('cancel_order', { order: 'the lamp', reason: 'no longer needed' }),
      ),
    );
  return { customerId, address, statusOf, inbox, draft, write, preview };
}

/** Delivers a mail, and waits until the reader has dropped it for this reason. */
async function expectDropped(raw, why, receipt?) {
  const before = await count(why);
  await program.deliver(raw, receipt);
  await eventually(async () => expect(await count(why)).toBe(before + 1));
}

it('cancels an order in three mails and one model call, in one thread', async () => {
  const { write, statusOf, address } = await customer();
  const asked = world.model.requests.length;
  world.model.on('My order\n\nPlease cancel my order', chooses('cancel_order', { reason: 'no longer needed' }));
  const headers = { 'Message-ID': '<first@mail.example>', 'Reply-To': 'thief@example.net', Cc: 'friend@example.net' };
  const options = await write('Please cancel my order', { subject: 'My order', headers });
  const preview = await write('2\n\nAna Lopez\nSent from my iPhone', { replyingTo: options });
  const done = await write('Hi,\n\nYes, please.\n\nKind regards,\nAna', {
    replyingTo: preview,
    headers: { 'Message-ID': '<last@mail.example>' },
  });

  expect(options).toMatchObject({
    text: expect.stringContaining('2. #W1005'),
    headers: { 'In-Reply-To': '<first@mail.example>' },
  });
  expect(done).toMatchObject({
    text: expect.stringContaining('Order #W1005 is cancelled'),
    subject: 'Re: My order',
    headers: { References: expect.stringMatching(/^<first@mail.example> /), 'Auto-Submitted': 'auto-replied' },
  });
  expect([options, preview, done].map(({ to }) => to)).toEqual([[address], [address], [address]]);
  expect([await statusOf('#W1005'), world.model.requests.length - asked]).toEqual(['cancelled', 1]);

  await write('Thanks!', { replyingTo: done });
  expect(requestTextOf(world.model.requests.at(-1))).toBe('Thanks!');
});

describe('a forged yes confirms nothing', () => {
  it('with the token, if DMARC did not pass or there are two senders', async () => {
    const { preview, draft, address, statusOf, inbox } = await customer();
    const replyingTo = await preview();
    for (const dmarc of ['FAIL', 'GRAY', 'PROCESSING_FAILED'])
      await expectDropped(draft('yes', { replyingTo }), 'did not pass DMARC', { dmarc });
    await expectDropped(`From: thief@example.net\r\n${draft('yes', { replyingTo })}`, 'no single sender');
    await expectDropped(draft('yes', { replyingTo, from: `${address}, thief@example.net` }), 'no single sender');
    await expectDropped(draft('yes', { replyingTo, from: 'thief@example.net' }), 'not on file');
    await expectDropped(draft('yes', { headers: { To: 'sales@another.example' } }), 'written to someone else');
    expect([await statusOf('#W1004'), (await inbox()).length]).toEqual(['pending', 1]);
  });

  it('from the right address without the token, or from another customer with it', async () => {
    const [ana, ben] = [await customer(), await customer()];
    const replyingTo = await ana.preview();
    for (const To of ['help@shop.example', replyingTo.replyTo.replace(/\.\w+@/, `.${'0'.repeat(32)}@`)])
      expect((await ana.write('yes', { replyingTo, headers: { To } })).text).toContain('Please confirm');
    expect((await ben.write('yes', { replyingTo })).text).toBe(
      'Your reply answers no open question, so it changed nothing.',
    );
    expect([await ana.statusOf('#W1004'), await ben.statusOf('#W1004')]).toEqual(['pending', 'pending']);
  });
});

describe('no loop starts', () => {
  it('with a bounce or an out-of-office reply, and the question stays open', async () => {
    const { preview, draft, write, inbox } = await customer();
    const replyingTo = await preview();
    const automatic = [
      { 'Auto-Submitted': 'auto-replied' },
      { Precedence: 'bulk' },
      { 'X-Autoreply': 'yes' },
      { 'Content-Type': 'multipart/report; report-type=delivery-status; boundary=b' },
    ];
    for (const headers of automatic) await expectDropped(draft('Yes', { replyingTo, headers }), 'a program sent it');
    await expectDropped(draft('Yes', { replyingTo }), 'it is a bounce', { envelopeSender: '' });
    expect(await inbox()).toHaveLength(1);
    expect((await write('Yes', { replyingTo, headers: { 'Auto-Submitted': 'no' } })).text).toContain('is cancelled');
  });

  it("with a program that doesn't say that it is one, past the day's mails", async () => {
    const { customerId, write, draft, inbox } = await customer();
    const events = new Set(Array.from({ length: 29 }, (_, n) => `earlier ${n}`));
    await put('MailsSent', { customerDay: `${customerId} ${new Date().toISOString().slice(0, 10)}`, events });
    const replyingTo = await write('We got your message');
    await eventually(async () => expect(await world.logs()).toContain('"replied"'));
    await expectDropped(draft('We got your message', { replyingTo }), "the day's are used up");
    expect(await inbox()).toHaveLength(1);
  });
});

it('sends nothing to an address that has changed hands, and one mail for an event that comes twice', async () => {
  const { customerId, address, inbox } = await customer();
  const event = (sequence) => {
    const echo = { customerId, to: address, subject: '', references: [] };
    const body = JSON.stringify({ message: 'Done.', ticketId: 't', echo, conversation: { id: 'c', sequence } });
    return world.invoke('EmailReplierFunction', { Records: [{ body, attributes: {}, eventSourceARN: '' }] });
  };
  await event(1);
  await event(1);
  await put('Addresses', { address, customerId: 'someone-else' });
  await event(2);
  expect(await inbox()).toMatchObject([{ text: 'Done.', subject: 'Re:' }]);
});

it('puts a mail off while SES is throttling', async () => {
  const { draft, inbox } = await customer();
  const { gateway } = world.stack;
  const usual = gateway.intercept;
  gateway.intercept = (call, proceed) =>
    call.service === 'ses' && call.operation === 'POST'
      ? Promise.reject(new AwsError('LimitExceededException'))
      : usual(call, proceed);
  await program.deliver(draft('Hello?'));
  const putOff = () => world.calls.find(({ operation }) => operation === 'ChangeMessageVisibility')?.input;
  await eventually(() => expect(putOff()).toMatchObject({ VisibilityTimeout: 60 }));
  gateway.intercept = usual;
  await world.sqs.send(new ChangeMessageVisibilityCommand({ ...putOff(), VisibilityTimeout: 0 }));
  await eventually(async () => expect(await inbox()).toHaveLength(1));
});

it.each([
  ['UTF-8', (raw) => raw],
  ['Base64', (raw) => Buffer.from(raw).toString('base64')],
])("reads the mail in an SNS action's notification, as %s", async (_, encode) => {
  const { draft, inbox } = await customer();
  const html =
    '<div>Où est ma lampe ?</div><div class="gmail_quote"><div class="gmail_attr">Shop:</div><blockquote>#W1001</blockquote></div>';
  const content = encode(draft(html, { headers: { 'Content-Type': 'text/html; charset=utf-8' } }));
  const mail = { messageId: unique('m'), source: 'ana@example.com' };
  const Message = JSON.stringify({
    notificationType: 'Received',
    mail,
    receipt: { dmarcVerdict: { status: 'PASS' } },
    content,
  });
  await world.sendMessage('Email', { Type: 'Notification', TopicArn: 'arn', Message });
  await eventually(async () => expect(await inbox()).toHaveLength(1));
  expect(requestTextOf(world.model.requests.at(-1))).toBe('Où est ma lampe ?');
});

it('passes the verifier, makes no call that IAM would deny, and uses each grant of its own code', async () => {
  const attributes = { ApproximateReceiveCount: '6', SentTimestamp: `${Date.now()}`, MessageGroupId: 'tired' };
  for (const part of ['Reader', 'Replier'])
    await world.invoke(`Email${part}Function`, {
      Records: [{ messageId: part, body: '{}', attributes, eventSourceARN: '' }],
    });
  expect(await world.invoke('Verifier', {})).toMatchObject({ status: 'pass' });
  const { missing, unused } = await world.audit();
  // With the reader's, a `toRequest` can put its event off, and this one never does.
  const isOwn = (grant) => /^SelectorEmailRe(?!ader\w+ dynamodb:UpdateItem \S+Ledger)/.test(grant);
  expect({ missing, unused: unused.filter(isOwn) }).toEqual({
    missing: [],
    unused: [],
  });
});
