import { digest } from '../core/digest.ts';
import { currentOutcome, START_WITHIN_MS } from '../core/lifecycle.ts';
import { type CatalogLocales, type Localized, localize, type Preference } from '../core/locales.ts';
import type { Outcome } from '../core/outcome.ts';
import { CHANNELS, type Request, refusalOfText } from '../core/request.ts';
import type { Executions } from '../store/executions.ts';
import { keyOf } from '../store/layout.ts';
import type { Ledger } from '../store/ledger.ts';
import { personalKeys } from '../store/personal.ts';
import { firstVisit } from '../store/schedule.ts';
import type { Basics } from '../store/services.ts';

/** With the longest text, this still fits one ledger entry. */
export const MAX_FACTS_BYTES = 100_000;

export const API_SOURCE = 'api';

/** Code points that are no characters. SQS and Bedrock refuse them, so a handler could not pass such text on. */
export const NOT_CHARACTERS = /[\ufffe\uffff\p{Surrogate}]/gu;

export interface IntakeSettings {
  readonly catalog: Outcome['catalog'];
  /** Names the API or queue, so that two of them can't collide on a key. */
  readonly source: string;
  readonly shadow: boolean;
  /** For each caller. Absent for no limit. */
  readonly requestsPerMinute?: number;
  readonly locales?: CatalogLocales;
}

export type Submission = Omit<Request, 'receivedAt' | 'refusal' | keyof Localized> & {
  /** The sender's locale and zone, from wherever they are named. The first that can be used counts. */
  readonly preferences?: readonly Preference[];
  /** A second submission from this caller with this key is the same request. */
  readonly key: string;
};

export interface Receipt {
  readonly requestId: string;
  /** `conflict`: the key was used for something else. `limited`: nothing was stored, so it can be sent again. */
  readonly as: 'new' | 'duplicate' | 'conflict' | 'limited';
  /** How a new request stands, which saves reading it back. */
  readonly outcome?: Outcome;
}

export interface IntakeServices extends Basics {
  readonly executions: Executions;
  readonly intake: IntakeSettings;
}

/** The one way in: store the request, then start the execution named after it. Repeating it is always safe. */
export async function accept(
  { ledger, executions, intake }: IntakeServices,
  { key, preferences, ...submission }: Submission,
): Promise<Receipt> {
  const { catalog, source, shadow, requestsPerMinute } = intake;
  const { text, caller, channel, facts, followUp } = submission;
  const who = { source, issuer: caller.issuer, subject: caller.subject };
  const requestId = digest({ catalog: catalog.name, ...who, key, followsUp: followUp?.of }).slice(0, 32);

  const overLimit = requestsPerMinute && !(await admit(ledger, digest(who), requestId, requestsPerMinute));
  // Where nobody would try again, the refusal is recorded and delivered.
  if (overLimit && CHANNELS[channel].senderRetries && !(await ledger.read({ requestId }, ['request'])).request) {
    return { requestId, as: 'limited' };
  }

  const unfit = Buffer.byteLength(JSON.stringify(facts)) > MAX_FACTS_BYTES ? 'too_large' : refusalOfText(text);
  const fingerprint = digest({ text, supplied: followUp?.supplied });
  const request: Request = {
    ...submission,
    ...localize(intake.locales ?? {}, preferences),
    text: text.replace(NOT_CHARACTERS, '\ufffd'),
    ...(unfit === 'too_large' && { text: '', facts: {} }),
    refusal: unfit ?? (overLimit ? 'rate_limited' : undefined),
    receivedAt: new Date(ledger.now()).toISOString(),
  };
  const record = { catalog, channel, roles: caller.roles, shadow, followsUp: followUp?.of };
  const indexed = { ...firstVisit(requestId, ledger.now()), ...personalKeys(request) };
  const content = { ...request, fingerprint };
  const { won, entry } = await ledger.append({ requestId }, 'request', { record, content }, indexed);
  if (entry.content && entry.content.fingerprint !== fingerprint) return { requestId, as: 'conflict' };

  // A repeat starts it too, since the first may have crashed just here. An old name could start a second run.
  if (ledger.now() - Date.parse(entry.at) < START_WITHIN_MS) await executions.start(requestId);
  if (!won) return { requestId, as: 'duplicate' };
  return { requestId, as: 'new', outcome: currentOutcome(requestId, { request: entry }) };
}

export const secondsUntilNextMinute = (now: number): number => 60 - (Math.floor(now / 1000) % 60);

/** Counts a request against its caller's minute. The count is a set of ids, so a repeat costs the caller nothing. */
function admit(ledger: Ledger, callerKey: string, requestId: string, limit: number): Promise<boolean> {
  const minute = Math.floor(ledger.now() / 60_000);
  return ledger.addToSet(keyOf('rate', `${callerKey}#${minute}`), requestId.slice(0, 16), limit, (minute + 2) * 60);
}
