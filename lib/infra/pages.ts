import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { buildSync } from 'esbuild';
import { IS_SOURCE, ownFile } from '../package-root.ts';

export const PAGE_SOURCE = 'lib/pages';

/** Each page, with the notices of the libraries in its script. */
export const PAGES = {
  playground: 'Preact, MIT License, Copyright (c) 2015-present Jason Miller',
  desk: 'Preact and oauth4webapi, MIT License, Copyright (c) 2015-present Jason Miller, (c) 2022 Filip Skokan',
} as const;

export type Page = keyof typeof PAGES;

/** A page's files, by name. The package ships these prebuilt. */
export function pageFiles(page: Page): Record<string, Uint8Array> {
  if (!IS_SOURCE) {
    const dir = ownFile(`pages/${page}`);
    return Object.fromEntries(readdirSync(dir).map((name) => [name, readFileSync(`${dir}/${name}`)]));
  }
  const sources = [`${page}/index.html`, `${page}/main.tsx`, 'shared/icon.svg', 'shared/styles/main.css'];
  const { outputFiles } = buildSync({
    entryPoints: sources.map((name) => ownFile(`${PAGE_SOURCE}/${name}`)),
    entryNames: '[name]',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    banner: { js: `/*! Includes ${PAGES[page]} */` },
    outdir: page,
    write: false,
  });
  return Object.fromEntries(outputFiles.map(({ path, contents }) => [basename(path), contents]));
}
