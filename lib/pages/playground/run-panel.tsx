import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { visible } from '../../core/visible.ts';
import type { CatalogView } from '../../local/playground/views.ts';
import type { Run } from '../../local/stack.ts';
import { Checks } from '../shared/checks.tsx';
import { Clipped, ERASED, StatusBadge, TONES } from '../shared/parts.tsx';
import { Effect, Proposal } from '../shared/proposal.tsx';
import { Graph } from './graph.tsx';
import { InputForm } from './input-form.tsx';

interface Props {
  readonly catalog: CatalogView;
  readonly run?: Run;
  readonly turn: number;
  readonly onFollowUp: (requestId: string) => void;
}

export function RunPanel({ catalog, run, turn, onFollowUp }: Props): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (turn === 0) return;
    heading.current?.parentElement?.scrollIntoView({ block: 'nearest' });
    // An answered form or approval leaves the page, and would take the keyboard's place with it.
    if (document.activeElement?.closest('.approval, .follow-up')) heading.current?.focus();
  }, [turn]);

  return (
    <section class="card run" aria-labelledby="outcome">
      <div class="stack exchange" aria-live="polite">
        <h2 id="outcome" tabIndex={-1} ref={heading}>
          Outcome
        </h2>
        {run ? <Exchange run={run} /> : <p class="quiet">Send a request to see which way it goes, and why.</p>}
      </div>
      {run?.outcome.fields && <InputForm key={run.outcome.requestId} run={run} onSent={onFollowUp} />}
      <Graph definition={catalog.definition} path={run?.path ?? []} tone={run ? TONES[run.outcome.status] : 'plain'} />
      {run && (
        <div class="columns">
          <div class="stack">
            <Proposal entries={run.entries} />
            <Effect entries={run.entries} />
          </div>
          <Checks decision={run.entries.decision} />
        </div>
      )}
    </section>
  );
}

function Exchange({ run: { outcome, entries } }: { readonly run: Run }): VNode {
  const { record, content } = entries.request ?? {};
  return (
    <>
      <div>
        <Clipped text={content?.text ?? ERASED} />
        <small>
          From <bdi>{visible(content?.caller.subject ?? ERASED)}</bdi> ({record?.roles.join(', ') || 'no role'}
          {content?.caller.verified === false && ', unverified'}) by {record?.channel} ·{' '}
          <code>{outcome.requestId}</code>
        </small>
      </div>
      <div class="reply" data-tone={TONES[outcome.status]}>
        <p class="row">
          <StatusBadge status={outcome.status} />
          <span>
            reason <code>{outcome.reason}</code>
          </span>
          {outcome.action && (
            <span>
              action <code>{outcome.action}</code>
            </span>
          )}
        </p>
        <Clipped text={outcome.message} />
      </div>
    </>
  );
}
