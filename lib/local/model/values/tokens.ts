import type { ValueSchema } from '../../../core/manifest.ts';
import { type Candidate, candidate, fits } from './property.ts';

// Inner punctuation stays in, so that no value is cut out of "$5,000", "-5", "ORD-10001-B" or "ann@example.com".
const TOKEN = /[\p{Sc}#+-]?[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_%]|[-+./:@](?=[\p{L}\p{N}])|(?<=\d),(?=\d{3}(?!\d)))*/gu;
const NUMBER = /^[\p{Sc}#+]?(-?\d+(?:,\d{3})*(?:\.\d+)?)%?$/u;
const LITERAL_PREFIX = /^\^((?:[\w#-]|\\[-./])+)(?![?*+{])/;

/** Tokens that fit a pattern. An id may be typed in any case, and with `#` or nothing in place of its prefix. */
export function findIds(text: string, schema: ValueSchema): Candidate[] {
  const prefix = LITERAL_PREFIX.exec(schema.pattern ?? '')?.[1]?.replaceAll('\\', '') ?? '';
  return [...text.matchAll(TOKEN)].flatMap((match): Candidate[] => {
    const [token] = match;
    // A pattern that admits an ordinary word admits most of the sentence.
    if (/^[\p{L}\p{M}]+$/u.test(token)) return [];

    const isPrefixed = prefix !== '' && token.toLowerCase().startsWith(prefix.toLowerCase());
    const rest = isPrefixed ? token.slice(prefix.length) : token.replace(/^#/, '');
    if (prefix !== '' && !isPrefixed && !/\d/.test(rest)) return [];

    const value = [prefix + rest, prefix + rest.toUpperCase()].find((spelling) => fits(spelling, schema));
    return value === undefined ? [] : [{ ...candidate(match, value), weak: !isPrefixed && !token.startsWith('#') }];
  });
}

/** Numerals within a schema's bounds. */
export function findNumbers(text: string, schema: ValueSchema): Candidate[] {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = schema;
  return [...text.matchAll(TOKEN)].flatMap((match): Candidate[] => {
    const value = Number(NUMBER.exec(match[0])?.[1]?.replaceAll(',', ''));
    const isWithinBounds = value >= minimum && value <= maximum && value > exclusiveMinimum && value < exclusiveMaximum;
    const isRightKind = schema.type === 'number' || Number.isInteger(value);
    return isWithinBounds && isRightKind ? [{ ...candidate(match, value), weak: true }] : [];
  });
}
