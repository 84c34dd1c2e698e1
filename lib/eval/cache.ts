import { accessSync, constants, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../core/digest.ts';
import { UsageError } from '../usage-error.ts';
import type { AnswerSource, ModelResult } from './answers.ts';

export interface CacheOptions {
  readonly dir: string;
  /** Where the model is served. The request itself names only its id. */
  readonly endpoint: string;
  /** Asks again, and replaces what is stored. */
  readonly fresh?: boolean;
}

/** Stores each answer as it arrives, in a file named after the whole request. Errors are never stored. */
export function withCache(source: AnswerSource, { dir, endpoint, fresh }: CacheOptions): AnswerSource {
  // Checked now, before any answer is paid for.
  saving(dir, () => {
    mkdirSync(dir, { recursive: true });
    accessSync(dir, constants.W_OK);
  });
  return async (request) => {
    const file = join(dir, `${sha256(JSON.stringify([endpoint, request]))}.json`);
    const stored = fresh ? undefined : readAnswer(file);
    if (stored) return { ...stored, cached: true };
    const answer = await source(request);
    saving(dir, () => writeFileSync(file, JSON.stringify(answer)));
    return answer;
  };
}

/** A file that was cut short is not valid JSON, so it counts as missing. */
function readAnswer(file: string): ModelResult | undefined {
  try {
    const answer: ModelResult = JSON.parse(readFileSync(file, 'utf8'));
    return answer.proposal && answer.usage ? answer : undefined;
  } catch {
    return undefined;
  }
}

function saving(dir: string, write: () => void): void {
  try {
    write();
  } catch (cause) {
    const fix = 'Free some space, or run from a folder that you can write to.';
    throw new UsageError(`Answers can't be saved in ${dir} (${(cause as Error).message}). ${fix}`, { cause });
  }
}
