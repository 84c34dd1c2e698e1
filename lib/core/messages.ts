import { type Reason, type Status, statusOf } from './outcome.ts';
import { MAX_TEXT_LENGTH } from './request.ts';

const BY_STATUS: Record<Status, string> = {
  pending: 'We are working on your request.',
  awaiting_approval: 'Your request is waiting for approval.',
  completed: 'Your request is done.',
  needs_input: 'We need more to go on.',
  no_action: "We can't help with that here.",
  rejected: "We can't carry out that request.",
  failed: 'Something went wrong, and nothing was changed. Please try again.',
  outcome_unknown: "We can't tell whether your request was carried out. Please don't repeat it until we have checked.",
  shadowed: 'Nothing was done, because this system is on trial.',
};

const BY_REASON: Partial<Record<Reason, string>> = {
  several_requests: 'Please ask for one thing at a time.',
  several_actions: 'Please ask for one thing at a time.',
  unclear: 'We are not sure what you need. Please put it another way.',
  blank_request: 'Your request is empty. Please say what you need.',
  too_large: `Your request is too long. Please keep it to ${MAX_TEXT_LENGTH.toLocaleString('en')} characters.`,
  rate_limited: 'You have sent too many requests. Please try again in a minute.',
  approval_denied: 'Your request was not approved.',
  approval_expired: 'Your request was not approved in time.',
};

const inWords = (name: string): string => name.replace(/_|(?<=[a-z0-9])(?=[A-Z])/g, ' ').toLowerCase();

/** The message for a request that has no reply from an action. */
export function messageFor(reason: Reason, missing: readonly string[] = []): string {
  if (missing.length > 0) return `Please give the ${new Intl.ListFormat('en-GB').format(missing.map(inWords))}.`;
  return BY_REASON[reason] ?? BY_STATUS[statusOf(reason)];
}
