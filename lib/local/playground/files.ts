import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { own } from '../../core/manifest.ts';
import { IS_SOURCE, ownFile } from '../../package-root.ts';

export const PAGE_SOURCE = 'lib/pages';

const FILES: Record<string, { readonly name: string; readonly type: string }> = {
  '/': { name: 'index.html', type: 'text/html; charset=utf-8' },
  '/playground/main.js': { name: 'main.js', type: 'text/javascript; charset=utf-8' },
  '/playground/main.css': { name: 'main.css', type: 'text/css; charset=utf-8' },
  '/playground/icon.svg': { name: 'icon.svg', type: 'image/svg+xml' },
};

/** The page's files, by name. The package ships these prebuilt. */
export async function bundlePage(): Promise<Map<string, string>> {
  const { build } = await import('esbuild');
  const sources = ['playground/index.html', 'playground/main.tsx', 'shared/icon.svg', 'shared/styles/main.css'];
  const { outputFiles } = await build({
    entryPoints: sources.map((name) => ownFile(`${PAGE_SOURCE}/${name}`)),
    entryNames: '[name]',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    banner: { js: '/*! Includes Preact, MIT License, Copyright (c) 2015-present Jason Miller */' },
    outdir: 'playground',
    write: false,
  });
  return new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
}

let bundled: Promise<Map<string, string>> | undefined;

async function readPageFile(name: string): Promise<string> {
  if (!IS_SOURCE) return readFile(ownFile(`playground/${name}`), 'utf8');
  bundled ??= bundlePage();
  return (await bundled).get(name) as string;
}

export async function pageFile(pathname: string): Promise<{ type: string; text: string } | undefined> {
  const file = own(FILES, pathname);
  return file && { type: file.type, text: await readPageFile(file.name) };
}
