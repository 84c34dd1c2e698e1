import { contentOf, type RequestEntries, type Ruling, rulingOf } from '../core/entries.ts';
import type { Refusal } from '../core/outcome.ts';
import type { Caller, Values } from '../core/request.ts';
import type { Submission } from './intake.ts';

/** The follow-up that gives these values to a request which needs input. Its key is that request's id, so there is only one. */
export function followUpTo(
  of: string,
  entries: RequestEntries<'request' | Ruling>,
  caller: Caller,
  values: Values,
): Submission {
  const request = contentOf(entries.request);
  const { action = '', params: kept = {} } = contentOf<'decision'>(entries.decision);
  const { fields = [], words, chosen } = contentOf<Ruling>(rulingOf(entries)) as Refusal;
  // Check asks only for picks, and Validate never does.
  const isOfPicks = fields.some(({ options }) => options);
  const followUp = { of, action, kept, supplied: isOfPicks ? {} : values, words };
  const answers = isOfPicks ? { kept: chosen ?? {}, supplied: values } : undefined;
  // The channel stays, for the policy's sake.
  const { text, facts, ticketId, channel } = request;
  return { key: of, text, facts, ticketId, channel, caller, followUp, answers, preferences: [request] };
}
