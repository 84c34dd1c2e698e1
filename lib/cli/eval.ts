import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { type CatalogFolder, loadCatalog } from '../catalog/folder.ts';
import { readBaseline } from '../eval/baseline.ts';
import { type Case, CaseMistake, caseOf } from '../eval/case.ts';
import { DEFAULT_TODAY } from '../eval/evaluate.ts';
import { reportPage } from '../eval/page.ts';
import type { EvalReport } from '../eval/report.ts';
import { percent } from '../eval/summary.ts';
import { readRows } from '../rows.ts';
import { UsageError } from '../usage-error.ts';
import { type MeasureOptions, measure } from './eval-measure.ts';
import { printReport } from './eval-text.ts';
import {
  catalogOption,
  example,
  integerBetween,
  jsonOption,
  modelOption,
  modelUrlOption,
  parseDate,
  parsePrice,
  parseShare,
} from './options.ts';
import { plain, printJson, warn } from './terminal.ts';

const MAX_MISTAKES_SHOWN = 20;

interface Options extends Omit<MeasureOptions, 'baseline'> {
  readonly catalog: string;
  readonly json?: boolean;
  readonly minAccuracy?: number;
  readonly baseline?: string;
  readonly html?: string;
}

export function register(program: Command): void {
  program
    .command('eval')
    .description('measure how well a model chooses among the actions, and run none')
    .argument('[cases]', "labelled cases as JSON Lines or CSV (default: cases.jsonl in the catalog's folder)")
    .addOption(catalogOption())
    .addOption(modelOption())
    .addOption(modelUrlOption())
    .addOption(jsonOption())
    .option('--html <file>', 'also write the report as one page, with a confusion matrix')
    .option('--min-accuracy <share>', 'exit 1 unless accuracy in scope and out of scope both reach this', parseShare)
    .option('--baseline <file>', 'show what was fixed and broken since this --json report')
    .option('--concurrency <n>', 'requests at a time (default: 4 on Bedrock, otherwise 1)', integerBetween(1, 256))
    .option('--price <in,out>', 'US dollars per million input and output tokens', parsePrice)
    .option('--today <date>', 'the date that the model is told', parseDate, DEFAULT_TODAY)
    .option('--fresh', 'ask the model again, even where the cache has its answer')
    .addHelpText('after', example('eval --html report.html', 'eval cases.csv --min-accuracy 0.9'))
    .action(run);
}

async function run(given: string | undefined, options: Options): Promise<void> {
  const catalog = loadCatalog(options.catalog);
  const file = given ?? defaultCases(catalog);
  const cases = readCases(file, catalog);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  if (
    options.html &&
    [file, options.baseline].some((input) => input && resolve(input) === resolve(`${options.html}`))
  ) {
    throw new UsageError(`--html would overwrite ${options.html}, which is an input. Name another file.`);
  }

  const report = await measure(catalog, cases, { ...options, baseline });
  if (options.json) printJson(report);
  else printReport(report);
  for (const failure of failuresOf(report, options.minAccuracy)) {
    warn(`error: ${plain(failure)}`);
    process.exitCode = 1;
  }
  if (options.html) writePage(options.html, report);
}

function defaultCases({ dir }: CatalogFolder): string {
  const file = join(dir, 'cases.jsonl');
  if (existsSync(file)) return file;
  throw new UsageError(
    `There is no ${file}. Write it with lines such as {"text": "Hi", "action": null}, or name a file.`,
  );
}

/** Any mistake stops the run before a model is paid, since a figure for part of a file would pass for the whole. */
function readCases(file: string, catalog: CatalogFolder): Case[] {
  const cases: Case[] = [];
  const mistakes: string[] = [];
  for (const row of readRows(file)) {
    try {
      if ('problem' in row) throw new CaseMistake(row.problem);
      cases.push(caseOf(row.line, row.fields, catalog));
    } catch (error) {
      if (!(error instanceof CaseMistake)) throw error;
      mistakes.push(`${file}, line ${row.line}: ${error.message}.`);
    }
  }
  if (mistakes.length === 0) return cases;
  const unshown = mistakes.splice(MAX_MISTAKES_SHOWN).length;
  throw new UsageError([...mistakes, ...(unshown > 0 ? [`And ${unshown} more.`] : [])].join('\n'));
}

function failuresOf({ results, inScope, outOfScope }: EvalReport, least = 0): string[] {
  const failures = Object.entries({ 'Accuracy in scope': inScope, 'Abstention out of scope': outOfScope }).flatMap(
    ([name, rate]) =>
      rate && rate.value < least
        ? `${name} is ${percent(rate.value)} (${rate.count} of ${rate.of}), below --min-accuracy ${least}.`
        : [],
  );
  const errors = results.filter(({ error }) => error);
  const [first] = errors;
  if (!first) return failures;
  const example = `line ${first.line}: ${first.error}`;
  return [`The model failed on ${errors.length} of the cases (${example}). Run again to retry them.`, ...failures];
}

function writePage(file: string, report: EvalReport): void {
  const page = reportPage(report);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, page);
  } catch (cause) {
    throw new UsageError(`${file} could not be written (${(cause as Error).message}). Name another file.`, { cause });
  }
  warn(`Wrote ${plain(file)}`);
}
