import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Actions, Api } from '../shared/api.ts';
import { usePaging, usePlace, usePolled, useTask } from '../shared/hooks.ts';
import { Failure, Header, Name } from '../shared/parts.tsx';
import { RequestList } from '../shared/request-list.tsx';
import { forgetToken, signIn, signOut } from './sign-in.ts';
import { Inbox, PAUSE_MS, RequestView } from './views.tsx';

interface Session {
  readonly token?: string;
  /** Why there is none. */
  readonly problem?: string;
}

export function App(first: Session): VNode {
  const [{ token, problem }, setSession] = useState(first);
  const task = useTask();
  const onRefused = (): void => {
    forgetToken();
    setSession({ problem: 'Your sign-in has run out, or the API does not accept it.' });
  };
  const api = useMemo(() => token && new Api(() => token, onRefused), [token]);
  const leave = (): void => {
    setSession({});
    void task.start(signOut);
  };
  if (api) return <Desk api={api} onSignOut={leave} />;

  return (
    <div class="desk">
      <Header title="desk" />
      <main>
        <section class="card stack" aria-labelledby="welcome">
          <h2 id="welcome">Sign in to answer approvals and look up requests</h2>
          <Failure error={task.error ?? problem} />
          <div class="row">
            <button type="button" class="primary" aria-disabled={task.isBusy} onClick={() => task.start(signIn)}>
              Sign in
            </button>
          </div>
        </section>
      </main>
    </div>
  );
}

function Desk({ api, onSignOut }: { readonly api: Api; readonly onSignOut: () => void }): VNode {
  const { value: me, error } = usePolled('', api.actions, () => undefined);
  const { hash, requestId } = usePlace();
  const tab = hash.startsWith('#/requests') ? 'requests' : 'approvals';
  return (
    <div class="desk">
      <Header title="desk">
        <p>
          {me && (
            <span>
              <Name>{me.caller.subject}</Name>{' '}
              <small>
                {me.caller.roles.join(', ') || 'no role'} in {me.catalog.name}
              </small>
            </span>
          )}
          <button type="button" onClick={onSignOut}>
            Sign out
          </button>
        </p>
        <nav>
          <a href="#/approvals" aria-current={tab === 'approvals' && !requestId && 'page'}>
            Approvals
          </a>
          <a href="#/requests" aria-current={tab === 'requests' && !requestId && 'page'}>
            Requests
          </a>
        </nav>
      </Header>
      <main>
        <Failure error={error} />
        {me && <CurrentView {...{ api, me, tab, requestId }} />}
      </main>
    </div>
  );
}

interface CurrentViewProps {
  readonly api: Api;
  readonly me: Actions;
  readonly tab: 'approvals' | 'requests';
  readonly requestId?: string;
}

function CurrentView({ api, me: { caller, actions: own }, tab, requestId }: CurrentViewProps): VNode {
  // Kept here, so that going back from a request finds its list as it was.
  const [ofApprovals, ofRequests] = [usePaging(), usePaging()];
  const isFirst = useRef(true);
  useEffect(() => {
    // A link that was followed has left the page, and would take the keyboard's place with it.
    if (!isFirst.current) document.querySelector<HTMLElement>('main h2')?.focus();
    isFirst.current = false;
  }, [tab, requestId]);

  const actions = [...new Set([...caller.oversees, ...own.map(({ id }) => id)])].sort();
  if (requestId) return <RequestView key={requestId} {...{ api, requestId }} atDesk={caller.atDesk} />;
  if (tab === 'approvals') return <Inbox {...{ api, actions }} paging={ofApprovals} />;
  const title = caller.atDesk ? 'Everyone’s requests' : 'Your requests';
  return <RequestList {...{ title, actions }} read={api.requests} paging={ofRequests} pauseMs={PAUSE_MS} />;
}
