import { createHash } from 'node:crypto';
import type { ChannelRequest } from 'action-selector';
import type { Email } from 'postal-mime';
import { labelIn, type Thread } from './thread.ts';

type Verdict = { readonly status: string };

/** What SES publishes for each mail that a receipt rule takes. */
export interface Notification {
  readonly notificationType?: string;
  /** `source` is the envelope's sender, which DMARC does not vouch for. */
  readonly mail: { readonly messageId: string; readonly source: string };
  readonly receipt: Partial<Record<'dmarcVerdict' | 'spamVerdict' | 'virusVerdict', Verdict>> & {
    readonly action?: { readonly type: string; readonly objectKey?: string };
  };
  /** The mail itself, where the rule has an SNS action in place of an S3 one. */
  readonly content?: string;
}

/** An SNS action sends UTF-8 or Base64, and doesn't say which. Every mail has a colon, and Base64 has none. */
export const decoded = (content: string): Buffer => Buffer.from(content, content.includes(':') ? 'utf8' : 'base64');

const valuesOf = ({ headers }: Email, name: string): string[] =>
  headers.filter(({ key }) => key === name).map(({ value }) => value.trim());

/** RFC 3834's header, and what mailing lists, Exchange and bounces send in its place. */
const AUTOMATIC: Readonly<Record<string, RegExp>> = {
  'auto-submitted': /^(?!no\b)/i,
  precedence: /^(?:bulk|junk|list|auto_reply)/i,
  'x-autoreply': /./,
  'x-autorespond': /./,
  'x-auto-response-suppress': /\b(?:all|oof|autoreply)\b/i,
  'x-failed-recipients': /./,
  'list-id': /./,
  'return-path': /^<>$/,
  'content-type': /^multipart\/report/i,
};

/** Says why SES's own verdicts rule a mail out, before it is fetched. */
export function whyUntrusted({ mail, receipt }: Notification): string | undefined {
  if (receipt.dmarcVerdict?.status !== 'PASS') return 'it did not pass DMARC';
  if ([receipt.spamVerdict, receipt.virusVerdict].some((verdict) => verdict?.status === 'FAIL')) return 'it is spam';
  return /^(?:<>)?$|^mailer-daemon@/i.test(mail.source) ? 'it is a bounce' : undefined;
}

const recipientsOf = ({ to = [], cc = [] }: Email): string[] => [...to, ...cc].flatMap(({ address }) => address ?? []);

/** Says why a mail must get no answer, going by its headers. */
export function whyUnanswered(email: Email, ownAddress: string): string | undefined {
  const [from = '', ...others] = valuesOf(email, 'from');
  const addresses = new Set(from.toLowerCase().match(/[^\s<>",;:]+@[^\s<>",;:]+/g));
  // With two senders, DMARC may have passed for the other one.
  if (others.length > 0 || addresses.size !== 1 || !addresses.has(email.from?.address?.toLowerCase() ?? ''))
    return 'it has no single sender';
  if (Object.entries(AUTOMATIC).some(([name, sign]) => valuesOf(email, name).some((value) => sign.test(value))))
    return 'a program sent it';
  // Whoever got a signed mail from a customer could pass it on to us, and it would still pass DMARC.
  return recipientsOf(email).some((to) => labelIn(to, ownAddress)) ? undefined : 'it was written to someone else';
}

/** SES takes a header of up to 996 characters, all of them printable ASCII. */
const idsIn = (header = ''): string[] => header.match(/<[!-;=?-~]{1,200}>/g) ?? [];

const short = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** A customer's mail as a request. */
export function requestOf(email: Email, customerId: string, ownAddress: string, receiptId: string): ChannelRequest {
  const { from, subject = '', html, text = '' } = email;
  const [id] = idsIn(email.messageId);
  const earlier = idsIn(email.references ?? email.inReplyTo);
  const labels = recipientsOf(email).flatMap((to) => labelIn(to, ownAddress) ?? []);
  const { ticketId, token } = labels.find((label) => label.token) ?? labels.find((label) => label.ticketId) ?? {};
  const references = [...earlier, ...(id ? [id] : [])];
  const thread: Thread = {
    customerId,
    to: from?.address?.toLowerCase() ?? '',
    subject: [...subject.replace(/[\s\p{Cc}]+/gu, ' ').trim()].slice(0, 200).join(''),
    references: [...new Set([...references.slice(0, 1), ...references.slice(-3)])],
  };
  return {
    // Its own id, since a mail that is sent again gets a new one from SES.
    key: id ?? receiptId,
    subject: customerId,
    name: from?.name.slice(0, 200),
    ticketId: ticketId ?? short(references[0] ?? receiptId),
    // A mail without the token answers no question.
    inReplyTo: token ?? 'none',
    // A reply's subject is that of the first mail, whose request may have run.
    title: ticketId || earlier.length > 0 ? undefined : subject,
    // Mail programs mark a quotation more surely in HTML.
    text: html ?? text,
    html: html !== undefined,
    dropQuotedThread: true,
    echo: { ...thread },
  };
}
