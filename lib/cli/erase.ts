import type { Command } from 'commander';
import pMap from 'p-map';
import { findRequests, forget } from '../store/personal.ts';
import { UsageError } from '../usage-error.ts';
import { example } from './options.ts';
import { type Target, type TargetOptions, withTarget, withTargetOptions } from './target.ts';
import { plain, print, printJson, warn } from './terminal.ts';

interface Options extends TargetOptions {
  readonly subject: string;
}

export function register(program: Command): void {
  withTargetOptions(program.command('erase'))
    .description("remove the text, values and results of a person's requests, for good")
    .requiredOption('--subject <id>', 'the person, exactly as their token or ticket names them')
    .addHelpText('after', example('erase --subject cust-1001 --env prod'))
    .action((options: Options) => {
      if (!options.subject.trim()) throw new UsageError('--subject is empty. Name the person.');
      return withTarget(options, (target) => erase(target, options));
    });
}

async function erase({ ledger }: Target, { subject, json }: Options): Promise<void> {
  const erased: string[] = [];
  const left: { requestId: string; cause: string }[] = [];
  const eraseOne = async (requestId: string): Promise<void> => {
    const entries = await ledger.readAll({ requestId });
    // Its steps still need the content, and would add more.
    if (!entries.delivered) throw new Error('It has not ended yet.');
    await forget(ledger, requestId, entries, 'erased');
    erased.push(requestId);
  };
  await pMap(
    findRequests(ledger, 'bySubject', subject),
    (requestId) => eraseOne(requestId).catch(({ message: cause }: Error) => left.push({ requestId, cause })),
    { concurrency: 8 },
  );

  if (left.length > 0) process.exitCode = 1;
  if (json) return printJson({ erased: erased.sort(), left });
  if (erased.length + left.length === 0)
    return print(`The ledger holds no content of "${plain(subject)}". Letter case counts.`);
  print(
    `Erased the content of ${erased.length} of the ${erased.length + left.length} requests of "${plain(subject)}". Their records stay.`,
  );
  for (const { requestId, cause } of left) warn(plain(`${requestId} was left: ${cause}`));
  if (left.length > 0) warn('Run erase again when these have ended.');
}
