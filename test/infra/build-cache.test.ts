import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { cachedBuild } from '../../lib/infra/build-cache.ts';
import { bundle } from '../../lib/infra/bundles.ts';

it('builds once for the same inputs, and tells apart inputs that only join to the same text', () => {
  const [id, make] = [randomUUID(), vi.fn(() => Buffer.from(randomUUID()))];
  const first = cachedBuild([id, 'ab', 'c'], make);
  expect(cachedBuild([id, 'ab', 'c'], make)).toEqual(first);
  expect(cachedBuild([id, 'a', 'bc'], make)).not.toEqual(first);
  expect(make).toHaveBeenCalledTimes(2);
});

it('bundles again when an imported file changes', () => {
  const dir = mkdtempSync(join(tmpdir(), 'bundle-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, 'entry.ts'), "export { word } from './word.ts';");
  for (const word of ['before', 'after']) {
    writeFileSync(join(dir, 'word.ts'), `export const word = '${word}';`);
    expect(Buffer.from(bundle({ entry: join(dir, 'entry.ts') }).get('entry')).toString()).toContain(`"${word}"`);
  }
});
