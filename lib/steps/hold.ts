import { holdFor } from '../core/approvals.ts';
import { contentOf } from '../core/entries.ts';
import type { Basics, Notice } from '../store/services.ts';
import { startWaiting } from '../store/waiting.ts';

export interface HoldServices extends Basics {
  notify(notice: Notice): Promise<unknown>;
}

/** Puts an allowed action in its approvers' inbox, and tells them. */
export async function hold(
  { ledger, log, notify }: HoldServices,
  { requestId, token }: { requestId: string; token: string },
): Promise<void> {
  const entries = await ledger.read({ requestId }, ['request', 'decision', 'delivered']);
  const [{ request, delivered }, record] = [entries, holdFor(entries)];
  if (!request || !record || delivered) throw new Error('There is nothing to approve.');

  const { action, by, expiresAt } = record;
  // The token goes first, so that whoever sees the hold can also wake the run.
  await startWaiting(ledger, { requestId, token, by, requester: contentOf(request).caller.subject, expiresAt });
  await ledger.append({ requestId }, 'hold', { record, content: null });

  const notice = { requestId, catalog: request.record.catalog.name, action, by, expiresAt };
  await notify(notice);
  log.info('awaiting approval', notice);
}
