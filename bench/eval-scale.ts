import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { EvalReport } from '../lib/eval/report.ts';
import { serveConverse } from '../lib/local/model/converse-server.ts';
import { chooses } from '../lib/local/scripted-model.ts';
import { DEFAULT_MODEL_ID } from '../lib/model/families.ts';
import { ownFile } from '../lib/package-root.ts';
import { fixed, printTable, type Row } from './figures.ts';

const SIZES = [12_500, 50_000];

const REPORT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

/** Runs the real command, with its cache and its page, on distinct cases of which most get a wrong answer. */
async function runEval(size: number, modelUrl: string): Promise<Row> {
  const cwd = mkdtempSync(join(tmpdir(), 'action-selector-'));
  const shipped = readFileSync(ownFile('catalog/support/cases.jsonl'), 'utf8').trim().split('\n');
  const cases = Array.from({ length: size }, (_, index) => {
    const labelled = JSON.parse(shipped[index % shipped.length] as string);
    return JSON.stringify({ ...labelled, text: `${labelled.text} (ticket ${index})` });
  });
  writeFileSync(join(cwd, 'cases.jsonl'), cases.join('\n'));
  const env = {
    TSX_TSCONFIG_PATH: ownFile('tsconfig.json'),
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: modelUrl,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'bench',
    AWS_SECRET_ACCESS_KEY: 'local',
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const node = ['--import', REPORT_USAGE, '--import', import.meta.resolve('tsx'), ownFile('bin/action-selector.ts')];
  const options = ['--catalog', ownFile('catalog/support'), '--model', DEFAULT_MODEL_ID, '--json', '--html', 'e.html'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [...node, 'eval', 'cases.jsonl', ...options], {
    cwd,
    env,
    maxBuffer: 2 ** 30,
  }).finally(() => rmSync(cwd, { recursive: true }));

  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '');
  const [{ cases: count }, ms] = [JSON.parse(stdout) as EvalReport, (usage.userCPUTime + usage.systemCPUTime) / 1000];
  return [count, ms / 1000, fixed(ms / count, 2), usage.maxRSS / 1024];
}

export async function printEvalScale(): Promise<void> {
  const server = await serveConverse(async () => chooses('lookup_order', { orderId: 'ORD-10001' }));
  const rows: Row[] = [['Cases', 'CPU, s', 'CPU a case, ms', 'Peak memory, MB']];
  for (const size of SIZES) rows.push(await runEval(size, server.url));
  await server.close();
  printTable(rows);
}
