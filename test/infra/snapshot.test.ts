import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { synthesize } from '../../lib/local/synthesize.ts';

// A hash changes with any edit to the code, and would bury the changes that a reviewer has to see.
const HASHES = /[0-9a-f]{64}(?=\.zip)|[A-Za-z0-9+/]{43}=/g;

it("keeps the support stack's template, unless `vitest --update` accepts a change", async () => {
  const { dir, templateFile } = await synthesize({ catalog: 'catalog/support' });
  const template = JSON.parse(readFileSync(join(dir, templateFile), 'utf8').replace(HASHES, 'HASH'));
  // A line for each resource, so that a diff names what changed.
  const lines = Object.entries({ ...template.Resources, ...template.Outputs }).map((entry) => JSON.stringify(entry));
  await expect(`${lines.sort().join('\n')}\n`).toMatchFileSnapshot('support-template.snap');
});
