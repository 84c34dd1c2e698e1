import type { ValueSchema } from '../../../core/manifest.ts';

/** A value that a stretch of the text could stand for. */
export interface Candidate {
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
  /** Needs the property's name before it, if another property could take the same stretch. */
  readonly weak?: boolean;
  /** "Tomorrow at 6" gives a date to one property and a time to another. */
  readonly part?: 'date' | 'time';
}

/** The candidate that a regular expression's match stands for. */
export function candidate(match: RegExpExecArray, value: unknown): Candidate {
  return { value, start: match.index, end: match.index + match[0].length };
}

/** Whether two candidates share any of the text. */
export function overlap(a: Candidate, b: Candidate): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Whether a string meets a schema's length limits and pattern. */
export function fits(value: string, { minLength = 1, maxLength = Infinity, pattern = '' }: ValueSchema): boolean {
  return value.length >= minLength && value.length <= maxLength && new RegExp(pattern, 'u').test(value);
}

/** What the model is told of the requester: their date as YYYY-MM-DD, their time as HH:MM, and their locale. */
export interface Clock {
  readonly today: string;
  readonly time: string;
  readonly locale: string;
}
