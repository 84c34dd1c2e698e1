import { sha256 } from '../core/digest.ts';
import { type RequestEntries, SLOTS, type Slots } from '../core/entries.ts';
import type { Request } from '../core/request.ts';
import type { Item } from './layout.ts';
import { keyOf, PERSONAL_ATTRIBUTES, requestIdOf } from './layout.ts';
import type { Ledger } from './ledger.ts';
import { UNLISTED } from './schedule.ts';

/** The keys under which a request can be found by its person and its ticket, until its content goes. */
export function personalKeys({ caller, ticketId }: Request): Item {
  return { subjectKey: { S: sha256(caller.subject) }, ...(ticketId && { ticketKey: { S: sha256(ticketId) } }) };
}

/** The ids of a subject's or a ticket's requests, oldest first. The index can lag by a second or so. */
export async function* findRequests(
  ledger: Ledger,
  index: 'bySubject' | 'byTicket',
  value: string,
): AsyncGenerator<string> {
  for await (const { key } of ledger.query(index, sha256(value))) yield requestIdOf(key);
}

/** Removes a request's content and keeps its records. The `erasure` entry goes first, so no gap is ever unexplained. */
export async function forget(
  ledger: Ledger,
  requestId: string,
  entries: RequestEntries,
  cause: Slots['erasure']['record']['cause'],
): Promise<void> {
  await ledger.append({ requestId }, 'erasure', { record: { cause }, content: null });
  const removed = Object.fromEntries(PERSONAL_ATTRIBUTES.map((name) => [name, undefined]));
  // The request goes last: until then it can still be found, so an interrupted erasure can be repeated.
  for (const slot of SLOTS.filter((name) => entries[name]?.content).reverse()) {
    const unlisted = slot === 'request' && UNLISTED;
    await ledger.update(keyOf(slot, requestId, entries.decision?.record?.action), { ...removed, ...unlisted });
  }
}
