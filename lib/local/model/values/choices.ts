import type { ValueSchema } from '../../../core/manifest.ts';
import { leadUpTo, mentions, wordsOf } from '../words.ts';
import { type Candidate, candidate, overlap } from './property.ts';

const NEGATION = /(?:\b(?:no|not|never|without|except|exclude|excluding|skip|instead of)|n['’]t)(?: +\p{L}+)? +$/iu;

/** Members of an enum that the text names and does not rule out. A country may go by its English name. */
export function findChoices(text: string, schema: ValueSchema): Candidate[] {
  const isCountry = holdsCountries(schema);
  const found = (schema.enum ?? []).flatMap((value) =>
    (isCountry ? namesOfCountry(String(value)) : [String(value)]).flatMap((name) =>
      mentions(text, wordsOf(name))
        // "IT" and "US" are codes, while "it" and "us" are words.
        .filter(([written]) => name.length > 2 || written === name || (!isCountry && written === name.toUpperCase()))
        .map((match) => candidate(match, value)),
    ),
  );
  // "Papua New Guinea" does not name Guinea.
  const isPartOfAnother = (one: Candidate): boolean =>
    found.some((other) => overlap(one, other) && other.end - other.start > one.end - one.start);
  return found.filter((one) => !isPartOfAnother(one) && !NEGATION.test(leadUpTo(text, one.start)));
}

/** The member that a description says to assume, as in 'If none is given, "standard"', unless the text hints at another. */
export function assumedChoice(text: string, { enum: members = [], description = '' }: ValueSchema): unknown {
  const named = /\b(?:if no|unless|otherwise)[^"]*"([^"]+)"/i.exec(description)?.[1];
  const isHinted = (member: unknown): boolean => mentions(text, wordsOf(String(member)).slice(-1)).length > 0;
  return members.some((member) => member !== named && isHinted(member))
    ? undefined
    : members.find((member) => member === named);
}

/** A flag is true where the text has the last word of its name, and false where that word is negated. */
export function findFlags(text: string, name: string): Candidate[] {
  const noun = wordsOf(name.replace(/s$/, '')).slice(-1);
  return mentions(text, noun).map((match) => candidate(match, !NEGATION.test(leadUpTo(text, match.index))));
}

/** Whether an enum consists of ISO 3166 alpha-2 codes. */
export function holdsCountries(schema: ValueSchema): boolean {
  const isCode = (value: unknown): boolean =>
    /^[A-Z]{2}$/.test(String(value)) && namesOfCountry(String(value)).length > 1;
  return schema.enum?.every(isCode) ?? false;
}

let regionNames: Intl.DisplayNames[] | undefined;

function namesOfCountry(code: string): string[] {
  regionNames ??= (['long', 'short'] as const).map((style) => new Intl.DisplayNames('en', { type: 'region', style }));
  return [...new Set([code, ...regionNames.map((names) => names.of(code) ?? code)])];
}
