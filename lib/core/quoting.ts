import type { Scalar } from './manifest.ts';

/** Makes case, spacing, Unicode form, invisible characters and the kind of hyphen irrelevant. */
export function fold(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\u2010-\u2013\u2212]/g, '-')
    .replace(/\u2019/g, "'")
    .replace(/\s+/g, ' ')
    .toUpperCase()
    .trim();
}

// These scripts put no space between words, so a token may start or end at any of their letters.
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{scx=${script}}`)
  .join('');
const WORD = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}_])`;
// NFKC writes ½ with U+2044.
const IN_NUMBER = "[.,'\\u2044]";
const ADDRESS = "[\\p{L}\\p{N}_.+'-]";

/** Places where a token goes on, each as the text behind and the text ahead. */
const JOINS = [
  [WORD, WORD],
  // ORD-10001, ana@example.com and 5,000 are one token each.
  [WORD, `[-@]${WORD}`],
  [`${WORD}[-@]`, WORD],
  ['\\p{N}', `${IN_NUMBER}\\p{N}`],
  [`\\p{N}${IN_NUMBER}`, '\\p{N}'],
  // Elsewhere a dot may end a sentence, but ana@example.com is not in bo.ana@example.com or ana@example.com.au.
  [`${WORD}[.+']`, `${ADDRESS}{1,64}@`],
  [WORD, `[.+']${ADDRESS}{1,64}@`],
  [`@${ADDRESS}{1,253}`, `\\.${WORD}`],
  [`@${ADDRESS}{1,253}\\.`, WORD],
  // A sign or a leading point belongs to its number.
  ['-\\p{Sc}?', '\\p{N}'],
  ['(?<![\\p{L}.])\\.', '\\p{N}'],
];
const PATH_JOINS = [
  ['[/\\\\]', '[^]'],
  ['[^]', '[/\\\\]'],
  [WORD, `\\.${WORD}`],
  ['\\.', WORD],
];

const anyOf = (joins: string[][]): RegExp =>
  new RegExp(joins.map(([behind, ahead]) => `(?<=${behind})(?=${ahead})`).join('|'), 'uy');

const INSIDE_TOKEN = anyOf(JOINS);
const INSIDE_PATH = anyOf([...JOINS, ...PATH_JOINS]);

function standsAlone(foldedText: string, spelling: string, inside: RegExp): boolean {
  const needle = fold(spelling);
  if (needle === '') return false;
  const isInside = (index: number): boolean => {
    inside.lastIndex = index;
    return inside.test(foldedText);
  };
  for (let at = foldedText.indexOf(needle); at !== -1; at = foldedText.indexOf(needle, at + 1)) {
    if (!isInside(at) && !isInside(at + needle.length)) return true;
  }
  return false;
}

function spellings(value: Scalar, prefix?: string): string[] {
  if (typeof value === 'number') {
    return [0, 2].flatMap((minimumFractionDigits) => {
      const grouped = value.toLocaleString('en', { minimumFractionDigits, maximumFractionDigits: 20 });
      return [grouped, grouped.replaceAll(',', '')];
    });
  }
  const text = String(value);
  if (!prefix) return [text];
  const body = text.slice(prefix.length);
  return [text, body, stem(prefix) + body];
}

/** Whether a value stands in the folded text as whole tokens. */
export function isQuoted(foldedText: string, value: Scalar, prefix?: string): boolean {
  return spellings(value, prefix).some((spelling) => standsAlone(foldedText, spelling, INSIDE_TOKEN));
}

/** Like `isQuoted`, but `q3.csv` is not in `../q3.csv`. */
export function isQuotedPath(foldedText: string, path: string): boolean {
  return standsAlone(foldedText, path, INSIDE_PATH);
}

const stem = (prefix: string): string => prefix.replace(/[-_ #:]$/, '');

/** Spells an id the catalog's way: `ord-10001`, `ORD 10001`, `#10001` and `10001` all become `ORD-10001`. */
export function withPrefix(typed: string, prefix: string): string {
  const id = typed.normalize('NFKC').trim().replace(/^#/, '');
  const start = stem(prefix);
  const hasPrefix = id.slice(0, start.length).toUpperCase() === start.toUpperCase();
  return prefix + (hasPrefix ? id.slice(start.length).replace(/^[-_ #:\u2010-\u2013]/, '') : id);
}
