import type { VNode } from 'preact';
import type { RequestSummary } from '../../store/listing.ts';
import type { Filter, RequestPage } from './api.ts';
import { linkTo, type Paging, usePolled } from './hooks.ts';
import { ERASED, Failure, FilterChoice, Name, Pager, StatusBadge, TONES, When } from './parts.tsx';

interface Props {
  readonly title: string;
  readonly read: (filter: Filter) => Promise<RequestPage>;
  readonly actions: readonly string[];
  readonly paging: Paging;
  /** The list is read again at once when this changes. */
  readonly turn?: unknown;
  readonly pauseMs: number;
  readonly shownId?: string;
}

export function RequestList({ title, read, actions, paging, turn, pauseMs, shownId }: Props): VNode {
  const { since: day, ...filter } = paging.query;
  // A day starts at the reader's midnight.
  const query = { ...filter, since: day && new Date(`${day}T00:00`).toJSON() };
  const { value, error } = usePolled(
    JSON.stringify([query, turn]),
    () => read(query),
    () => pauseMs,
  );
  const isFiltered = Object.values(query).some(Boolean);
  return (
    <section class="card stack" aria-labelledby="requests">
      <h2 id="requests" tabIndex={-1}>
        {title}
      </h2>
      <div class="fields filters">
        <FilterChoice label="Status" name="status" choices={Object.keys(TONES)} paging={paging} />
        <FilterChoice label="Action" name="action" choices={actions} paging={paging} />
        <label>
          Since
          <input
            type="date"
            value={day ?? ''}
            onChange={({ currentTarget }) => paging.filter('since', currentTarget.value)}
          />
        </label>
      </div>
      <Failure error={error} />
      {value?.requests.length === 0 && (
        <p class="quiet">
          {value.next ? 'None on this page. There may be older ones.' : isFiltered ? 'None matches.' : 'None yet.'}
        </p>
      )}
      <ul class="requests">
        {value?.requests.map((request) => (
          <RequestRow key={request.requestId} request={request} isShown={request.requestId === shownId} />
        ))}
      </ul>
      <Pager paging={paging} next={value?.next} />
    </section>
  );
}

function RequestRow({ request, isShown }: { readonly request: RequestSummary; readonly isShown: boolean }): VNode {
  const { requestId, text = ERASED, status, action, requester, receivedAt, followsUp, followedBy, rerouted } = request;
  const link = rerouted ? 'rerouted' : followsUp && 'a follow-up';
  const notes = [requester?.verified === false && 'unverified', action, link, followedBy && 'followed up'];
  return (
    <li>
      <a href={linkTo(requestId)} aria-current={isShown}>
        <Name>{text}</Name> <StatusBadge status={status} />
        <small>
          <When at={receivedAt} />{' '}
          {requester && (
            <>
              · <Name>{requester.subject}</Name>
            </>
          )}{' '}
          {notes.map((note) => note && `· ${note} `)}
        </small>
      </a>
    </li>
  );
}
