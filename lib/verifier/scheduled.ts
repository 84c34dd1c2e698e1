import { digest } from '../core/digest.ts';
import { Audit, type AuditState, isFinished, startAudit } from './audit.ts';
import { problemOf } from './chain.ts';
import { seal } from './checkpoints.ts';
import { type CheckStatus, type Results, tally, worstOf } from './report.ts';
import type { Sources } from './sources.ts';
import { checkSystem } from './system.ts';
import { ALL_TIME, type Span, timeAt } from './timeline.ts';

const WHOLE_LEDGER_EVERY_MS = 24 * 3_600_000;

/** Where each audit stands, for the next invocation. */
const PROGRESS = 'progress.json';

interface Progress {
  /** Of what has been written since the audit before it began. */
  recent?: AuditState;
  whole?: AuditState;
}

export interface AuditReport {
  readonly window: Span;
  readonly startedAt: string;
  /** If false, the checks cover only part of the window so far, and the next run goes on. */
  readonly finished: boolean;
  readonly checks: Results;
}

export interface ScheduledReport {
  /** The worst of any check. An audit of what is new that has not finished is insufficient data. */
  readonly status: CheckStatus;
  /** The latest checkpoint. Kept outside the account, its digest vouches for the whole chain. */
  readonly checkpoint?: { readonly number: number; readonly digest: string };
  readonly system: Results;
  readonly recent?: AuditReport;
  /** Once it has passed, it stands until the next day's. */
  readonly whole?: AuditReport;
}

/** One turn of the verifier: sign what is new, check the live system, audit what is new, and daily the whole ledger. */
export async function runScheduled(sources: Sources, hasTime: () => boolean): Promise<ScheduledReport> {
  const { vault, deployment } = sources;
  const system = await checkSystem(sources);
  const noted = (error: unknown): undefined => void tally(system, 'checkpoints', [problemOf(error)]);
  const latest = await seal(sources, hasTime).catch(noted);
  const progress = (await vault.get<Progress>(PROGRESS).catch(noted)) ?? {};

  const advance = async (name: keyof Progress, window: Span | undefined): Promise<void> => {
    const last = progress[name];
    if (!hasTime()) return;
    const state = last && !isFinished(last) ? last : window && (await startAudit(sources, window));
    if (!state) return;
    progress[name] = state;
    // Stored after each slice, so that even a timeout loses no more than one.
    await new Audit(sources, state).run(() => vault.put(PROGRESS, progress).then(hasTime));
  };
  const { recent, whole } = progress;
  // An entry stamped just before the last audit may have reached the index only after it.
  const from = timeAt((recent ? Date.parse(recent.startedAt) : Date.now()) - deployment.settleSeconds * 1000);
  await advance('recent', { ...ALL_TIME, from });
  const isDue = !whole || Date.now() - Date.parse(whole.startedAt) >= WHOLE_LEDGER_EVERY_MS;
  // One that did not pass is made again at once, so that its alarm ends with its cause.
  await advance('whole', isDue || worstOf(Object.values(whole.results)) !== 'pass' ? ALL_TIME : undefined);

  const isBehind = !progress.recent || !isFinished(progress.recent);
  const results = [system, progress.recent?.results, progress.whole?.results].flatMap((it) => Object.values(it ?? {}));
  return {
    status: worstOf([...results, { status: isBehind ? 'insufficient_data' : 'pass' }]),
    checkpoint: latest && { number: latest.number, digest: digest(latest) },
    system,
    recent: progress.recent && reportOf(progress.recent),
    whole: progress.whole && reportOf(progress.whole),
  };
}

function reportOf(state: AuditState): AuditReport {
  return { window: state.window, startedAt: state.startedAt, finished: isFinished(state), checks: state.results };
}
