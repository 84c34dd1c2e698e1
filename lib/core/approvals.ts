import { digest } from './digest.ts';
import { type Entry, permitOf, type RequestEntries, type Slots } from './entries.ts';
import { type ApprovalRule, REQUESTER } from './manifest.ts';
import type { Request } from './request.ts';
import { type Caller, isRequester } from './request.ts';

/** What an approval is bound to: this request's text and this decision's action and values. */
export function approvalDigest({ request, decision }: RequestEntries<'request' | 'decision'>): string {
  return digest({ request: request?.digest, decision: decision?.digest, action: decision?.record?.action });
}

/** What an allowed request has to wait for, if anything. */
export function holdFor(entries: RequestEntries<'request' | 'decision'>): Slots['hold']['record'] | undefined {
  const { action, approval } = permitOf(entries) ?? {};
  if (!action || !approval) return undefined;
  const expiresAt = new Date(Date.parse(entries.decision?.at ?? '') + approval.expiresInSeconds * 1000).toISOString();
  return { action, by: approval.by, expiresAt, digest: approvalDigest(entries) };
}

export function hasExpired({ hold }: RequestEntries<'hold'>, now: number): boolean {
  return hold !== undefined && Date.parse(hold.record.expiresAt) <= now;
}

/** Why an answer would not count. */
export type AnswerRefusal =
  'not_waiting' | 'not_requester' | 'own_request' | 'lacks_role' | 'expired' | 'approved' | 'denied' | 'closed';

function whyNotApprover(
  { subject, roles }: Pick<Caller, 'subject' | 'roles'>,
  by: string,
  request?: Request,
): AnswerRefusal | undefined {
  // The issuer is ignored, so that one person can't ask through a queue and approve through the API.
  if (subject === request?.caller.subject) return 'own_request';
  return roles.includes(by) ? undefined : 'lacks_role';
}

/** How the answer that came first ended the wait. */
export function howAnswered(approval: Entry<'approval'>): AnswerRefusal {
  if (approval.void) return approval.void === 'approval_expired' ? 'expired' : 'closed';
  return approval.record.approved ? 'approved' : 'denied';
}

/** Says why this caller can't answer a request now. */
export function whyNotAnswerable(
  entries: RequestEntries<'request' | 'decision' | 'hold' | 'approval'>,
  caller: Caller,
  now: number,
): AnswerRefusal | undefined {
  const [request, by] = [entries.request?.content, entries.hold?.record.by];
  if (!request || !entries.decision?.content?.allowed || !by) return 'not_waiting';
  if (by === REQUESTER && !isRequester(caller, request)) return 'not_requester';
  const notTheirs = by === REQUESTER ? undefined : whyNotApprover(caller, by, request);
  if (notTheirs) return notTheirs;
  if (entries.approval) return howAnswered(entries.approval);
  return hasExpired(entries, now) ? 'expired' : undefined;
}

/** What is stored of an answer. A requester's name is personal content, so it stays out of the record. */
export function answerRecord(
  { by, digest }: Slots['hold']['record'],
  { issuer, subject, roles }: Caller,
  approved: boolean,
): Slots['approval']['record'] {
  return { approved, digest, approver: by === REQUESTER ? undefined : { issuer, subject, roles } };
}

/** Whether the stored answer is a yes to this very decision, from someone whom the rule accepts. */
export function isApproved(
  entries: RequestEntries<'request' | 'decision' | 'approval'>,
  { by }: ApprovalRule,
): boolean {
  const answer = entries.approval?.record;
  if (!answer?.approved || answer.digest !== approvalDigest(entries)) return false;
  if (by === REQUESTER) return true;
  return answer.approver !== undefined && !whyNotApprover(answer.approver, by, entries.request?.content);
}
