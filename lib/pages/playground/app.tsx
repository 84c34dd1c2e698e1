import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CatalogView, Overview } from '../../local/playground/views.ts';
import { POLL_MS, usePolled } from '../shared/hooks.ts';
import { type CallerDraft, sampleDraft } from './caller.ts';
import { CallerFields } from './caller-fields.tsx';
import { Composer } from './composer.tsx';
import { Inbox } from './inbox.tsx';
import { Permissions } from './permissions.tsx';
import { Recent } from './recent.tsx';
import { RunPanel } from './run-panel.tsx';
import { readCatalog, readOverview, readRun } from './server.ts';

/** The request on show. `turn` goes up with each thing that the user does, which refreshes everything at once. */
interface Shown {
  readonly requestId?: string;
  readonly turn: number;
}

export function App(): VNode {
  const [shown, setShown] = useState<Shown>({ turn: 0 });
  const { value: overview, error } = usePolled(`${shown.turn}`, readOverview);
  const { value: catalog } = usePolled(`${overview?.revision}`, readCatalog, () => undefined);
  const show = (requestId: string): void => setShown(({ turn }) => ({ requestId, turn: turn + 1 }));

  return (
    <>
      <header>
        <img src="/playground/icon.svg" alt="" width="24" height="24" />
        <h1>
          action-selector <span>playground</span>
        </h1>
        <p role="status">
          {overview?.reload.isBusy && (
            <span class="badge" data-tone="waiting">
              Reloading the catalog…
            </span>
          )}
          <code>{catalog && `${catalog.manifest.name} ${catalog.manifest.version}`}</code>
        </p>
      </header>
      <main>
        {error && (
          <p class="banner" role="alert">
            {error}
          </p>
        )}
        {overview?.reload.mistake && (
          <div class="banner" role="alert">
            <strong>The catalog has a mistake.</strong> The last good one is still being served. Save a fix to reload.
            <pre>{overview.reload.mistake}</pre>
          </div>
        )}
        {catalog && overview && <Workbench {...{ catalog, overview, shown, show }} />}
      </main>
    </>
  );
}

interface WorkbenchProps {
  readonly catalog: CatalogView;
  readonly overview: Overview;
  readonly shown: Shown;
  readonly show: (requestId: string) => void;
}

function Workbench({ catalog, overview, shown, show }: WorkbenchProps): VNode {
  const { manifest } = catalog;
  const [edited, setCaller] = useState<CallerDraft>();
  // A reload may have taken the chosen role away.
  const caller = edited && manifest.roles.includes(edited.role) ? edited : sampleDraft(catalog);
  const { requestId = overview.recent[0]?.requestId, turn } = shown;
  const { value: run } = usePolled(
    `${requestId} ${turn}`,
    async () => (requestId ? readRun(requestId) : undefined),
    (read) => (read?.outcome.status === 'pending' ? POLL_MS / 10 : POLL_MS),
  );

  return (
    <div class="workbench">
      <Composer {...{ manifest, caller }} onSent={show}>
        <CallerFields {...{ catalog, caller }} onChange={setCaller} />
      </Composer>
      <RunPanel {...{ catalog, run, turn }} onFollowUp={show} />
      <div class="lists">
        <Inbox {...{ manifest, caller, turn }} onAnswered={show} />
        <Recent requests={overview.recent} shownId={requestId} onPick={show} />
      </div>
      <Permissions manifest={manifest} revoked={overview.revoked} />
    </div>
  );
}
