import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { measure } from '../lib/cli/eval-measure.ts';
import { printReport } from '../lib/cli/eval-text.ts';
import type { ModelOptions } from '../lib/cli/models.ts';
import { integerBetween, jsonOption, modelOption, modelUrlOption } from '../lib/cli/options.ts';
import { plain, print, printJson, warn } from '../lib/cli/terminal.ts';
import { sha256 } from '../lib/core/digest.ts';
import type { Case } from '../lib/eval/case.ts';
import { DEFAULT_TODAY } from '../lib/eval/evaluate.ts';
import { percent } from '../lib/eval/summary.ts';
import { loadEncoder } from '../lib/local/model/encoder.ts';
import { UsageError } from '../lib/usage-error.ts';
import { type BaselineRates, nearestExample } from './accuracy-baseline.ts';
import { readSet } from './accuracy-set.ts';

interface Options extends ModelOptions {
  readonly data: string;
  readonly split: string;
  readonly set?: string;
  readonly sample?: number;
  readonly json?: boolean;
}

function setNames(data: string, only?: string): string[] {
  if (!existsSync(data)) throw new UsageError(`There is no folder ${data}. Check --data.`);
  const names = readdirSync(data).filter((name) => existsSync(join(data, name, 'actions.json')));
  if (names.length === 0) throw new UsageError(`No folder in ${data} has an actions.json. Check --data.`);
  if (only === undefined) return names.sort();
  if (names.includes(only)) return [only];
  throw new UsageError(`There is no set "${only}" with an actions.json. Use one of ${names.join(', ')}.`);
}

/** The same cases on every run, whatever the order of the file. */
function sampleOf(cases: readonly Case[], size: number): Case[] {
  const keyed = cases.map((labelled) => ({ labelled, key: sha256(labelled.text) }));
  return keyed
    .sort((a, b) => a.key.localeCompare(b.key))
    .slice(0, size)
    .map(({ labelled }) => labelled);
}

function printBaseline({ inScope, outOfScope, inScopeAtEqualAbstention }: BaselineRates): void {
  const rates = {
    'in scope': inScope,
    'out of scope': outOfScope,
    'in scope when it abstains as often as the model': inScopeAtEqualAbstention,
  };
  const known = Object.entries(rates).flatMap(([name, share]) => (share === null ? [] : `${percent(share)} ${name}`));
  print(`\nNearest example: ${known.join(', ')}\n`);
}

async function run(options: Options): Promise<void> {
  // npm runs a script in the package's folder, wherever it was called from.
  const data = resolve(process.env.INIT_CWD ?? '', options.data);
  const sets = setNames(data, options.set).map((name) => ({ name, ...readSet(join(data, name), options.split) }));
  const encoder = await loadEncoder();
  for (const { name, catalog, cases: all } of sets) {
    const cases = options.sample ? sampleOf(all, options.sample) : all;
    const report = await measure(catalog, cases, { ...options, today: DEFAULT_TODAY });
    const baseline = await nearestExample(encoder, { catalog, cases }, report.outOfScope?.count ?? 0);
    if (options.json) {
      const [inScope, outOfScope] = [report.inScope?.value ?? null, report.outOfScope?.value ?? null];
      printJson({ set: name, inScope, outOfScope, baseline });
    } else {
      printReport({ ...report, catalog: { name, version: options.split } });
      printBaseline(baseline);
    }
    const error = report.results.find((result) => result.error)?.error;
    if (error) warn(plain(`${name}: the model failed on some cases, which count as wrong (${error}).`));
  }
}

const program = new Command('npm run bench:accuracy --')
  .description('Measures a model on public data sets, beside a nearest-example baseline on the embedded encoder.')
  .requiredOption('--data <dir>', 'a folder of sets, each a folder with actions.json and SPLIT.jsonl')
  .option('--split <name>', 'the file of cases in each set', 'dev')
  .option('--set <name>', 'only this set')
  .option('--sample <n>', 'only this many cases of each set', integerBetween(1, 1_000_000))
  .addOption(modelOption())
  .addOption(modelUrlOption())
  .addOption(jsonOption())
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2));

await run(program.parse().opts()).catch((error) => {
  if (!(error instanceof UsageError)) throw error;
  for (const line of error.message.split('\n')) warn(`error: ${plain(line)}`);
  process.exitCode = 2;
});
