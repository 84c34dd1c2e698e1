import { readFileSync, statSync } from 'node:fs';
import { UsageError } from './usage-error.ts';

const MAX_MEGABYTES = 100;

/** Reads UTF-8 and nothing else: a rule about "Zürich" that was read in the wrong encoding would never apply. */
export function readText(file: string): string {
  try {
    if (statSync(file).size <= MAX_MEGABYTES * 2 ** 20)
      return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (cause) {
    if (cause instanceof TypeError) throw new UsageError(`${file} is not UTF-8 text. Save it as UTF-8.`, { cause });
    throw new UsageError(`${file} could not be read (${(cause as Error).message}). Check the path.`, { cause });
  }
  throw new UsageError(`${file} is larger than ${MAX_MEGABYTES} MB. Split it.`);
}
