import type { ValueSchema } from '../../../core/manifest.ts';
import type { Tool } from '../prompt.ts';
import { wordsOf } from '../words.ts';

/** Words that can't be inside the name of a thing, and so show where it ends. */
const ENDS_A_NAME = `
  a an the my our your this that these those i it they we you he she me them which who what when where if because since as so
  and or but not of for from to in into on at by with without via about back off is are was were be been has have had do does
  did can could will would should must want need needs came come comes got went goes keeps looks seems stopped
  please instead yet still already again now too also just today yesterday asap though
`
  .trim()
  .split(/\s+/);
// A past tense ends a name too, unless it comes first: "the lamp arrived", "the wired mouse".
const WORD = `(?!(?:${ENDS_A_NAME.join('|')})(?![\\p{L}-])|\\w+n['’]t)[\\p{L}\\p{N}](?:[\\p{L}\\p{N}%-]|\\.(?=\\d))*(?![\\p{L}\\p{N}'’])`;
const NAME = `${WORD}(?: (?!\\p{L}{3,}ed\\b)${WORD}){0,7}`;
const THING = `(?:everything|(?:(?:all|both)(?: of)?(?: the| my)?|the|my|our|this|these) ${NAME})`;
const EXCEPT = `(?: (?:except|but) ${THING})?`;
const AND = '(?:,? and(?: also)?|,) ';
/** What may trail a thing without changing it: "I ordered", or "from" an order that is already taken. */
const ASIDE = '(?: I (?:just )?\\w+| (?:in|from) (?:order )?\0+)?';
const ID = /#[a-z]*-?\d{3,}\b|\b[a-z]+[-_a-z]*\d{4,}\b/giu;
const MAX_WORDS_LENGTH = 200;
/** Stands in for each letter that a pick has taken, so that no other takes it too. */
const TAKEN = '\0';

const all = (pattern: string, text: string): RegExpExecArray[] => [
  ...text.matchAll(new RegExp(`\\b${pattern}`, 'giu')),
];

export const isPick = (schema: ValueSchema): boolean => (schema.items ?? schema).format === 'words';

/** The words that stand for one pick: an id, a name with its own noun ("the order with the lamp"), or one like its samples. */
function findSingle(text: string, name: string, { description = '' }: ValueSchema): string | undefined {
  const noun = wordsOf(name)[0] ?? name;
  const samples = [...description.matchAll(/"([^"]+)"/g)].flatMap(([, sample = '']) => wordsOf(sample.toLowerCase()));
  const cues = samples.filter((word) => !ENDS_A_NAME.includes(word));
  const contents = `(?: (?:with|without|for|containing) ${THING}(?:${AND}(?:${THING}|${NAME}))*| ending in \\d+| I just placed)?`;
  const found = [
    ...all(`(?:the|my|our|this) (?:${WORD} ){0,4}${noun}\\b${cues.length > 0 ? '' : contents}`, text),
    ...(cues.length > 0
      ? all(`(?:(?:the|my) (?:${WORD} ){0,2})?(?:(?:${cues.join('|')})\\b ?)+(?:ending in \\d+)?`, text)
      : []),
  ].map(([words]) => words.trim());
  // "The order" says less than "the lamp order". Two that each say something leave it in doubt.
  const telling = found.filter((words) => wordsOf(words).slice(-2)[0] !== wordsOf(words)[0] || !words.endsWith(noun));
  const longest = telling.filter((words) => !telling.some((other) => other !== words && other.includes(words)));
  return new Set(longest).size > 1 ? undefined : (longest[0] ?? found[0]);
}

/** What the request is about: the things after a verb of the tool's examples, or else the first that it names. */
function findObjects(text: string, { name, examples }: Tool): RegExpExecArray[] {
  const before = examples.flatMap((example) =>
    all(`(${WORD}|back) (?=${THING})`, example).map(([, verb = '']) => verb),
  );
  const verbs = [...wordsOf(name), ...before].map((verb) => verb.replaceAll('.', '\\.')).join('|');
  const things = `${THING}${EXCEPT}(?:${ASIDE}${AND}${THING})*`;
  const [run] = [...all(`(?<=\\b(?:${verbs})(?:ing)? )${things}`, text), ...all(things, text)];
  if (!run) return [];
  return all(`${THING}${EXCEPT}`, TAKEN.repeat(run.index) + run[0]);
}

/** What follows a thing in "swap the lamp for a blue one". */
function findCounterpart(text: string, thing: RegExpExecArray): string | undefined {
  const rest = text.slice(thing.index + thing[0].length);
  const lead = `(?:^${ASIDE}|\\b(?:it|them)) (?:for|to|with) `;
  const words = new RegExp(`${lead}((?:[^.!?\\n\0]|\\.\\d)+)`, 'iu').exec(rest)?.[1];
  return words?.replace(/(?:[ ,;]+(?:and|on|use|using|with|from|to|in|instead|please))*[ ,;]*$/i, '');
}

/**
 * Copies the requester's words for a tool's picks. It knows English word order and nothing of the options, which is
 * enough for a plain request. Words that it gets wrong match no option, and lead to a question.
 */
export function fillPicks(tool: Tool, request: string): Record<string, string | string[]> {
  const picks = Object.entries(tool.properties).filter(([, schema]) => isPick(schema));
  const singles = picks.filter(([, schema]) => !schema.items);
  const [list, pairedList] = picks.filter(([, schema]) => schema.items).map(([name]) => name);
  const values: Record<string, string | string[]> = {};
  if (picks.length === 0) return values;

  let text = request;
  for (const [place, [name, schema]] of singles.entries()) {
    // An id that is dropped would let a sole option be taken in its place.
    const words = text.match(ID)?.find((id) => place === 0 || !id.startsWith('#')) ?? findSingle(text, name, schema);
    if (!words) continue;
    values[name] = words;
    text = text.replace(words, TAKEN.repeat(words.length));
  }
  const things = findObjects(text, tool).slice(0, 20);
  const [first] = things;
  const [single] = singles[0] ?? [];
  const numbers = text.match(/\b\d{6,}\b/g);
  if (first && list) values[list] = things.map(([words]) => words);
  else if (list && numbers) values[list] = numbers.slice(0, 20);
  else if (first && single) values[single] ??= first[0];
  const counterpart = first && things.length === 1 && findCounterpart(text, first);
  if (counterpart && pairedList) values[pairedList] = [counterpart];

  const isShort = (words: string): boolean => words.length <= MAX_WORDS_LENGTH;
  return Object.fromEntries(Object.entries(values).filter(([, words]) => [words].flat().every(isShort)));
}
