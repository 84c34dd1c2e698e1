import type { Command } from 'commander';
import { type CatalogFolder, loadCatalog } from '../catalog/folder.ts';
import { whyNotLockable, whyNotLocked, writeLockFile } from '../catalog/lock.ts';
import { counted } from '../catalog/wording.ts';
import { digest } from '../core/digest.ts';
import { registerAudit } from './catalog-audit.ts';
import { registerDiff } from './catalog-diff.ts';
import { registerRevoke } from './catalog-revoke.ts';
import { catalogOption, example, jsonOption } from './options.ts';
import { print, printJson, warn } from './terminal.ts';

export function register(program: Command): void {
  const catalog = program
    .command('catalog')
    .description('lock, check, review, revoke and renew a catalog')
    .addHelpText('after', example('catalog check'));
  registerLock(catalog);
  registerAudit(catalog);
  registerDiff(catalog);
  registerRevoke(catalog);
}

interface Options {
  readonly catalog: string;
  readonly json?: boolean;
}

function report({ manifest }: CatalogFolder, problem: string | undefined, { json }: Options): void {
  const { name, version, actions } = manifest;
  if (problem) process.exitCode = 1;
  if (json) printJson({ ok: !problem, name, version, digest: digest(manifest), problem });
  else if (problem) warn(`error: ${problem}`);
  else print(`${name} ${version} is locked, with ${counted(Object.keys(actions).length, 'action')}.`);
}

function registerLock(catalogCommand: Command): void {
  catalogCommand
    .command('lock')
    .description("write the catalog's manifest to catalog.lock.json")
    .addOption(catalogOption())
    .addOption(jsonOption())
    .addHelpText('after', example('catalog lock --catalog catalog/support'))
    .action((options: Options) => {
      const catalog = loadCatalog(options.catalog);
      const problem = whyNotLockable(catalog);
      if (!problem) writeLockFile(catalog);
      report(catalog, problem, options);
    });

  catalogCommand
    .command('check')
    .description('fail unless the catalog is sound and matches its lock file')
    .addOption(catalogOption())
    .addOption(jsonOption())
    .addHelpText('after', example('catalog check --catalog catalog/support'))
    .action((options: Options) => {
      const catalog = loadCatalog(options.catalog);
      report(catalog, whyNotLocked(catalog), options);
    });
}
