import { randomUUID } from 'node:crypto';
import { AwsError, type Operations } from './gateway.ts';

const MAX_KEPT = 1000;

/** Takes the mail that SES's SendEmail is given, and sends none. A signed GET lists it, each with its `MessageId`. */
export function localSes(): Operations {
  const outbox: object[] = [];
  return {
    POST({ path, body }: { path: string; body: string }) {
      if (path !== '/v2/email/outbound-emails')
        throw new AwsError('UnsupportedOperation', 'Of SES, the local stack has only version 2 of SendEmail.');
      const MessageId = randomUUID();
      outbox.push({ ...JSON.parse(body), MessageId });
      outbox.splice(0, outbox.length - MAX_KEPT);
      return { MessageId };
    },
    GET: () => outbox,
  };
}
