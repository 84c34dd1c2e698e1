import { hasExpired, isApproved } from './approvals.ts';
import { digest } from './digest.ts';
import type { Filled, RequestEntries, VoidableSlot } from './entries.ts';
import { isPermitted, own, REQUESTER } from './manifest.ts';
import { messageFor } from './messages.ts';
import type { Reason } from './outcome.ts';
import { type Outcome, statusOf } from './outcome.ts';
import { questionFor } from './questions.ts';
import { type Bindings, circumstancesOf, type Mode, type TrustedRelease, whyWithdrawn } from './release.ts';

/** A request that could not be started for this long is closed, since nobody expects it to run any more. */
export const START_WITHIN_MS = 24 * 3_600_000;

/** How long after its decision, or its approval, an action may still start. */
const MAX_DECISION_AGE_MS = 15 * 60_000;

/** What an action's function knows about itself. */
export interface Deployed {
  readonly action: string;
  /** The digest of the action's part of the manifest that its code was built from. */
  readonly contract: string;
  readonly bindings: Bindings;
  readonly mode: Mode;
}

/** Says why an allowed action may not start after all. A redrive skips Validate, and an approval can outlive a deploy. */
export function refusalBeforeEffect(
  entries: RequestEntries<'request' | 'approval'> & { readonly decision: Filled<'decision'> },
  trusted: TrustedRelease | undefined,
  deployed: Deployed,
  now: number,
): Reason | undefined {
  if (!trusted) return 'bad_signature';
  const withdrawn = whyWithdrawn(circumstancesOf(trusted, deployed.mode, now), deployed.action);
  if (withdrawn) return withdrawn;

  const signed = own(trusted.manifest.actions, deployed.action);
  const signedBindings = own(trusted.release.actions, deployed.action)?.bindings ?? {};
  if (!signed || digest(signed) !== deployed.contract || digest(signedBindings) !== digest(deployed.bindings)) {
    return 'registry_mismatch';
  }
  const { request, decision, approval } = entries;
  if (decision.record.basis.request !== request?.digest || !isPermitted(signed, request.content?.caller.roles ?? [])) {
    return 'not_permitted';
  }
  if (signed.approval && !isApproved(entries, signed.approval)) return 'approval_denied';

  const since = signed.approval ? approval?.at : decision.at;
  if (!(now - Date.parse(since ?? '') <= MAX_DECISION_AGE_MS)) return 'decision_stale';
  return deployed.mode === 'live' ? undefined : 'shadow_mode';
}

export interface Ending {
  readonly reason: Reason;
  /** The next step could still fill this slot, so the reason holds only once a void entry has taken it. */
  readonly mustVoid?: VoidableSlot;
}

/** How a request ends if it is closed now. `cause` is why its run stopped short, if it did. */
export function endingOf(entries: RequestEntries, now: number, cause?: Reason): Ending {
  const { decision, approval, claim, result } = entries;
  if (!decision) return { reason: cause ?? 'dependency_error', mustVoid: 'decision' };
  if (decision.void) return { reason: decision.void };
  const decided = decision.record;
  if (!decided.allowed) return { reason: decided.reason };

  if (decided.approval) {
    // With no cause, the run went on past its wait with no approval: someone used the bare task token.
    const unanswered = hasExpired(entries, now) ? 'approval_expired' : (cause ?? 'approval_denied');
    if (!approval) return { reason: unanswered, mustVoid: 'approval' };
    if (approval.void) return { reason: approval.void };
    if (!approval.record.approved) return { reason: 'approval_denied' };
  }

  if (!claim) return { reason: cause ?? 'dependency_error', mustVoid: 'claim' };
  if (claim.void) return { reason: claim.void };
  if (result) return { reason: result.record.succeeded ? decided.reason : 'action_error' };
  if (decided.effect !== 'read') return { reason: 'interrupted' };
  return { reason: cause === 'timed_out' || cause === 'stopped' ? cause : 'action_error' };
}

/** The slots that `currentOutcome` needs. */
export const STATUS_SLOTS = ['request', 'decision', 'hold', 'approval', 'outcome', 'resolution'] as const;

type Known = RequestEntries<'decision' | 'result'> & { readonly request: Filled<'request'> };

/** The outcome of a request that ended, or stands, for this reason. */
export function buildOutcome(requestId: string, reason: Reason, { request, decision, result }: Known): Outcome {
  const { catalog, followsUp } = request.record;
  const verdict = decision?.content;
  const fields = verdict && !verdict.allowed ? verdict.fields : undefined;
  const wanted = fields?.filter(({ optional }) => !optional);
  const action = decision?.record?.action;
  const isConfirmation = verdict?.allowed && verdict.approval?.by === REQUESTER;
  const ours = wanted
    ? questionFor(wanted, action ?? '', request.content)
    : messageFor(reason, request.content, isConfirmation);
  return {
    requestId,
    status: statusOf(reason),
    reason,
    action,
    params: verdict?.params,
    result: result?.content?.result,
    missing: wanted?.map(({ name }) => name),
    fields,
    message: result?.content?.message ?? ours,
    catalog: { name: catalog.name, version: decision?.record?.version ?? catalog.version },
    ticketId: request.content?.ticketId,
    followsUp,
  };
}

/** How a request stands now, or nothing if there is no such request. */
export function currentOutcome(
  requestId: string,
  entries: RequestEntries<(typeof STATUS_SLOTS)[number]>,
): Outcome | undefined {
  const { request, decision, hold, approval, outcome, resolution } = entries;
  if (!request) return undefined;
  if (!outcome)
    return buildOutcome(requestId, hold && !approval ? 'approval_required' : 'in_progress', { request, decision });
  const final = outcome.content ?? buildOutcome(requestId, outcome.record.reason, { request, decision });
  return resolution ? { ...final, resolution: resolution.record.happened ? 'happened' : 'did_not_happen' } : final;
}
