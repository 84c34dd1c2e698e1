import { isDeepStrictEqual } from 'node:util';
import { own } from '../../core/manifest.ts';
import { code, codes } from '../wording.ts';

/** `neutral` may change what the model picks, but not what it can get. */
export type Direction = 'wider' | 'narrower' | 'neutral';

export interface Change {
  readonly direction: Direction;
  /** A sentence, with the catalog's own text in backticks. */
  readonly text: string;
}

export const wider = (text: string): Change => ({ direction: 'wider', text });
export const narrower = (text: string): Change => ({ direction: 'narrower', text });
export const neutral = (text: string): Change => ({ direction: 'neutral', text });

/** Classifies a field whose value changed. It gives nothing when it can't. */
export type Classify<T> = (before: T, after: T) => Change | Change[] | undefined;

export type Classifiers<T> = { readonly [Field in keyof T]?: Classify<T[Field]> };

/** Says where the changes are. */
export function within(place: string, changes: readonly Change[]): Change[] {
  return changes.map(({ direction, text }) => ({ direction, text: `${place}: ${text}` }));
}

function unclassified(field: string, before: unknown, after: unknown): Change {
  const shown = (value: unknown): string => (value === undefined ? 'nothing' : code(value));
  return wider(`${code(field)} changed from ${shown(before)} to ${shown(after)}, which may allow more.`);
}

function namesIn(before: object, after: object): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])];
}

/** Compares every field that either side has, so that whatever no classifier knows counts as wider. */
export function compareFields<T extends object>(before: T, after: T, classifiers: Classifiers<T>): Change[] {
  return namesIn(before, after).flatMap((field) => {
    const [was, is] = [before, after].map((side) => own(side as Record<string, unknown>, field));
    if (isDeepStrictEqual(was, is)) return [];
    const classify = own(classifiers as Record<string, Classify<unknown>>, field);
    return classify?.(was, is) ?? unclassified(field, was, is);
  });
}

interface MemberClassifiers<T> {
  added(name: string, member: T): Change;
  removed(name: string, member: T): Change;
  kept(name: string, before: T, after: T): Change[];
}

/** Compares two collections by the names of their members. */
export function compareMembers<T>(
  before: Readonly<Record<string, T>>,
  after: Readonly<Record<string, T>>,
  { added, removed, kept }: MemberClassifiers<T>,
): Change[] {
  return namesIn(before, after).flatMap((name) => {
    const [was, is] = [own(before, name), own(after, name)];
    if (was === undefined) return added(name, is as T);
    return is === undefined ? removed(name, was) : kept(name, was, is);
  });
}

/** Compares two lists whose order means nothing. Each wording gets the items, ready to show. */
export function compareLists<T>(
  before: readonly T[],
  after: readonly T[],
  wording: Record<'added' | 'removed', (items: string) => Change>,
): Change[] {
  const [was, is] = [new Set(before), new Set(after)];
  const [added, removed] = [after.filter((item) => !was.has(item)), before.filter((item) => !is.has(item))];
  return [
    ...(added.length > 0 ? [wording.added(codes(added))] : []),
    ...(removed.length > 0 ? [wording.removed(codes(removed))] : []),
  ];
}

/** For a number that allows more as it goes one way. Having no number allows the most. */
export function limit(name: string, widens: 'up' | 'down'): Classify<number | undefined> {
  return (before, after) => {
    if (![before, after].every((value) => value === undefined || typeof value === 'number')) return undefined;
    if (before === undefined) return narrower(`${name} is now ${after}.`);
    if (after === undefined) return wider(`${name} of ${before} is gone.`);
    const went = after > before ? 'up' : 'down';
    return (went === widens ? wider : narrower)(`${name} went ${went} from ${before} to ${after}.`);
  };
}

/** For text that only guides the model or a reviewer. */
export function reworded(name: string): Classify<string | undefined> {
  return (_, after) => neutral(after === undefined ? `${name} is gone.` : `${name} is now ${code(after)}.`);
}

export function relisted(name: string): Classify<readonly string[]> {
  return (before, after) =>
    compareLists(before, after, {
      added: (items) => neutral(`${name} now include ${items}.`),
      removed: (items) => neutral(`${name} no longer include ${items}.`),
    });
}
