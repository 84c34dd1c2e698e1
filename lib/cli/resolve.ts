import { Argument, type Command } from 'commander';
import { settleShares } from '../store/counters.ts';
import { UsageError } from '../usage-error.ts';
import { example } from './options.ts';
import { operatorName, type Target, type TargetOptions, withTarget, withTargetOptions } from './target.ts';
import { print, printJson } from './terminal.ts';

interface Options extends TargetOptions {
  readonly note?: string;
}

export function register(program: Command): void {
  withTargetOptions(program.command('resolve'))
    .description('record what really happened to a request whose outcome is unknown')
    .argument('<id>', "the request's id")
    .addArgument(new Argument('<finding>', 'whether the effect happened').choices(['happened', 'did_not_happen']))
    .option('--note <text>', 'how you know')
    .addHelpText(
      'after',
      example('resolve 3f9c0a7e5b1d4c2f8e6a9b0d7c4e1f52 happened --note "in the mail log" --env prod'),
    )
    .action((id: string, finding: string, options: Options) =>
      withTarget(options, (target) => resolve(target, id, finding, options)),
    );
}

async function resolve({ ledger }: Target, requestId: string, finding: string, { note, json }: Options): Promise<void> {
  const { request, outcome, erasure } = await ledger.read({ requestId }, ['request', 'outcome', 'erasure']);
  if (!request) throw new UsageError(`There is no request ${requestId}. Check the id and --env.`);
  const status = outcome?.record.status ?? 'not finished';
  if (status !== 'outcome_unknown')
    throw new UsageError(`Request ${requestId} is ${status}. Only outcome_unknown can be resolved.`);
  if (erasure && note)
    throw new UsageError(`The content of request ${requestId} is gone, so it takes no note. Leave out --note.`);

  const record = { happened: finding === 'happened', by: operatorName() };
  const { won, entry } = await ledger.append({ requestId }, 'resolution', { record, content: { note } });
  await settleShares(ledger, requestId, await ledger.readAll({ requestId }));
  if (!won)
    throw new Error(`Request ${requestId} was already resolved by ${entry.record.by} at ${entry.at}, and that stands.`);
  if (json) printJson({ requestId, resolution: finding });
  else print(`Recorded that the effect of ${requestId} ${finding.replaceAll('_', ' ')}.`);
}
