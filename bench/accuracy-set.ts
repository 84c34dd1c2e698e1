import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Action } from '../lib/catalog/action.ts';
import { buildManifest } from '../lib/catalog/build-manifest.ts';
import { type Param, quoted } from '../lib/catalog/params.ts';
import { NO_ACTION } from '../lib/core/manifest.ts';
import type { Case, MeasuredCatalog } from '../lib/eval/case.ts';
import { readRows } from '../lib/rows.ts';
import { UsageError } from '../lib/usage-error.ts';

const ROLE = 'user';
const MAX_SLOT_LENGTH = 200;

const Name = z.union([z.string(), z.number().transform(String)]);
const Intent = z.object({
  id: Name,
  description: z.string().optional(),
  examples: z.array(z.string()).default([]),
  slots: z.array(z.string()).default([]),
});
const Label = z.object({
  text: z.string(),
  action: Name.nullable(),
  params: z.record(z.string(), z.unknown()).nullish(),
});

/** A public data set as a catalog and its cases. */
export interface LabelledSet {
  readonly catalog: MeasuredCatalog;
  readonly cases: readonly Case[];
}

const wordsOf = (name: string): string =>
  name
    .replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();

/** Gives each name an identifier of its own that a catalog accepts: `AddToPlaylist` becomes `add_to_playlist`. */
function identifiers(names: readonly string[]): Map<string, string> {
  const taken = new Set([NO_ACTION, 'constructor']);
  return new Map(
    names.map((name) => {
      const stem = wordsOf(name)
        .replace(/[^a-z0-9]+/g, '_')
        .replace(/^(?![a-z])/, 'x')
        .slice(0, 56);
      let id = stem;
      for (let suffix = 2; taken.has(id); suffix++) id = `${stem}_${suffix}`;
      taken.add(id);
      return [name, id];
    }),
  );
}

function slotParam(slot: string): Param {
  const value = z.string().regex(/^.+$/).max(MAX_SLOT_LENGTH);
  return quoted(value.describe(`The ${wordsOf(slot)}.`).optional());
}

function readIntents(file: string): z.infer<typeof Intent>[] {
  try {
    return z.array(Intent).parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (cause) {
    const detail = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
    throw new UsageError(`${file} must be a JSON list of {"id", "examples", "slots"}: ${detail}`, { cause });
  }
}

/** Builds a catalog from a folder's `actions.json`, in the same way for every set, and reads `SPLIT.jsonl`. */
export function readSet(dir: string, split: string): LabelledSet {
  const intents = readIntents(join(dir, 'actions.json'));
  const ids = identifiers(intents.map(({ id }) => id));
  const slotIds = identifiers([...new Set(intents.flatMap(({ slots }) => slots))]);
  const actions = intents.map(
    ({ id, description, examples, slots }): Action => ({
      id: ids.get(id) as string,
      description: description?.trim() || wordsOf(id) || id,
      examples: examples.filter((example) => example.trim()),
      effect: 'read',
      params: Object.fromEntries(slots.map((slot) => [slotIds.get(slot), slotParam(slot)])),
      handler: () => null,
      reply: () => '',
    }),
  );
  const sampleCaller = { subject: 'benchmark', role: ROLE };
  const roles = { [ROLE]: [...ids.values()] };
  const description = 'People send requests to an assistant.';
  const manifest = buildManifest({ name: 'benchmark', version: '1.0.0', description, roles, sampleCaller }, actions);

  const file = join(dir, `${split}.jsonl`);
  const cases = readRows(file).map((row): Case => {
    const label = Label.safeParse('fields' in row && row.fields).data;
    const expected = label?.action ? ids.get(label.action) : null;
    if (!label || expected === undefined) {
      throw new UsageError(`${file}, line ${row.line}: give a "text", and an "action" from actions.json or null.`);
    }
    const params = Object.entries(label.params ?? {}).map(([slot, value]) => [slotIds.get(slot) ?? slot, value]);
    const expectedParams = expected && label.params ? Object.fromEntries(params) : undefined;
    return { line: row.line, text: label.text, role: ROLE, expected, expectedParams };
  });
  return { catalog: { manifest, sampleCaller }, cases };
}
