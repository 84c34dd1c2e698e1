import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { IS_SOURCE, ownFile } from '../package-root.ts';

/** Only tests and local runs in the checkout set the variable, so whatever is deployed is built afresh. */
export const cachesBuilds = (): boolean => IS_SOURCE && process.env.ACTION_SELECTOR_CACHE_BUILDS === 'true';

/** Makes something only if nothing was made from these inputs before, by any process. `npm ci` empties the cache. */
export function cachedBuild(inputs: readonly (string | Uint8Array)[], make: () => Uint8Array): Uint8Array {
  if (!cachesBuilds()) return make();
  // The lock file stands for the contents of every library, and the other two files hold the build's options.
  const tools = ['package-lock.json', 'lib/infra/bundles.ts', 'lib/infra/selector-function.ts'];
  const hash = createHash('sha256');
  for (const input of [...tools.map((name) => readFileSync(ownFile(name))), ...inputs])
    hash.update(`${input.length}:`).update(input);
  const dir = ownFile('node_modules/.cache/action-selector');
  const [file, draft] = [join(dir, hash.digest('hex')), join(dir, randomUUID())];
  if (!existsSync(file)) {
    mkdirSync(dir, { recursive: true });
    writeFileSync(draft, make());
    renameSync(draft, file);
  }
  return readFileSync(file);
}
