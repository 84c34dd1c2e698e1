import { hasExpired } from '../core/approvals.ts';
import { START_WITHIN_MS } from '../core/lifecycle.ts';
import { own } from '../core/manifest.ts';
import type { Reason } from '../core/outcome.ts';
import type { Executions } from '../store/executions.ts';
import { SHARDS } from '../store/layout.ts';
import { forget } from '../store/personal.ts';
import type { CatalogStore } from '../store/releases.ts';
import { dueRequests, SWEEP_AFTER_MS, scheduleVisit } from '../store/schedule.ts';
import { taskTokenOf } from '../store/waiting.ts';
import { expiryOf, finish, type RecordServices } from './record.ts';

const DAY_MS = 86_400_000;

const CAUSE_OF_STATUS: Record<string, Reason> = { ABORTED: 'stopped', FAILED: 'dependency_error' };

export interface SweepServices extends RecordServices {
  readonly executions: Executions;
}

export interface SweeperServices extends SweepServices {
  readonly catalog: Pick<CatalogStore, 'release'>;
  /** The deployed release's id. */
  readonly release: string;
}

/** Looks at every request that is due, for as long as it has time. What is left, or fails, stays due. */
export async function sweepDue(services: SweeperServices, hasTime: () => boolean): Promise<void> {
  const { ledger, log, measure, catalog, release } = services;
  let failures = 0;
  const noteFailure = (where: object) => (error: Error) => {
    failures++;
    log.error('a sweep failed', { ...where, error });
  };
  const sweepShard = async (shard: string): Promise<void> => {
    for await (const requestId of dueRequests(ledger, shard)) {
      if (!hasTime()) return;
      await sweep(services, requestId).catch(noteFailure({ requestId }));
    }
  };
  await Promise.all(SHARDS.map((shard) => sweepShard(shard).catch(noteFailure({ shard }))));

  const expiresAt = (await catalog.release(release))?.signature.expiresAt;
  measure({ ReleaseDaysLeft: expiresAt ? (Date.parse(expiresAt) - ledger.now()) / DAY_MS : 0 });
  if (failures > 0) throw new Error(`${failures} sweeps failed. The log names each one's request or shard.`);
}

/** Moves one request on from wherever a crash left it. */
export async function sweep(services: SweepServices, requestId: string): Promise<void> {
  const { ledger, executions } = services;
  // First, so that a request that always fails can't keep the sweeper from the others.
  await scheduleVisit(ledger, requestId, ledger.now() + SWEEP_AFTER_MS);
  const entries = await ledger.readAll({ requestId });
  const { request, approval, claim, outcome, delivered } = entries;
  if (!request) return;

  if (delivered) {
    const expiry = expiryOf(services, request);
    if (expiry > ledger.now()) return scheduleVisit(ledger, requestId, expiry);
    await forget(ledger, requestId, entries, 'expired');
    return scheduleVisit(ledger, requestId);
  }
  if (outcome || (!approval && hasExpired(entries, ledger.now())))
    return void (await finish(services, requestId, entries));

  const status = await executions.status(requestId);
  if (status === 'RUNNING' || status === 'PENDING_REDRIVE') {
    const token = approval?.record && !claim && (await taskTokenOf(ledger, requestId));
    if (token) await executions.resume(token, approval.record.approved);
  } else if (status === undefined && ledger.now() - Date.parse(request.at) < START_WITHIN_MS) {
    await executions.start(requestId);
  } else {
    await finish(services, requestId, entries, own(CAUSE_OF_STATUS, status ?? '') ?? 'timed_out');
  }
}
