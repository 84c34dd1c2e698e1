import type { Context } from 'aws-lambda';
import { settings } from '../lib/settings.ts';
import { connect, connectLog } from '../lib/store/services.ts';
import { measure } from '../lib/store/telemetry.ts';
import { seal } from '../lib/verifier/checkpoints.ts';
import { hasWork, runScheduled, type ScheduledReport } from '../lib/verifier/scheduled.ts';
import { sourcesOf } from '../lib/verifier/sources.ts';

const log = connectLog();

const STOP_WITH_MS_LEFT = 60_000;

/**
 * Takes one turn at verifying, and reports it. With `{ "only": "checkpoint" }`, it just signs what is new. The schedule
 * calls four times an hour, and gets more than one turn only if there is work left.
 */
export async function handler(
  event: { only?: string; source?: string },
  context: Context,
): Promise<ScheduledReport | undefined> {
  // Made anew, so that no release is trusted from the last invocation.
  const sources = sourcesOf(connect(settings.deployment, {}));
  const hasTime = (): boolean => context.getRemainingTimeInMillis() > STOP_WITH_MS_LEFT;
  if (event?.only === 'checkpoint') return void (await seal(sources, hasTime));
  if (event?.source === 'aws.events' && !(await hasWork(sources))) return;

  const report = await runScheduled(sources, hasTime);
  const { status, oldestCheckDays } = report;
  if (status === 'pass') log.info('verified', { report });
  else log.error(`the verifier's checks ended in ${status}`, { report });
  measure({
    VerifierFailed: Number(status === 'fail'),
    VerifierConcluded: Number(status === 'fail' || status === 'pass'),
    ...(oldestCheckDays !== undefined && { OldestCheckDays: oldestCheckDays }),
  });
  return report;
}
