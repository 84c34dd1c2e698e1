import { isFiller, type Phrase, readPhrase, stem, wordsOf } from './phrases.ts';

/** One thing that a lookup offers for a picked parameter. It may have properties of your own, which are not stored. */
export interface Option {
  /** What the parameter holds once this is picked, such as an id. At most 200 characters. */
  readonly value: string;
  /** What a question shows. The requester's words are matched against it. */
  readonly label: string;
  /** What else people call it, such as "original" for the card that paid. */
  readonly words?: readonly string[];
  /** What tells it from others of its kind, such as `{ color: 'blue', waterproof: 'no' }`. */
  readonly traits?: Readonly<Record<string, string>>;
  /** Gives "the cheapest" and "the most expensive" a meaning. */
  readonly price?: number;
  /** ISO 8601. Gives "the latest" and "the oldest" a meaning. */
  readonly date?: string;
  /** What is in it, as the options of another picked parameter. The words for that one can then settle this one. */
  readonly holds?: Readonly<Record<string, readonly Option[]>>;
}

export interface Setting {
  /** Words that say nothing new here, such as the parameters' names. */
  readonly given?: readonly string[];
  /** The option that this pick is paired with, which "the same" refers to. */
  readonly pair?: Option;
}

export interface Match<O extends Option> {
  /** The options of which all the words are true. */
  readonly fits: readonly O[];
  /** False when the words say nothing about any option, as "my order" does. */
  readonly telling: boolean;
  readonly count?: number | 'all';
}

/** The words that are true of an option. */
interface Profile {
  readonly option: Option;
  readonly names: readonly string[];
  readonly traits: readonly { name: string; about: string[]; values: string[]; lacking: boolean }[];
  readonly all: ReadonlySet<string>;
  readonly parts: readonly Profile[];
}

/** A requester's word, as each of the options' words that it may stand for. */
type Term = readonly string[];

/** "8gb" is also found as "8", and "w2378156" as "2378156". */
const withNumbers = (text: string): string[] =>
  wordsOf(text).flatMap((word) => [word, ...(word.match(/^[\d.]+(?=\D+$)|(?<=\D)\d{4,}$/) ?? [])]);

function profileOf(option: Option): Profile {
  const parts = Object.values(option.holds ?? {}).flatMap((held) => held.map(profileOf));
  const traits = Object.entries(option.traits ?? {}).map(([name, value]) => ({
    name,
    about: wordsOf(name),
    values: withNumbers(/^(?:yes|no)$/i.test(value) ? `${name} ${value}` : value),
    lacking: /^(?:no|not|non|none)\b/i.test(value),
  }));
  // A label repeats its traits and its parts, and those don't name the option itself.
  const repeated = new Set([...traits.flatMap(({ values }) => values), ...parts.flatMap(({ names }) => names)]);
  const label = withNumbers(option.label).filter((word) => !repeated.has(word));
  const names = [...label, ...[option.value, ...(option.words ?? [])].flatMap(withNumbers)];
  const had = traits.flatMap(({ about, values, lacking }) => (lacking ? [] : [...about, ...values]));
  return { option, names, traits, parts, all: new Set([...names, ...had]) };
}

/** One letter added, dropped, changed or swapped. Not at either end, where it makes another word: table, tablet. */
function isTypo(typed: string, word: string): boolean {
  if (typed.length < 5 || /\d/.test(typed + word) || typed.startsWith(word) || word.startsWith(typed)) return false;
  const at = [...typed].findIndex((letter, index) => letter !== word[index]);
  const [a, b] = [typed.slice(at), word.slice(at)];
  const swapped = `${a[1]}${a[0]}${a.slice(2)}`;
  return at > 0 && (a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || swapped === b);
}

/** "Shelf" is part of "bookshelf". */
const isPart = (typed: string, name: string): boolean =>
  /^\p{L}{4,}$/u.test(typed) && name.length > typed.length + 2 && (name.startsWith(typed) || name.endsWith(typed));

/** Makes the function that turns a clause's words into terms. A word that no option has becomes an empty term. */
function termReader(profiles: readonly Profile[], given: readonly string[]): (words: readonly string[]) => Term[] {
  const everyOne = profiles.flatMap((profile) => [profile, ...profile.parts]);
  const names = [...new Set(everyOne.flatMap((profile) => profile.names))];
  const traits = everyOne.flatMap((profile) => profile.traits.flatMap(({ about, values }) => [...about, ...values]));
  const known = [...new Set([...names, ...traits])].map((word) => ({ word, root: stem(word) }));
  const spelt = (test: (root: string) => boolean): Term =>
    known.filter(({ root }) => test(root)).map(({ word }) => word);
  const exactly = (typed: string, root = stem(typed)): Term => spelt((other) => other === root);
  const nothingNew = new Set(given.flatMap(withNumbers).map(stem));

  const termsOf = (typed: string): Term[] => {
    const exact = exactly(typed);
    if (isFiller(typed) && typed !== 'a') return [];
    if (exact.length === 0 && nothingNew.has(stem(typed))) return [];
    const term = [...exact, ...names.filter((name) => isPart(typed, name))];
    if (term.length > 0) return [term];
    // "Smartwatch" is "smart watch".
    const halves = [...typed.slice(0, 12)].map((_, at) => [exactly(typed.slice(0, at)), exactly(typed.slice(at))]);
    const pair = /\d/.test(typed) ? undefined : halves.find((both) => both.every((half) => half.length > 0));
    return pair ?? [spelt((root) => isTypo(stem(typed), root))];
  };
  return (words) => {
    const terms: Term[] = [];
    for (let at = 0; at < words.length; at++) {
      const [word = '', next] = words.slice(at, at + 2);
      // "Pay pal" is "PayPal".
      const joined = next && !/^\d/.test(word) ? exactly(word + next) : [];
      terms.push(...(joined.length > 0 ? [joined] : termsOf(word)));
      if (joined.length > 0) at++;
    }
    return terms;
  };
}

const among = (term: Term, words: readonly string[]): boolean => term.some((word) => words.includes(word));
const has = ({ all }: Profile, term: Term): boolean => term.some((word) => all.has(word));
const isNamed = ({ names }: Profile, terms: readonly Term[]): boolean => terms.some((term) => among(term, names));

/** What is not true of the option itself must be true of one thing in it: a red lamp and a blue desk hold no blue lamp. */
function covers(profile: Profile, clause: readonly Term[]): boolean {
  const rest = clause.filter((term) => !has(profile, term));
  return rest.length === 0 || profile.parts.some((part) => isNamed(part, clause) && covers(part, rest));
}

function endsIn({ label, value }: Option, digits: string): boolean {
  const numbers = label.match(/(?<![\d.\p{Sc}])\d{4,}(?!\.?\d)/gu) ?? [];
  return (numbers.length > 0 ? numbers : [value]).some((number) => number.endsWith(digits));
}

/** "The same size" keeps that trait of the pair. "The same" alone keeps each trait for which no value is given. */
function keepSame(fits: Profile[], profiles: Profile[], terms: Term[], unwanted: Term[], pair: Option): Profile[] {
  const traits = profiles.flatMap((profile) => profile.traits);
  const changed = traits.filter(
    ({ about, values }) =>
      terms.some((term) => among(term, values)) || unwanted.some((t) => among(t, [...about, ...values])),
  );
  const kept = Object.entries(pair.traits ?? {}).filter(([name]) => !changed.some((trait) => trait.name === name));
  return fits.filter(({ option }) => kept.every(([name, value]) => option.traits?.[name] === value));
}

function keepExtreme(fits: Profile[], { of, sign, ofTwo }: NonNullable<Phrase['extreme']>, pair?: Option): Profile[] {
  const measure = (option: Option): number =>
    sign * (of === 'price' ? Number(option.price) : Date.parse(`${option.date}`));
  if (ofTwo && pair) return fits.filter(({ option }) => measure(option) > measure(pair));
  const most = fits.reduce((best, { option }) => Math.max(best, measure(option)), Number.NEGATIVE_INFINITY);
  if (Number.isNaN(most) || (ofTwo && fits.length > 2)) return fits;
  return fits.filter(({ option }) => measure(option) === most);
}

/**
 * Finds the options of which every word is true. There is no score and no best guess: a word that fits no option may
 * name something that is not on offer, so then nothing fits.
 */
export function match<O extends Option>(words: string, options: readonly O[], setting: Setting = {}): Match<O> {
  const { given = [], pair } = setting;
  const exact = options.filter(({ value, label }) => [value, label].includes(words.trim()));
  if (exact.length > 0) return { fits: exact, telling: true };

  const phrase = readPhrase(words);
  const { ending, extreme, same, count } = phrase;
  const profiles = options.map(profileOf);
  const read = termReader(profiles, given);
  const wanted = phrase.wanted.map(read);
  const unwanted = phrase.unwanted.filter((clause) => clause.length > 0).map(read);
  const terms = wanted.flat();
  const telling = terms.length + unwanted.length > 0 || ending !== undefined || extreme !== undefined;
  if (unwanted.flat().some((term) => term.length === 0)) return { fits: [], telling };

  let fits = profiles.filter(
    (profile) =>
      wanted.every((clause) => covers(profile, clause)) &&
      !unwanted.some((clause) => covers(profile, clause)) &&
      (ending === undefined || endsIn(profile.option, ending)),
  );
  // "The laptop" is not the bag that has a laptop compartment.
  const named = fits.filter((profile) => profile.parts.length > 0 || isNamed(profile, terms));
  if (terms.length > 0 && !pair && (named.length > 0 || !phrase.pronoun)) fits = named;
  if (same && pair) fits = extreme ? [] : keepSame(fits, profiles, terms, unwanted.flat(), pair);
  if (extreme) fits = keepExtreme(fits, extreme, pair);
  return { fits: fits.map(({ option }) => option as O), telling, count };
}

/** Orders options by how many of the words they have, for a list that is too long to show whole. */
export function likeliestFirst<O extends Option>(words: readonly string[], options: readonly O[]): O[] {
  const profiles = options.map(profileOf);
  const terms = words.flatMap((text) => readPhrase(text).wanted).flatMap(termReader(profiles, []));
  const score = (profile: Profile): number =>
    terms.filter((term) => [profile, ...profile.parts].some((each) => has(each, term))).length;
  return profiles
    .map((profile) => ({ option: profile.option as O, score: score(profile) }))
    .sort((a, b) => b.score - a.score)
    .map(({ option }) => option);
}

/** The words that name an option, apart from its traits and what it holds. */
export const namesOf = (option: Option): readonly string[] => profileOf(option).names;
