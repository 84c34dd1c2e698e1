// Stands in for a customer's mail program, and for the half of SES that receives, on a local catalog/retail.

import { randomUUID } from 'node:crypto';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import type { SendEmailRequest } from '@aws-sdk/client-sesv2';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { localClientConfig } from '../lib/local/stack.ts';
import type { LocalTemplate } from '../lib/local/template.ts';

export const SHOP_ADDRESS = 'help@shop.example';

/** A mail from the shop. Its headers are by name. */
export interface Received {
  readonly to: readonly string[];
  readonly replyTo: string;
  readonly subject: string;
  readonly text: string;
  readonly messageId: string;
  readonly headers: Readonly<Record<string, string | undefined>>;
}

export interface Draft {
  readonly from: string;
  readonly text: string;
  readonly subject?: string;
  /** Replies to this mail, and quotes it. */
  readonly replyingTo?: Received;
  /** Adds or replaces headers. */
  readonly headers?: Readonly<Record<string, string>>;
}

export function compose({ from, text, subject = '', replyingTo: earlier, headers }: Draft): string {
  const all = {
    From: from,
    To: earlier?.replyTo ?? SHOP_ADDRESS,
    Subject: earlier?.subject ?? subject,
    'Message-ID': `<${randomUUID()}@mail.example>`,
    ...(earlier && {
      'In-Reply-To': earlier.messageId,
      References: `${earlier.headers.References} ${earlier.messageId}`,
    }),
    'Content-Type': 'text/plain; charset=utf-8',
    ...headers,
  };
  const quoted = earlier
    ? ['', `On ${new Date().toUTCString()}, Shop <${SHOP_ADDRESS}> wrote:`, earlier.text.replace(/^/gm, '> ')]
    : [];
  const lines = [...Object.entries(all).map(([name, value]) => `${name}: ${value}`), '', text, ...quoted];
  return lines.join('\n').replaceAll('\n', '\r\n');
}

export class MailProgram {
  constructor(readonly template: LocalTemplate) {}

  /** Does what the receipt rule does: stores the mail, and has SNS tell the queue of it. */
  async deliver(raw: string, { dmarc = 'PASS', envelopeSender = 'sender@mail.example' } = {}): Promise<void> {
    const { template } = this;
    const config = localClientConfig(template.endpoint);
    const [bucketName, messageId] = [template.output('InboxName'), randomUUID()];
    await new S3Client(config).send(new PutObjectCommand({ Bucket: bucketName, Key: messageId, Body: raw }));
    const notification = {
      notificationType: 'Received',
      mail: { messageId, source: envelopeSender },
      receipt: { dmarcVerdict: { status: dmarc }, action: { type: 'S3', bucketName, objectKey: messageId } },
    };
    const MessageBody = JSON.stringify({
      Type: 'Notification',
      TopicArn: 'local',
      Message: JSON.stringify(notification),
    });
    await new SQSClient(config).send(new SendMessageCommand({ QueueUrl: template.output('EmailUrl'), MessageBody }));
  }

  /** All that the shop has sent. */
  async received(): Promise<Received[]> {
    const authorization = 'AWS4-HMAC-SHA256 Credential=mail/local/local/ses/aws4_request';
    const response = await fetch(this.template.endpoint, { headers: { authorization } });
    const sent = (await response.json()) as (SendEmailRequest & { MessageId: string })[];
    return sent.map(({ Destination, ReplyToAddresses = [], Content, MessageId }) => ({
      to: Object.values(Destination ?? {}).flat(),
      replyTo: ReplyToAddresses[0] ?? SHOP_ADDRESS,
      subject: Content?.Simple?.Subject?.Data ?? '',
      text: Content?.Simple?.Body?.Text?.Data ?? '',
      messageId: `<${MessageId}@email.amazonses.com>`,
      headers: Object.fromEntries((Content?.Simple?.Headers ?? []).map(({ Name, Value }) => [Name, Value])),
    }));
  }
}
