import type { Preference } from '../../core/locales.ts';
import type { Scalar } from '../../core/manifest.ts';
import { own } from '../../core/manifest.ts';
import { NOT_CHARACTERS } from '../intake.ts';
import { type Cleaning, cleanText } from './text.ts';

/** Where a team's own ticket format keeps each value. A field is a path with dots, such as `event.comment.body`. */
export interface TicketFields {
  readonly text: string;
  readonly requester: string;
  readonly ticketId: string;
  /** Differs for each comment on a ticket. Duplicates are told by it. */
  readonly messageId: string;
  /** Optional in a ticket. One that the catalog can't use gives way to the catalog's own. */
  readonly locale?: string;
  readonly timeZone?: string;
}

export interface TicketFormat extends Cleaning {
  /** @default - top-level fields named text, requester, ticketId, messageId, locale and timeZone */
  readonly fields?: Partial<TicketFields>;
  /**
   * Takes a message only if each of these fields has one of its values.
   * @default - every message
   */
  readonly only?: Readonly<Record<string, readonly Scalar[]>>;
  /**
   * Drops a message if any of these fields has one of its values. Use it for staff comments and your own replies.
   * @default - none is dropped
   */
  readonly ignore?: Readonly<Record<string, readonly Scalar[]>>;
}

/** One queue's settings, as its function gets them. */
export interface QueueSource extends TicketFormat {
  readonly role: string;
  readonly verifiedRequesters: boolean;
  readonly deadLetterQueue: string;
}

const MAX_ID_LENGTH = 256;

export type Ticket = Omit<TicketFields, keyof Preference> & Preference;

/** No redelivery will help. The message names the cause, and nothing from the ticket. */
export class UnreadableTicket extends Error {
  override readonly name: string = 'UnreadableTicket';
}

type Json = Readonly<Record<string, unknown>>;

function parse(text: string): Json {
  try {
    // Trimming drops the byte order mark of a file that was sent as it was saved.
    const value = JSON.parse(text.trim());
    if (typeof value === 'object' && value !== null) return value;
  } catch {
    // The parser's own message would quote the ticket.
  }
  throw new UnreadableTicket('The message is not a JSON object. Send the ticket as one.');
}

/** Takes the ticket out of an SNS notification, an EventBridge event, or the second inside the first. */
function unwrap(body: string): Json {
  const outer = parse(body);
  const inner =
    outer.Type === 'Notification' && outer.TopicArn && typeof outer.Message === 'string' ? parse(outer.Message) : outer;
  return inner['detail-type'] && inner.source && inner.detail ? (inner.detail as Json) : inner;
}

function fieldAt(ticket: Json, path: string): unknown {
  return path
    .split('.')
    .reduce<unknown>(
      (value, key) => (typeof value === 'object' && value ? own(value as Json, key) : undefined),
      ticket,
    );
}

/** Reads one queue message. It gives nothing for a message that the format's filter drops. */
export function readTicket(body: string, format: TicketFormat): Ticket | undefined {
  const ticket = unwrap(body);
  // Webhook templates often turn true into "true", and 7 into "7".
  const holds = ([path, values]: [string, readonly Scalar[]]): boolean => {
    const value = fieldAt(ticket, path);
    return typeof value !== 'object' && values.map(String).includes(String(value));
  };
  if (!Object.entries(format.only ?? {}).every(holds) || Object.entries(format.ignore ?? {}).some(holds))
    return undefined;

  const read = (name: keyof TicketFields, fits: (value: unknown) => boolean, wanted: string): string => {
    const path = format.fields?.[name] ?? name;
    const value = fieldAt(ticket, path);
    if (fits(value)) return String(value ?? '');
    const found = value === undefined ? 'is missing' : `is not ${wanted}`;
    throw new UnreadableTicket(`The field "${path}" ${found}. Send it, or name the right field in fields.${name}.`);
  };
  // JSON rounds a larger number, which could make two messages look like one.
  const isId = (value: unknown): boolean =>
    typeof value === 'string'
      ? value.trim() !== '' && value.length <= MAX_ID_LENGTH && !value.match(NOT_CHARACTERS)
      : Number.isSafeInteger(value);
  const id = (name: keyof TicketFields): string =>
    read(name, isId, `text of 1 to ${MAX_ID_LENGTH} characters or an integer below 2^53`);

  const text = read('text', (value) => typeof value === 'string' || value === null, 'text');
  return {
    text: cleanText(text, format),
    requester: id('requester'),
    ticketId: id('ticketId'),
    messageId: id('messageId'),
    locale: fieldAt(ticket, format.fields?.locale ?? 'locale'),
    timeZone: fieldAt(ticket, format.fields?.timeZone ?? 'timeZone'),
  };
}
