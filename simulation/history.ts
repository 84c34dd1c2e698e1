import { isDeepStrictEqual as same } from 'node:util';
import type { Entry, Slot } from '../lib/core/entries.ts';
import type { ActionManifest } from '../lib/core/manifest.ts';
import type { Status } from '../lib/core/outcome.ts';
import { toEntry } from '../lib/store/layout.ts';
import { type Deployment, type Event, type Happening, ofKind } from './memory/events.ts';
import { type Wish, type World, wishIn } from './world.ts';

/** One entry into a handler, with the release that its execution began on and what that says of the action. */
export interface Run extends Event<'ran'> {
  readonly pinned: Deployment;
  readonly signed: ActionManifest | undefined;
  /** What had happened by then. */
  readonly earlier: History;
}

export type Invariant = (history: History) => boolean;

export const everyRun =
  (holds: (run: Run, history: History) => boolean): Invariant =>
  (history) =>
    history.runs.every((run) => holds(run, history));

/** All that happened to one request, for the invariants to question. */
export class History {
  readonly #entries = new Map<Slot, unknown>();
  #runs?: readonly Run[];

  constructor(
    readonly world: World,
    readonly requestId: string,
    readonly events: readonly Event[],
    /** Every request of the round, this one included. */
    readonly round: readonly History[] = [],
  ) {}

  all<Kind extends Happening['kind']>(kind: Kind): Event<Kind>[] {
    return ofKind(this.events, kind);
  }

  /** The first write to a slot. */
  stored(slot: Slot): Event<'stored'> | undefined {
    return this.events.find((event) => event.kind === 'stored' && event.slot === slot) as Event<'stored'> | undefined;
  }

  /** A slot as it was first written, with its content even if that has since expired. */
  entry<S extends Slot>(slot: S): Entry<S> | undefined {
    if (!this.#entries.has(slot)) {
      const item = this.stored(slot)?.item;
      this.#entries.set(slot, item && toEntry(item));
    }
    return this.#entries.get(slot) as Entry<S> | undefined;
  }

  /** What had happened by the time of an event. If that never came, all did. */
  before(event: Event | undefined): History {
    return event ? new History(this.world, this.requestId, this.events.slice(0, this.events.indexOf(event))) : this;
  }

  /** Each entry into a handler. */
  get runs(): readonly Run[] {
    this.#runs ??= this.all('ran').map((ran) => {
      const pinned = this.all('started')[0]?.pinned as Deployment;
      return { ...ran, pinned, signed: pinned.manifest.actions[ran.action], earlier: this.before(ran) };
    });
    return this.#runs;
  }

  get status(): Status | undefined {
    return this.entry('outcome')?.record.status;
  }

  get wish(): Wish | undefined {
    const { text = '', caller } = this.entry('request')?.content ?? {};
    const wish = wishIn(this.world, text);
    if (wish) return wish;
    // A value that comes after its question has been answered is a request of its own, which the model hands over.
    const letter = [...this.world.letters.values()].find((one) => one.text === text && same(one.caller, caller));
    return letter && { caller: letter.caller, action: 'hand_over', params: {} };
  }

  /** One line for each event, with the seconds since the first. */
  lines(): string[] {
    const start = this.events[0]?.at ?? 0;
    return this.events.map((event) => `${((event.at - start) / 1000).toFixed(3).padStart(9)}  ${describe(event)}`);
  }
}

function describe({ at: _at, ...event }: Event): string {
  if (event.kind === 'stored') {
    const { void: voided, record } = toEntry<'claim'>(event.item);
    const { reason, succeeded, approved } = (record ?? {}) as Record<string, unknown>;
    return `stored ${event.slot} ${JSON.stringify({ void: voided, reason, succeeded, approved })}`;
  }
  const { kind, ...details } = event;
  return `${kind} ${JSON.stringify(details, brief)}`;
}

/** Leaves out what is long, and what differs between replays, such as salted digests. */
function brief(key: string, value: unknown): unknown {
  const { manifest, mode, subject, reason } = Object(value);
  if (key === 'prompt' || key === 'notice') return undefined;
  if (value instanceof Error) return String(value);
  return manifest ? `${manifest.version} ${mode}` : (subject ?? reason ?? value);
}
