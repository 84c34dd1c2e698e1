import type { Command } from 'commander';
import { loadCatalog } from '../catalog/folder.ts';
import { DevState } from '../local/state.ts';
import { issueToken } from '../local/tokens.ts';
import { UsageError } from '../usage-error.ts';
import { catalogOption, example, jsonOption } from './options.ts';
import { plain, print, printJson, warn, warnOfUnknownRoles } from './terminal.ts';

interface Options {
  readonly catalog: string;
  readonly subject?: string;
  readonly role?: string[];
  readonly claim?: string[];
  readonly json?: boolean;
}

const collect = (value: string, before: string[] = []): string[] => [
  ...before,
  ...value.split(',').map((part) => part.trim()),
];

export function register(program: Command): void {
  program
    .command('token')
    .description('print a bearer token that dev accepts for twelve hours')
    .option('--subject <id>', "the caller (default: the catalog's sample caller)")
    .option('--role <role>', "a role of the caller; repeat it for several (default: the sample caller's)", collect)
    .option('--claim <name=value>', "a claim of the caller (default: the sample caller's)", collect)
    .addOption(catalogOption())
    .addOption(jsonOption())
    .addHelpText('after', example('token --subject agent-7 --role agent'))
    .action(token);
}

async function token(options: Options): Promise<void> {
  const { manifest, sampleCaller } = loadCatalog(options.catalog);
  const { subject = sampleCaller.subject, role: roles = [sampleCaller.role], claim = [] } = options;
  if (!subject.trim()) throw new UsageError('--subject is empty. Name the caller, as in --subject agent-7.');
  warnOfUnknownRoles(roles, manifest.roles);
  const given = claim.map((pair) => {
    const [, name, value] = /^([^=\s]+)=(\S+)$/.exec(pair) ?? [];
    if (!name)
      throw new UsageError(`--claim ${pair} is not NAME=VALUE without spaces. Write it as in --claim tenant=acme.`);
    if (!manifest.claims.includes(name))
      warn(plain(`The catalog declares no claim "${name}", so the API will drop it.`));
    return [name, value];
  });
  const claims = { ...sampleCaller.claims, ...Object.fromEntries(given) };
  const issued = await issueToken(new DevState(options.catalog).tokenKey(), { subject, roles, claims });
  if (options.json) printJson({ token: issued });
  else print(issued);
}
