import { approvalDigest, isConfirmation, seatsOf } from '../../core/approvals.ts';
import { permitOf } from '../../core/entries.ts';
import { type Manifest, own } from '../../core/manifest.ts';
import { fail, firstFailure, type Observation } from '../report.ts';
import type { LedgerRow } from '../rows.ts';
import { CLOCK_SKEW_MS } from './entries.ts';

/** An action that ran was decided on, and approved by someone who might, where the signed catalog asks for that. */
export function checkEffect({ entries, strays }: LedgerRow, manifest: Manifest | undefined): Observation[] {
  const { request, decision, hold, approval, claim, result } = entries;
  const unasked = strays.map((key) => fail(`${key} has no decision behind it`));
  const decided = decision?.record;
  // The signed catalog says whether an approval is needed. The decision could say anything.
  const permit = permitOf(entries);
  const rule = permit && manifest ? own(manifest.actions, permit.action)?.approval : permit?.approval;
  const findings = [...unasked];

  if (approval?.record) {
    const { approver, digest } = approval.record;
    const expiresAt = Date.parse(decision?.at ?? '') + (rule?.expiresInSeconds ?? 0) * 1000;
    const by = seatsOf(rule).at(-1) ?? [];
    const byRole = !isConfirmation(by);
    const answer = firstFailure(
      [
        [!rule || !hold, 'it has an approval that nobody was asked for'],
        [digest !== approvalDigest(entries), 'its approval is of another request or decision'],
        [
          byRole && !by.some((role) => approver?.roles.includes(role)),
          `its approver lacks the role ${by.join(' or ')}`,
        ],
        [byRole && approver?.subject === request?.content?.caller.subject, 'its requester approved it'],
        [Date.parse(approval.at) > expiresAt + CLOCK_SKEW_MS, 'it was approved after its time ran out'],
      ],
      'answers to approvals',
    );
    findings.push(answer);
  }
  if (claim?.record || result) {
    const effect = firstFailure(
      [
        [!decided?.allowed, 'an action ran that was not allowed'],
        [!claim?.record, 'it has a result and no claim'],
        [claim?.record?.release !== decided?.release, "its claim names another release than its decision's"],
        [rule && !approval?.record?.approved, `${decided?.action} ran with no approval`],
      ],
      'actions run',
    );
    findings.push(effect);
  }
  return findings;
}
