import type { ValueSchema } from '../../../core/manifest.ts';

/** A value that a stretch of the text could stand for. */
export interface Candidate {
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
  /** Needs the property's name before it, if another property could take the same stretch. */
  readonly weak?: boolean;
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
