import { Audit, startAudit } from './audit.ts';
import { type CheckStatus, type Results, worstOf } from './report.ts';
import type { Sources } from './sources.ts';
import { checkSystem } from './system.ts';
import type { Span } from './timeline.ts';

export interface VerifyReport {
  /** The worst of any check. */
  readonly status: CheckStatus;
  readonly checks: Results;
}

/** Runs every check from start to end, and writes nothing. `onProgress` hears how far back in time it has got. */
export async function verify(
  sources: Sources,
  window: Span,
  onProgress?: (before: string) => void,
): Promise<VerifyReport> {
  const system = await checkSystem(sources);
  const state = await startAudit(sources, window);
  await new Audit(sources, state).run(() => onProgress?.(state.before));
  const checks = { ...system, ...state.results };
  return { status: worstOf(Object.values(checks)), checks };
}
