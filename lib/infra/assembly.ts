import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../core/digest.ts';
import { TYPES } from '../proof/names.ts';
import { at, entries, parseJson, type StackTemplate, type Template } from '../proof/template.ts';
import { readText } from '../read-text.ts';
import { UsageError } from '../usage-error.ts';

const REMEDY = 'Run `npx cdk synth`, and give the folder that it writes.';

function readJson(file: string, key: string): unknown {
  if (!existsSync(file)) throw new UsageError(`There is no ${file}. ${REMEDY}`);
  const value = parseJson(readText(file));
  if (typeof value !== 'object' || value === null) throw new UsageError(`${file} is no JSON ${key}. ${REMEDY}`);
  return value;
}

/** The stacks of a cloud assembly, those of its stages included. It loads no CDK code. */
export function readAssembly(dir: string): StackTemplate[] {
  const artifacts = entries(at(readJson(join(dir, 'manifest.json'), 'manifest'), 'artifacts'));
  return artifacts.flatMap(([id, artifact]) => {
    const property = (name: string): string | undefined => at(artifact, 'properties', name)?.toString();
    const type = at(artifact, 'type');
    if (type === 'cdk:cloud-assembly') return readAssembly(join(dir, String(property('directoryName'))));
    if (type !== 'aws:cloudformation:stack') return [];
    const [account, region] = String(at(artifact, 'environment'))
      .split('/')
      .slice(2)
      .map((part) => (part.startsWith('unknown-') ? undefined : part));
    const template = readJson(join(dir, String(property('templateFile'))), 'template') as Template;
    return [withNested(dir, { name: property('stackName') ?? id, template, account, region })];
  });
}

/** A nested stack's URL ends in the digest of its template, which ties the two together. */
function withNested(dir: string, stack: StackTemplate): StackTemplate {
  const nested = Object.entries(stack.template.Resources ?? {})
    .filter(([, resource]) => resource?.Type === TYPES.stack)
    .flatMap(([id, { Properties }]) => {
      const template = readdirSync(dir)
        .filter((name) => name.endsWith('.nested.template.json'))
        .map((name) => readJson(join(dir, name), 'template') as Template)
        .find((it) => JSON.stringify(Properties ?? {}).includes(sha256(JSON.stringify(it))));
      return template ? [[id, withNested(dir, { ...stack, name: `${stack.name}-${id}`, template })] as const] : [];
    });
  return { ...stack, nested: Object.fromEntries(nested) };
}
