import type { Command } from 'commander';
import type { Change, Direction } from '../catalog/diff/change.ts';
import { compareManifests } from '../catalog/diff/manifests.ts';
import { readLockFile } from '../catalog/lock.ts';
import { code } from '../catalog/wording.ts';
import type { Manifest } from '../core/manifest.ts';
import { example } from './options.ts';
import { addFormats, type FormatOptions, type Layout, layoutOf, printLines } from './review-layout.ts';
import { printJson } from './terminal.ts';

interface Options extends FormatOptions {
  readonly failOnWider?: boolean;
}

const HEADINGS: Record<Direction, string> = {
  wider: 'Wider',
  narrower: 'Narrower',
  neutral: 'Neither wider nor narrower',
};

function report(before: Manifest, after: Manifest, changes: readonly Change[], layout: Layout): string[] {
  const sections = Object.entries(HEADINGS).flatMap(([direction, heading]) => {
    const texts = changes.filter((change) => change.direction === direction).map(({ text }) => text);
    return texts.length > 0 ? layout.section(`${heading} (${texts.length})`, texts) : [];
  });
  const isWider = changes.some(({ direction }) => direction === 'wider');
  return [
    layout.title(`Catalog ${code(after.name)}, from ${before.version} to ${after.version}`),
    ...(isWider ? [] : ['', changes.length > 0 ? 'Nothing got wider.' : 'Nothing changed.']),
    ...sections,
    '',
    "A lock file holds neither handlers' code nor IAM grants, so review those separately.",
  ];
}

export function registerDiff(catalogCommand: Command): void {
  const command = catalogCommand
    .command('diff')
    .description('say what got wider and what got narrower between two lock files')
    .argument('<old>', 'the earlier catalog.lock.json')
    .argument('<new>', 'the later one')
    .option('--fail-on-wider', 'exit with 1 if anything got wider')
    .addHelpText('after', example('catalog diff old.lock.json catalog/catalog.lock.json --markdown --fail-on-wider'));
  addFormats(command).action((oldFile: string, newFile: string, options: Options) => {
    const [before, after] = [readLockFile(oldFile), readLockFile(newFile)];
    const changes = compareManifests(before, after);
    const wider = changes.some(({ direction }) => direction === 'wider');
    if (options.json) printJson({ name: after.name, from: before.version, to: after.version, wider, changes });
    else printLines(report(before, after, changes, layoutOf(options)));
    if (wider && options.failOnWider) process.exitCode = 1;
  });
}
