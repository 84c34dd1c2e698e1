import type { Decision, Outcome, Permit, Reason, Refusal, Status } from './outcome.ts';
import type { Circumstances } from './release.ts';
import type { Caller, Proposal, Request } from './request.ts';

/** The parts of a decision that hold nothing personal. */
export type Verdict = { readonly insteadOf?: Pick<Refusal, 'reason' | 'action' | 'rules'> } & (
  | Pick<Permit, 'allowed' | 'reason' | 'action' | 'effect' | 'approval'>
  | Pick<Refusal, 'allowed' | 'reason' | 'action' | 'check' | 'rules'>
);

export type DecisionRecord = Verdict & {
  readonly release: string;
  /** The digests of the entries that were judged. There is no proposal if Decode failed. */
  readonly basis: { readonly request: string; readonly proposal?: string };
  /** Both are absent if the release's signature was bad. */
  readonly version?: string;
  readonly circumstances?: Circumstances;
};

export function verdictOf(decision: Decision): Verdict {
  const { insteadOf: first } = decision;
  const insteadOf = first && { reason: first.reason, action: first.action, rules: first.rules };
  if (decision.allowed) {
    const { allowed, reason, action, effect, approval } = decision;
    return { allowed, reason, action, effect, approval, insteadOf };
  }
  const { allowed, reason, action, check, rules } = decision;
  return { allowed, reason, action, check, rules, insteadOf };
}

/**
 * A request's row of slots, each written once. A `record` is kept for good. `content` is whatever may be personal, and
 * can expire or be erased.
 */
export interface Slots {
  request: {
    record: {
      catalog: Outcome['catalog'];
      channel: Request['channel'];
      roles: readonly string[];
      shadow: boolean;
      followsUp?: string;
    };
    /** The fingerprint tells a repeat from another request under the same key. */
    content: Request & { fingerprint: string };
  };
  proposal: {
    record: { kind: Proposal['kind']; model?: string; usage?: object; latencyMs?: number };
    content: Proposal;
  };
  decision: {
    record: DecisionRecord;
    content: Decision;
  };
  hold: { record: { action: string; by: string; expiresAt: string; digest: string }; content: null };
  approval: {
    record: {
      approved: boolean;
      digest: string;
      /** Absent when the requester confirmed. */
      approver?: Pick<Caller, 'issuer' | 'subject' | 'roles'>;
    };
    content: { note: string } | null;
  };
  claim: { record: { release: string }; content: null };
  /** A handler that failed before any effect leaves no content. */
  result: { record: { succeeded: boolean }; content: { result?: unknown; message?: string } | null };
  outcome: { record: { status: Status; reason: Reason; action?: string }; content: Outcome };
  delivered: { record: { sent: boolean }; content: null };
  resolution: { record: { happened: boolean; by: string }; content: { note?: string } };
  erasure: { record: { cause: 'erased' | 'expired' }; content: null };
}

export type Slot = keyof Slots;

/** In the order that a request fills them. */
export const SLOTS = [
  ...(['request', 'proposal', 'decision', 'hold', 'approval', 'claim', 'result'] as const),
  ...(['outcome', 'delivered', 'resolution', 'erasure'] as const),
] satisfies Slot[];

/** The slots in which a request can be closed early. */
export type VoidableSlot = 'decision' | 'approval' | 'claim';

interface Stamp {
  /** ISO 8601. */
  readonly at: string;
  /** Of the content with a salt, so it gives nothing away once the content is gone. */
  readonly digest: string;
}

export interface Filled<S extends Slot> extends Stamp {
  readonly void?: undefined;
  readonly record: Slots[S]['record'];
  /** Absent once it has expired or been erased. */
  readonly content?: Slots[S]['content'];
}

/** Takes a slot so that nothing else can, and says why the request ended there. */
export interface Voided extends Stamp {
  readonly void: Reason;
  readonly record?: undefined;
  readonly content?: undefined;
}

export type Entry<S extends Slot> = S extends VoidableSlot ? Filled<S> | Voided : Filled<S>;

/** The entries of one request that were asked for and exist. */
export type RequestEntries<S extends Slot = Slot> = { readonly [Name in S]?: Entry<Name> };

export function contentOf<S extends Slot>(entry: Filled<S> | Voided | undefined): Slots[S]['content'] {
  if (entry?.content === undefined) throw new Error('A ledger entry that this step needs is missing or erased.');
  return entry.content;
}

/** What a request was allowed to do, if anything. */
export function permitOf({ decision }: RequestEntries<'decision'>): (DecisionRecord & { allowed: true }) | undefined {
  return decision?.record?.allowed ? decision.record : undefined;
}
