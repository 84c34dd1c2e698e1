import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { require as requireTypeScript } from 'tsx/cjs/api';
import type { Manifest } from '../core/manifest.ts';
import { readText } from '../read-text.ts';
import { UsageError } from '../usage-error.ts';
import type { Action } from './action.ts';
import { buildManifest } from './build-manifest.ts';
import type { Catalog, SampleCaller } from './catalog.ts';
import { catalogFileIn } from './catalog-file.ts';
import { validatePolicy } from './policy-schema.ts';

const POLICY_FILE = 'policy.cedar';

export interface CatalogFolder {
  readonly dir: string;
  readonly manifest: Manifest;
  readonly sampleCaller: SampleCaller;
  /** Each action's source file, by id. */
  readonly actionFiles: Readonly<Record<string, string>>;
}

/** Loads a TypeScript file's default export. `expected` completes "must end in `export default ...`". */
export function loadDefaultExport<T>(file: string, expected: string): T {
  let exported: T | undefined;
  try {
    exported = requireTypeScript(file, import.meta.url).default;
  } catch (cause) {
    const message = cause instanceof Error ? cause.message.split('\nRequire stack')[0] : cause;
    throw new UsageError(`${file} could not be loaded: ${message}`, { cause });
  }
  if (!exported) throw new UsageError(`${file} has no default export. Write: export default ${expected}`);
  return exported;
}

function readPolicy(dir: string): string | undefined {
  const files = readdirSync(dir).filter((name) => /^[^.].*\.cedar(\.txt)?$/i.test(name));
  // Rules that are never read would look like safeguards.
  const stray = files.find((name) => name !== POLICY_FILE);
  if (stray) throw new UsageError(`${join(dir, stray)} would be ignored. Put its rules in ${POLICY_FILE}.`);
  return files.length > 0 ? readText(join(dir, POLICY_FILE)) : undefined;
}

/** Reads `catalog.ts`, the files in `actions/` and `policy.cedar`, and builds the manifest. */
export function loadCatalog(folder: string): CatalogFolder {
  const dir = resolve(folder);
  const [catalogFile, actionsDir] = [catalogFileIn(dir), join(dir, 'actions')];
  const catalog = loadDefaultExport<Catalog>(catalogFile, 'defineCatalog({ ... })');
  const actions = (existsSync(actionsDir) ? readdirSync(actionsDir) : [])
    .filter((name) => /^[^.].*(?<!\.(test|spec|d))\.ts$/.test(name))
    .map((name) => join(actionsDir, name))
    .map((file) => ({ file, action: loadDefaultExport<Action>(file, 'defineAction({ ... })') }));

  const manifest = buildManifest(
    catalog,
    actions.map(({ action }) => action),
    readPolicy(dir),
  );
  validatePolicy(manifest);
  const actionFiles = Object.fromEntries(actions.map(({ action, file }) => [action.id, file]));
  return { dir, manifest, sampleCaller: catalog.sampleCaller, actionFiles };
}
