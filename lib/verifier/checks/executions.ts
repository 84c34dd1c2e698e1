import type { RequestEntries } from '../../core/entries.ts';
import type { Execution } from '../execution-list.ts';
import { fail, firstFailure, type Observation, pass } from '../report.ts';
import type { LedgerRow } from '../rows.ts';

/** Step Functions keeps an execution for 90 days, or for 30 if an account has asked for that. */
const KEPT_FOR_MS = 29 * 86_400_000;

/** Whether Step Functions must still know of this request's execution, if it had one. */
export function isRecent({ request }: RequestEntries): boolean {
  return Date.now() - Date.parse(request?.at ?? '') < KEPT_FOR_MS;
}

/** Matches the ledger and Step Functions, both ways. Nobody can delete an execution. */
export function checkExecution(
  { entries }: LedgerRow,
  execution: Execution | undefined,
  settleMs: number,
): Observation[] {
  const { request, proposal, decision, outcome, delivered } = entries;
  if (execution) {
    const matched = firstFailure(
      [
        [!request, 'it has an execution, and the ledger has no request'],
        [
          execution.status === 'SUCCEEDED' && !(decision && outcome && delivered),
          'its execution succeeded, and its decision, outcome or delivery is not in the ledger',
        ],
      ],
      'executions matched to their requests',
    );
    return [matched];
  }
  const firstStep = proposal ?? (decision?.record && decision);
  if (!request) return [];
  if (!firstStep) return [pass('requests never started')];
  if (!isRecent(entries)) return [pass('requests older than Step Functions remembers')];
  // Step Functions' reads lag behind its writes.
  if (Date.now() - Date.parse(firstStep.at) < settleMs) return [pass('requests too new to match')];
  return [fail('it was decoded or decided with no execution')];
}
