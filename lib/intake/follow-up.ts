import { contentOf, type Filled, type RequestEntries, type Ruling, rulingOf } from '../core/entries.ts';
import type { Refusal } from '../core/outcome.ts';
import type { Caller, Values } from '../core/request.ts';
import type { Submission } from './intake.ts';

type Link = Pick<Submission, 'source' | 'channel' | 'ticketId' | 'echo' | 'thread' | 'preferences'>;

/**
 * What a request takes from the one that it comes of, whichever way it came in, so that its questions and its outcome
 * go to the same thread. The channel stays for the policy's sake too.
 */
export function linkTo(parent: Filled<'request'> | undefined): Link {
  const request = contentOf(parent);
  const { channel, ticketId, echo, thread, caller } = request;
  // Release 1 stored no source, but a queue or a webhook is its callers' issuer.
  const source = parent?.record.source ?? (caller.issuer.startsWith(`${channel}:`) ? caller.issuer : undefined);
  return { source, channel, ticketId, echo, thread, preferences: [request] };
}

/** The follow-up that gives these values to a request which needs input. Its key is that request's id, so there is only one. */
export function followUpTo(
  of: string,
  entries: RequestEntries<'request' | Ruling>,
  caller: Caller,
  values: Values,
): Submission {
  const { text, facts } = contentOf(entries.request);
  const { action = '', params: kept = {} } = contentOf<'decision'>(entries.decision);
  const { fields = [], words, chosen } = contentOf<Ruling>(rulingOf(entries)) as Refusal;
  // Check asks only for picks, and Validate never does.
  const isOfPicks = fields.some(({ options }) => options);
  const followUp = { of, action, kept, supplied: isOfPicks ? {} : values, words };
  const answers = isOfPicks ? { kept: chosen ?? {}, supplied: values } : undefined;
  return { ...linkTo(entries.request), key: of, text, facts, caller, followUp, answers };
}
