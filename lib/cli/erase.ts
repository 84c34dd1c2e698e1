import type { Command } from 'commander';
import { eraseSubject } from '../store/personal.ts';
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
  const { erased, left } = await eraseSubject(ledger, subject);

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
