import { posix } from 'node:path';
import { type Schema, validate } from '@cfworker/json-schema';
import type { NAMED_PERIODS, Period, ValueSchema } from './manifest.ts';
import type { Field } from './outcome.ts';
import { withPrefix } from './quoting.ts';

export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** Nothing is coerced: "30" is no number, and a list written as a string is no list. */
export function fitsSchema(value: unknown, schema: ValueSchema): boolean {
  // The length goes first, so that no pattern is ever run on more text than its author allowed for.
  const { maxLength = Number.POSITIVE_INFINITY } = schema.items ?? schema;
  if (itemsOf(value).some((item) => typeof item === 'string' && [...item].length > maxLength)) return false;
  try {
    return validate(value, schema as Schema, '2020-12', {}).valid;
  } catch {
    // The validator throws on a property name that is not well-formed Unicode.
    return false;
  }
}

/** A field's value with its ids spelt the catalog's way, or nothing if it is invalid. */
export function readValue(given: unknown, { schema, prefix }: Field): unknown {
  const respell = (item: unknown): unknown => (prefix && typeof item === 'string' ? withPrefix(item, prefix) : item);
  const value = Array.isArray(given) ? given.map(respell) : respell(given);
  return fitsSchema(value, schema) && !runsBackwards(value) ? value : undefined;
}

function runsBackwards(value: unknown): boolean {
  const { from, to } = value as Period;
  return from > to;
}

// Whatever reads the path next may take a backslash or an encoded dot or slash for the real thing.
const DISGUISES = /[\\\p{Cc}\p{Cf}]|%(2e|2f|5c|25|00|c0|c1)|^[a-z]:/iu;

function leavesBase(path: string): boolean {
  const resolved = posix.normalize(path);
  return DISGUISES.test(path) || posix.isAbsolute(resolved) || /^\.\.?(\/|$)/.test(resolved);
}

/** The path in its plain form, or nothing if it could name the base itself or anything outside it. */
export function confine(path: string): string | undefined {
  // NFKC turns full-width dots and slashes into real ones, as some file systems do.
  return leavesBase(path) || leavesBase(path.normalize('NFKC')) ? undefined : posix.normalize(path.normalize('NFC'));
}

/** Whether a caller's value can stand in a base as exactly one folder. */
export function isFolderName(value: unknown): boolean {
  return typeof value === 'string' && !value.normalize('NFKC').includes('/') && confine(value) === value;
}

export type PeriodName = (typeof NAMED_PERIODS)[number];

/** The dates of a named period, in UTC. Weeks start on Monday. */
export function resolvePeriod(name: PeriodName, today: string): Period {
  const now = new Date(today);
  const [month, day] = [now.getUTCMonth(), now.getUTCDate()];
  const date = (inMonth: number, onDay: number): string =>
    new Date(Date.UTC(now.getUTCFullYear(), inMonth, onDay)).toISOString().slice(0, 10);
  const days = (first: number, count: number): Period => ({
    from: date(month, first),
    to: date(month, first + count - 1),
  });
  const months = (first: number, count: number): Period => ({ from: date(first, 1), to: date(first + count, 0) });
  const monday = day - ((now.getUTCDay() + 6) % 7);
  const quarter = month - (month % 3);

  const periods: Record<PeriodName, Period> = {
    today: days(day, 1),
    yesterday: days(day - 1, 1),
    this_week: days(monday, 7),
    last_week: days(monday - 7, 7),
    this_month: months(month, 1),
    last_month: months(month - 1, 1),
    this_quarter: months(quarter, 3),
    last_quarter: months(quarter - 3, 3),
    this_year: months(0, 12),
    last_year: months(-12, 12),
    last_7_days: days(day - 6, 7),
    last_30_days: days(day - 29, 30),
  };
  return periods[name];
}
