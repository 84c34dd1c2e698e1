import { NO_ACTION } from '../../core/manifest.ts';
import type { Encoder } from './encoder.ts';
import { idMask } from './id-mask.ts';
import type { Tool } from './prompt.ts';
import { storedVectors } from './stored-vectors.ts';
import { findListed, isPhrase } from './values/phrases.ts';
import { dot, mean, unit, type Vector } from './vector.ts';
import { wordsOf } from './words.ts';

// One set of constants serves every catalog.
/** How much a tool's nearest example counts, against the centre of them all. */
const NEAREST_WEIGHT = 0.15;
/** A tool whose examples are less alike than is typical accepts texts from further away, and the other way round. */
const TYPICAL_COHESION = 0.5;
const COHESION_WEIGHT = 0.35;
/** Few examples cover little of what people will say, so each tool is taken to have some more that are far apart. */
const UNSEEN_EXAMPLES = { count: 3, cohesion: 0.3 };
/** How much a lead over the second tool adds to confidence. */
const LEAD_WEIGHT = 0.5;
/** A list that fits a tool's properties, such as an address, speaks for the tool, though its names mean little. */
const LIST_BONUS = 0.2;

/** The tool that a text is most like. Confidence is on the scale of a cosine, and is no probability. */
export interface Match {
  readonly tool: Tool;
  readonly confidence: number;
}

/** Matches a text of a sentence or two with a tool. */
export type Classifier = (text: string) => Promise<Match>;

type Scorer = (query: Vector, text: string) => number;

/** Learns one or more tools from their names, descriptions and examples. */
export async function fitClassifier(encoder: Encoder, tools: readonly Tool[]): Promise<Classifier> {
  const withoutIds = idMask(tools);
  const scorers: { tool: Tool; score: Scorer }[] = [];
  for (const tool of tools) {
    const isAction = tool.name !== NO_ACTION;
    const texts = isAction ? [wordsOf(tool.name).join(' '), tool.description, ...tool.examples] : tool.examples;
    const vectors = await storedVectors(encoder, [...new Set(texts.filter(Boolean).map(withoutIds))]);
    // What is out of scope has no centre: each of those examples stands alone.
    scorers.push({ tool, score: isAction ? actionScorer(tool, vectors) : (query) => nearest(query, vectors) });
  }

  return async (text) => {
    const query = await encoder.embed(withoutIds(text));
    const ranking = scorers
      .map(({ tool, score }) => ({ tool, score: score(query, text) }))
      .sort((a, b) => b.score - a.score);
    const [best, second] = ranking;
    if (!best) throw new RangeError('A classifier needs at least one tool.');
    return { tool: best.tool, confidence: best.score + LEAD_WEIGHT * (best.score - (second?.score ?? 0)) };
  };
}

function actionScorer(tool: Tool, vectors: readonly Vector[]): Scorer {
  const phrases = Object.entries(tool.properties).filter(([, schema]) => isPhrase(schema));
  const centre = unit(mean(vectors));
  const allowance = COHESION_WEIGHT * (TYPICAL_COHESION - cohesionOf(vectors));
  return (query, text) =>
    likeness(query, centre, vectors) + allowance + (findListed(text, phrases).size > 0 ? LIST_BONUS : 0);
}

/** How like the others an example is, on average. */
function cohesionOf(vectors: readonly Vector[]): number {
  if (vectors.length < 2) return UNSEEN_EXAMPLES.cohesion;
  const sum = mean(vectors).map((value) => value * vectors.length);
  let total = UNSEEN_EXAMPLES.count * UNSEEN_EXAMPLES.cohesion;
  for (const [index, vector] of vectors.entries()) {
    const centreOfOthers = unit(sum.map((value, at) => value - (vector[at] as number)));
    total += likeness(vector, centreOfOthers, vectors.toSpliced(index, 1));
  }
  return total / (UNSEEN_EXAMPLES.count + vectors.length);
}

function likeness(query: Vector, centre: Vector, examples: readonly Vector[]): number {
  return (1 - NEAREST_WEIGHT) * dot(query, centre) + NEAREST_WEIGHT * nearest(query, examples);
}

function nearest(query: Vector, examples: readonly Vector[]): number {
  return examples.reduce((best, example) => Math.max(best, dot(query, example)), 0);
}
