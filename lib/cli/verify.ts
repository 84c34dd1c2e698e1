import { setTimeout as sleep } from 'node:timers/promises';
import { InvokeCommand } from '@aws-sdk/client-lambda';
import type { Command } from 'commander';
import { readLockFile } from '../catalog/lock.ts';
import { UsageError } from '../usage-error.ts';
import { describeStack } from '../verifier/live/deployed.ts';
import { type Sources, sourcesOf } from '../verifier/sources.ts';
import { ALL_TIME, type Span } from '../verifier/timeline.ts';
import { verify } from '../verifier/verify.ts';
import { example, readTime } from './options.ts';
import { type Target, type TargetOptions, withTarget, withTargetOptions } from './target.ts';
import { plain, print, printJson, warn } from './terminal.ts';
import { verifyAgainst } from './verify-against.ts';
import { describeReport } from './verify-text.ts';

interface Options extends TargetOptions {
  readonly since?: string;
  readonly until?: string;
  readonly against?: string;
}

const PROGRESS_EVERY_MS = 10_000;

export function register(program: Command): void {
  withTargetOptions(program.command('verify'))
    .description('check the live system and its ledger, trusting neither')
    .option('--since <time>', 'only requests from then on: 30m, 24h, 7d, a date or a time (default: all)', readTime)
    .option('--until <time>', 'only requests before then', readTime)
    .option('--against <lockfile>', 'instead, list the past requests that this catalog would decide differently')
    .addHelpText(
      'after',
      example('verify --env prod --since 24h', 'verify --against catalog/support/catalog.lock.json'),
    )
    .action((options: Options) => {
      const { since: from = ALL_TIME.from, until: to = ALL_TIME.to, against } = options;
      if (from >= to) throw new UsageError(`--since (${from}) is not before --until (${to}). Swap them.`);
      const manifest = against === undefined ? undefined : readLockFile(against);
      return withTarget(options, (target) =>
        manifest
          ? verifyAgainst(sourcesOf(target), manifest, { from, to }, options)
          : check(target, { from, to }, options),
      );
    });
}

async function check(target: Target, window: Span, { since, until, json }: Options): Promise<void> {
  const sources = sourcesOf(target);
  if (!target.stackName) await signCheckpoint(sources);
  let toldAt = Date.now();
  const report = await verify(sources, window, (before) => {
    if (Date.now() - toldAt < PROGRESS_EVERY_MS || before <= window.from) return;
    toldAt = Date.now();
    warn(`Checked back to ${plain(before.slice(0, 19))}…`);
  });
  const { catalog, environment, release } = target.deployment;
  const about = { catalog, environment, release, since, until };
  if (json) printJson({ ...about, ...report });
  else print(describeReport(about, report));
  if (report.status !== 'pass') process.exitCode = 1;
}

/** No schedule runs while `dev` is stopped, so its verifier is asked to sign what is new. If it can't, the checks say why. */
async function signCheckpoint(sources: Sources): Promise<void> {
  const output = (await describeStack(sources))?.Outputs?.find(({ OutputKey }) =>
    OutputKey?.endsWith('VerifierFunction'),
  );
  await sleep(sources.deployment.settleSeconds * 1000);
  const invoke = new InvokeCommand({
    FunctionName: output?.OutputValue,
    Payload: JSON.stringify({ only: 'checkpoint' }),
  });
  await sources.lambda.send(invoke).catch((error: Error) => warn(`No checkpoint was signed: ${plain(error.message)}`));
}
