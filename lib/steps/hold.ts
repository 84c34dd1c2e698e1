import { holdFor, openSeats } from '../core/approvals.ts';
import { contentOf } from '../core/entries.ts';
import type { Executions } from '../store/executions.ts';
import type { Basics, Notice } from '../store/services.ts';
import { startWaiting, wake } from '../store/waiting.ts';

export interface HoldServices extends Basics {
  notify(notice: Notice): Promise<unknown>;
  readonly executions: Pick<Executions, 'resume'>;
}

/** Puts an allowed action in the inbox of those whose turn it is, and tells them. */
export async function hold(
  services: HoldServices,
  { requestId, token }: { requestId: string; token: string },
): Promise<void> {
  const { ledger, log, notify } = services;
  const entries = await ledger.read({ requestId }, ['request', 'decision', 'delivered']);
  const [{ request, delivered }, record, [seat]] = [entries, holdFor(entries), openSeats(entries)];
  if (!request || !record || !seat || delivered) throw new Error('There is nothing to approve.');

  const { action, expiresAt } = record;
  // The token goes first, so that whoever sees the hold can also wake the run.
  await startWaiting(ledger, { requestId, token, seat, requester: contentOf(request).caller.subject, expiresAt });
  const { won } = await ledger.append({ requestId }, 'hold', { record, content: null });

  // A notice for each role, since subscriptions filter by it.
  for (const by of seat) {
    const notice = { requestId, catalog: request.record.catalog.name, action, by, expiresAt };
    await notify(notice);
    log.info('awaiting approval', notice);
  }
  // An answer may have come while the token before this one was still stored.
  if (!won) await wake(services, requestId, await ledger.read({ requestId }, ['request', 'decision', 'approval']));
}
