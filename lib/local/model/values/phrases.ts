import type { ValueSchema } from '../../../core/manifest.ts';
import { mentions, wordsOf } from '../words.ts';
import { findChoices } from './choices.ts';
import { type Candidate, fits } from './property.ts';

const SAMPLE_PHRASES = ['Two Words', 'two words', '12 Two Words', 'AB1 2CD', '123 45'];
const INTRODUCTION = /\b(?:to|is|at) +|:\s+/gi;
const POSTAL =
  /(?<![#\w])(\d{1,6} (?!to )[^,\n]{3,40})[,\n] *(?:([^,\n\d]{0,12}\d\w{0,5})[,\n] *)?(\p{Lu}[^,\n\d]{1,30}), *\p{Lu}[\p{L} ]{1,20},? \d{5}\b/dgu;
const MAX_LIST_LENGTH = 400;
// Every way of pairing fields with properties is tried.
const MAX_LISTED_PROPERTIES = 6;

type Property = readonly [name: string, schema: ValueSchema];
type Field = Candidate & { readonly value: string };

/** Whether a string may hold several words, so that its pattern can't show where in a sentence it starts and ends. */
export function isPhrase(schema: ValueSchema): boolean {
  const isPlainString = schema.type === 'string' && !schema.enum && !schema.format;
  return isPlainString && SAMPLE_PHRASES.some((phrase) => fits(phrase, { pattern: schema.pattern }));
}

/** Values that follow their property's name, as in `city: Leeds`. */
export function findLabelled(text: string, [name, schema]: Property): Candidate[] {
  return mentions(text, wordsOf(name)).flatMap((label) => {
    const labelEnd = label.index + label[0].length;
    const colon = /^ ?[:=] */.exec(text.slice(labelEnd, labelEnd + 10));
    const [field] = colon ? fieldsFrom(text, labelEnd + colon[0].length) : [];
    return field ? read(untilFullStop(field), schema) : [];
  });
}

/**
 * Reads "… to 12 Elm Street, Springfield, 62704, US": one field for each phrase, in any order, then perhaps a country.
 * It answers only if the patterns leave a single way to pair the fields with the properties.
 */
export function findListed(text: string, phrases: readonly Property[], country?: Property): Map<string, Candidate> {
  if (phrases.length < 2 || phrases.length > MAX_LISTED_PROPERTIES) return new Map();

  const starts = [...text.matchAll(INTRODUCTION)].map((match) => match.index + match[0].length);
  const readings = starts.flatMap((start, index) => {
    const fields = fieldsFrom(text, start);
    const [first, last, next] = [fields[0], fields[phrases.length - 1], fields[phrases.length]];
    if (!first || !last || (starts[index + 1] ?? Infinity) < first.end) return [];

    const continues = untilFullStop(last).end === last.end;
    const extra = next && continues ? withoutAfterthought(next) : undefined;
    // A further field with a number in it belongs to the list, which then has more parts than there are properties.
    if (extra && /\d/.test(extra.value)) return [];

    const listed = [...fields.slice(0, phrases.length - 1), withoutAfterthought(last)];
    return pairings(listed, phrases).map((pairs) => ({ pairs, extra }));
  });
  const [reading] = readings;
  if (!reading || readings.length > 1) return new Map();

  const found = new Map(reading.pairs);
  const [named] = country && reading.extra ? read(reading.extra, country[1]) : [];
  return country && named ? found.set(country[0], named) : found;
}

/**
 * Reads "9 Mill Lane, Suite 2, Austin, TX 78701", where the suite may be left out. The street, the suite and the town go
 * to three phrases in the order that they are declared.
 */
export function findPostal(text: string, phrases: readonly Property[]): Map<string, Candidate> {
  const [address, another] = phrases.length === 3 ? text.matchAll(POSTAL) : [];
  if (!address || another) return new Map();
  return new Map(
    phrases.flatMap(([name, schema], place) => {
      const [value, span] = [address[place + 1], address.indices?.[place + 1]];
      return value && span && fits(value, schema) ? [[name, fieldAt(span[0], value)] as const] : [];
    }),
  );
}

function pairings([field, ...fields]: readonly Field[], properties: readonly Property[]): [string, Candidate][][] {
  if (!field) return [[]];
  return properties
    .filter(([, schema]) => fits(field.value, schema))
    .flatMap((taken) => {
      const others = properties.filter((property) => property !== taken);
      return pairings(fields, others).map((pairs): [string, Candidate][] => [[taken[0], field], ...pairs]);
    });
}

function read(field: Field, schema: ValueSchema): Candidate[] {
  if (!schema.enum) return fits(field.value, schema) ? [field] : [];
  const whole = findChoices(field.value, schema).filter(({ start, end }) => end - start === field.value.length);
  return whole.slice(0, 1).map(({ value }) => ({ ...field, value }));
}

function fieldsFrom(text: string, offset: number): Field[] {
  const matches = text.slice(offset, offset + MAX_LIST_LENGTH).matchAll(/[^\s,;][^\n,;]*/g);
  return [...matches].map(({ 0: value, index }) => fieldAt(offset + index, value.trimEnd()));
}

function untilFullStop({ start, value }: Field): Field {
  return fieldAt(start, value.replace(/[.!?]+(?:\s.*)?$/, ''));
}

/** Drops what trails a list, as in "UK instead" or "62704 please. Thanks". */
function withoutAfterthought(field: Field): Field {
  const { start, value } = untilFullStop(field);
  return fieldAt(start, /\p{Ll}/u.test(value.charAt(0)) ? value : value.replace(/(?: \p{Ll}+)+$/u, ''));
}

function fieldAt(start: number, value: string): Field {
  return { value, start, end: start + value.length };
}
