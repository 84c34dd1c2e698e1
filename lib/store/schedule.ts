import { type Item, keyOf, requestIdOf } from './layout.ts';
import type { Ledger } from './ledger.ts';

/** How long a request is left to itself before the sweeper looks, and between looks. */
export const SWEEP_AFTER_MS = 120_000;

/** Puts a new request on the sweeper's list, in the same write that stores it. */
export function firstVisit(requestId: string, now: number): Item {
  return { due: { S: requestId.charAt(0) }, dueAt: { S: new Date(now + SWEEP_AFTER_MS).toISOString() } };
}

/** Sets when the sweeper next looks at a request. With no time, it never will. */
export function scheduleVisit(ledger: Ledger, requestId: string, atMs?: number): Promise<void> {
  const dueAt = atMs === undefined ? undefined : new Date(atMs).toISOString();
  return ledger.update(keyOf('request', requestId), { dueAt });
}

/** The ids of one shard's requests that are due, longest due first. */
export async function* dueRequests(ledger: Ledger, shard: string): AsyncGenerator<string> {
  for await (const { key } of ledger.query('due', shard, { upTo: new Date(ledger.now()).toISOString() }))
    yield requestIdOf(key);
}
