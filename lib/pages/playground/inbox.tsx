import type { VNode } from 'preact';
import { type Manifest, needsOf } from '../../core/manifest.ts';
import type { TokenClaims } from '../../local/tokens.ts';
import { usePolled, useTask } from '../shared/hooks.ts';
import { Clipped, Failure, ValueList } from '../shared/parts.tsx';
import type { CallerDraft } from './caller.ts';
import { type Approval, answerApproval, readApprovals } from './server.ts';

interface Waiting {
  readonly approval: Approval;
  readonly approver: TokenClaims;
}

/** Each approval once, with the first of these callers who may give it. */
async function readInboxes(approvers: readonly TokenClaims[]): Promise<{ waiting: Waiting[]; hasMore: boolean }> {
  const byId = new Map<string, Waiting>();
  let hasMore = false;
  for (const approver of approvers) {
    const { approvals, next } = await readApprovals(approver);
    for (const approval of approvals.filter(({ requestId }) => !byId.has(requestId))) {
      byId.set(approval.requestId, { approval, approver });
    }
    hasMore ||= next !== undefined;
  }
  return { waiting: [...byId.values()], hasMore };
}

interface Props {
  readonly manifest: Manifest;
  readonly caller: CallerDraft;
  readonly turn: number;
  readonly onAnswered: (requestId: string) => void;
}

export function Inbox({ manifest, caller, turn, onAnswered }: Props): VNode | null {
  const needed = Object.values(manifest.actions).flatMap(({ approval }) =>
    (approval ? needsOf(approval) : []).flatMap(({ by }) => by),
  );
  // Nobody may approve their own request, so a stand-in with every approving role saves switching callers.
  const standIn = { subject: 'playground-approver', roles: manifest.roles.filter((role) => needed.includes(role)) };
  const picked = { subject: caller.subject.trim(), roles: [caller.role] };
  const approvers = needed.length > 0 ? [picked, standIn].filter(({ subject }) => subject) : [];
  const { value } = usePolled(JSON.stringify([approvers, turn]), () => readInboxes(approvers));
  const task = useTask();
  if (needed.length === 0) return null;

  const answer = ({ approval, approver }: Waiting, approve: boolean): Promise<void> =>
    task.start(async () => {
      await answerApproval(approver, approval, approve);
      onAnswered(approval.requestId);
    });

  return (
    <section class="card stack" aria-labelledby="approvals">
      <h2 id="approvals">Approvals</h2>
      {value?.waiting.length === 0 && <p class="quiet">Nothing is waiting.</p>}
      <Failure error={task.error} />
      {value?.waiting.map((waiting) => (
        <ApprovalCard key={waiting.approval.requestId} {...waiting} onAnswer={(approve) => answer(waiting, approve)} />
      ))}
      {value?.hasMore && <p class="quiet">More will show as you answer these.</p>}
    </section>
  );
}

function ApprovalCard({ approval, approver, onAnswer }: Waiting & { onAnswer(approve: boolean): void }): VNode {
  const { action, requester, text, params, expiresAt } = approval;
  const expiry = new Date(expiresAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <article class="approval stack" data-tone="waiting">
      <h3>
        <code>{action}</code> for <bdi>{requester.subject}</bdi>
      </h3>
      {!requester.verified && (
        <p>
          <strong>This name is unverified.</strong> Anyone could have given it, an approver included.
        </p>
      )}
      <Clipped text={text} />
      <ValueList values={params} />
      <div class="row">
        <button type="button" class="primary" onClick={() => onAnswer(true)}>
          Approve
        </button>
        <button type="button" onClick={() => onAnswer(false)}>
          Deny
        </button>
      </div>
      <small>
        You answer as <bdi>{approver.subject}</bdi> ({approver.roles.join(', ')}). Expires {expiry}.
      </small>
    </article>
  );
}
