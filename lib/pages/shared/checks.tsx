import type { VNode } from 'preact';
import type { Entry } from '../../core/entries.ts';
import { CHECKS, type Check, type Decision, statusOf } from '../../core/outcome.ts';
import { ERASED, TONES } from './parts.tsx';

const MEANINGS: Record<Check, string> = {
  signature: 'The catalog’s signature is good',
  request: 'Intake accepted the text',
  release: 'The release is in force',
  proposal: 'The model chose one action',
  action: 'The catalog lists that action',
  role: 'This caller may ask for it',
  revocation: 'The action is not revoked',
  schema: 'Each value fits its schema',
  paths: 'No path leaves its base',
  origins: 'Each value has its origin',
  lookup: 'The lookup found what the action needs',
  picks: 'Each pick is one of the caller’s options',
  policy: 'No policy rule forbids it',
  limits: 'No limit is reached',
  mode: 'Shadow mode is off',
};

export function Checks({ decision: entry }: { readonly decision?: Entry<'decision'> }): VNode {
  const decision = entry?.content;
  const absence = entry?.void ? `None was made: ${entry.void}.` : entry ? ERASED : 'None so far.';
  return (
    <section class="stack" aria-labelledby="checks">
      <h3 id="checks">
        Checks <small>plain code, in this order</small>
      </h3>
      {decision ? <CheckList decision={decision.insteadOf ?? decision} /> : <p class="quiet">{absence}</p>}
      {decision?.insteadOf && (
        <p>
          So the fallback <code>{decision.action}</code> was checked in its place, and{' '}
          {decision.allowed ? 'passed' : `stopped at ${decision.check}: ${decision.reason}`}.
        </p>
      )}
    </section>
  );
}

/** A refusal names the first check that failed, so those before it passed and those after it were never made. */
function CheckList({ decision }: { readonly decision: Decision }): VNode {
  const refusal = decision.allowed ? undefined : decision;
  const stoppedAt = refusal ? CHECKS.indexOf(refusal.check) : CHECKS.length;
  const missing = refusal?.fields?.map(({ name }) => name);
  const particulars = [refusal?.detail, refusal?.rules?.join(', '), missing?.join(', ')];
  return (
    <ol class="checks">
      {CHECKS.map((check, index) => {
        const state = index < stoppedAt ? 'passed' : index === stoppedAt ? 'failed' : 'not reached';
        return (
          <li
            key={check}
            data-state={state}
            data-tone={state === 'failed' ? TONES[statusOf(decision.reason)] : undefined}
          >
            <span class="mark" role="img" aria-label={state} />
            <code>{check}</code>
            <span>{MEANINGS[check]}</span>
            {state === 'failed' && <strong>{[decision.reason, ...particulars].filter(Boolean).join(': ')}</strong>}
          </li>
        );
      })}
    </ol>
  );
}
