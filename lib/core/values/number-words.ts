import { toCardinal as inGerman } from 'n2words/de-DE';
import { toCardinal as inEnglish } from 'n2words/en-US';
import { toCardinal as inSpanish } from 'n2words/es-ES';
import { toCardinal as inFrench } from 'n2words/fr-FR';
import { setOf, unaccented } from './text.ts';

/** What a word does in a number. */
export type Meaning =
  /** `room` is what may still be added to it: 10 for "twenty", and 100 for "doscientos". */
  | { readonly is: 'addend'; readonly value: number; readonly room: number }
  | { readonly is: 'scale' | 'fraction'; readonly value: number }
  | { readonly is: 'and' | 'point' | 'filler' };

export type Vocabulary = ReadonlyMap<string, Meaning>;

type Words = Readonly<Record<string, number>>;

interface Language {
  readonly spell: (value: number) => string;
  /** The forms that `spell` doesn't give. Each key lists words with the same value. */
  readonly addends: Words;
  readonly scales: Words;
  readonly fractions: Words;
  readonly and: string;
  readonly point: string;
  /** Skipped in "two and a half" and "half a million". */
  readonly filler?: string;
}

const LANGUAGES: Readonly<Record<string, Language>> = {
  en: {
    spell: inEnglish,
    addends: { nought: 0, fourty: 40 },
    scales: { dozen: 12, hundred: 100, 'thousand grand': 1e3, 'million millions': 1e6, billion: 1e9, trillion: 1e12 },
    fractions: { half: 0.5, quarter: 0.25 },
    and: 'and',
    point: 'point',
    filler: 'a an of',
  },
  es: {
    spell: inSpanish,
    addends: { 'un una': 1, 'veintiun veintiuna': 21, ciento: 100 },
    scales: { 'docena docenas': 12, mil: 1e3, 'millon millones': 1e6, 'billon billones': 1e12 },
    fractions: { 'medio media': 0.5 },
    and: 'y',
    point: 'coma punto',
  },
  de: {
    spell: inGerman,
    addends: { 'ein eine einen einem einer eines': 1, anderthalb: 1.5, zwo: 2 },
    scales: {
      ...{ dutzend: 12, hundert: 100, 'tausend tsd': 1e3, 'million millionen mio': 1e6 },
      ...{ 'milliarde milliarden mrd': 1e9, 'billion billionen': 1e12 },
    },
    fractions: { 'halb halbe halben halbes': 0.5 },
    and: 'und',
    point: 'komma',
  },
  fr: {
    spell: inFrench,
    addends: { une: 1, septante: 70, 'quatre-vingt quatre-vingts huitante': 80, nonante: 90 },
    scales: {
      ...{ 'douzaine douzaines': 12, 'cent cents': 100, mille: 1e3, 'million millions': 1e6 },
      ...{ 'milliard milliards md mds': 1e9, 'billion billions': 1e12 },
    },
    fractions: { 'demi demie': 0.5 },
    and: 'et',
    point: 'virgule',
  },
};

/** Scales that are read whatever the language. */
const COMMON_SCALES: Words = {
  ...{ 百: 100, '千 천': 1e3, '万 萬 만': 1e4, '亿 億 억': 1e8, 'lakh lakhs lac lacs': 1e5, 'crore crores': 1e7 },
  ...{ 'k ألف الف آلاف': 1e3, 'm mn مليون': 1e6, bn: 1e9 },
};

/** Scales only after a number, since each is also a letter, a name or a unit. */
export const NEEDS_COUNT: Set<string> = setOf(
  'k m mn bn md mds mio mrd tsd grand lac lacs millions 百 千 万 萬 천 만 억',
);

/** Numbers in another language that are also ordinary English, as "once" and "six cents" are. */
export const ALSO_ENGLISH: Set<string> = setOf('once elf null seize sept six cent cents media');

const entriesOf = (words: Words): [string, number][] =>
  Object.entries(words).flatMap(([list, value]) => list.split(' ').map((word): [string, number] => [word, value]));

function roomAfter(value: number, language: string): number {
  if (value >= 100) return 100;
  // French counts on from these: soixante-douze, quatre-vingt-onze, dix-sept.
  if (language === 'fr' && (value === 60 || value === 80)) return 20;
  return value % 10 === 0 && value >= (language === 'fr' ? 10 : 20) ? 10 : 0;
}

function vocabularyOf(language: string, { spell, addends, scales, fractions, ...joiners }: Language): Vocabulary {
  const values = [...Array(100).keys(), ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => digit * 100)];
  const spelt = values.flatMap((value): [string, number][] => {
    const word = spell(value);
    const typed = word.replace('ß', 'ss').replace('ü', 'ue').replace('ö', 'oe');
    const forms = [word, typed, word.replace('ß', 'ss'), word.replace(/ientos$/, 'ientas')];
    return /[ -]|hundert/.test(word) ? [] : forms.map((form) => [unaccented(form), value]);
  });
  const words = new Map<string, Meaning>();
  for (const [word, value] of [...spelt, ...entriesOf(addends)])
    words.set(word, { is: 'addend', value, room: roomAfter(value, language) });
  for (const [word, value] of entriesOf({ ...COMMON_SCALES, ...scales })) words.set(word, { is: 'scale', value });
  for (const [word, value] of entriesOf(fractions)) words.set(word, { is: 'fraction', value });
  for (const is of ['and', 'point', 'filler'] as const)
    for (const word of joiners[is]?.split(' ') ?? []) words.set(word, { is });
  return words;
}

let built: [string, Vocabulary][] | undefined;

/** Each language's number words. The given language comes first, as it settles what a "billion" is. */
export function vocabularies(first: string): [language: string, Vocabulary][] {
  built ??= Object.entries(LANGUAGES).map(([name, language]) => [name, vocabularyOf(name, language)]);
  return built.toSorted(([a], [b]) => Number(b === first) - Number(a === first));
}

/** German writes a number as one word. This gives its parts, or else the word itself. */
export function partsOfWord(word: string): string[] {
  if (word.length > 100 || !/hundert|tausend|einhalb/.test(word)) return [word];
  const parts = word
    .replace(/einhalb$/, ' und halb')
    .replace(/(hundert|tausend)(und)?/g, ' $1 $2 ')
    .split(' ')
    .filter(Boolean);
  return parts.every((part) => vocabularies('de')[0]?.[1].has(part)) ? parts : [word];
}
