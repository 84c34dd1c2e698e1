import type { VNode } from 'preact';
import { visible } from '../../core/visible.ts';
import type { RequestSummary } from '../../local/playground/views.ts';
import { ERASED, StatusBadge } from '../shared/parts.tsx';

interface Props {
  readonly requests: readonly RequestSummary[];
  readonly shownId?: string;
  readonly onPick: (requestId: string) => void;
}

export function Recent({ requests, shownId, onPick }: Props): VNode {
  return (
    <section class="card stack" aria-labelledby="recent">
      <h2 id="recent">Recent requests</h2>
      {requests.length === 0 && <p class="quiet">None yet. Those sent to the API or a queue show here too.</p>}
      <ul class="recent">
        {requests.map(({ requestId, text = ERASED, status }) => (
          <li key={requestId}>
            <button type="button" aria-current={requestId === shownId} onClick={() => onPick(requestId)}>
              <bdi>{visible(text)}</bdi> <StatusBadge status={status} />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
