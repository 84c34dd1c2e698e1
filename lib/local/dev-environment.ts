import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { require as requireTypeScript } from 'tsx/cjs/api';
import type { CatalogFolder } from '../catalog/folder.ts';
import { INSTEAD_OF_STACKS, type SelectorStacksProps } from '../infra/environments.ts';
import type { ActionSelectorProps } from '../infra/props.ts';
import { readText } from '../read-text.ts';

/** The file that `cdk.json` runs, if it declares environments. No other app is run, since it could do anything. */
export function appFile(): string | undefined {
  if (!existsSync('cdk.json')) return undefined;
  const [file] = /[\w./-]+\.[cm]?[jt]s\b/.exec(/"app"\s*:.*/.exec(readText('cdk.json'))?.[0] ?? '') ?? [];
  return file && existsSync(file) && readText(file).includes('addSelectorStacks') ? resolve(file) : undefined;
}

/** Runs the app as far as its call of `addSelectorStacks`, and gives what it passes. */
function declaredIn(file: string): SelectorStacksProps | undefined {
  let declared: SelectorStacksProps | undefined;
  Reflect.set(globalThis, INSTEAD_OF_STACKS, (props: SelectorStacksProps) => {
    declared = props;
    throw new Error('The app has said all that a local run needs.');
  });
  try {
    requireTypeScript(file, import.meta.url);
  } catch (error) {
    const cause = String(error).split('\n')[0];
    if (!declared) process.stderr.write(`warning: actions run with default settings, since ${file} failed: ${cause}\n`);
  }
  return declared;
}

/** The settings that the app's dev environment gives this catalog's actions. */
export function devActions(file: string, { dir, manifest }: CatalogFolder): ActionSelectorProps['actions'] {
  const { catalogs = {}, environments = {} } = declaredIn(file) ?? {};
  if (!Object.values(catalogs).some((folder) => resolve(folder) === dir)) return undefined;
  // An environment's settings are for all of its catalogs.
  return Object.fromEntries(
    Object.entries(environments.dev?.actions ?? {}).filter(([id]) => Object.hasOwn(manifest.actions, id)),
  );
}
