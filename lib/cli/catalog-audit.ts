import type { Command } from 'commander';
import { acrossStacks } from '../catalog/access.ts';
import { type Audit, auditCatalog } from '../catalog/audit/audit.ts';
import { loadCatalog } from '../catalog/folder.ts';
import type { Listing } from '../proof/listing/list-access.ts';
import { UsageError } from '../usage-error.ts';
import { auditReport } from './catalog-audit-report.ts';
import { appOption, catalogOption, example } from './options.ts';
import { addFormats, type FormatOptions, layoutOf, printLines } from './review-layout.ts';
import { printJson } from './terminal.ts';

interface Options extends FormatOptions {
  readonly catalog: string;
  readonly app?: string;
  readonly strict?: boolean;
  readonly accept?: readonly string[];
}

async function auditOf({ catalog, app }: Options): Promise<Audit> {
  const { listApp, listCatalog } = await import('./catalog-access.ts');
  const listings = app ? listApp(app, loadCatalog(catalog).manifest) : [await listCatalog(catalog)];
  const { manifest } = listings[0] as Listing;
  const reached = new Map(listings.flatMap((listing) => [...listing.reached]));
  return auditCatalog(
    manifest,
    acrossStacks(listings.map(({ access }) => access)),
    (grant) => reached.get(grant) ?? [],
  );
}

async function audit(options: Options): Promise<void> {
  const found = await auditOf(options);
  const { accept = [] } = options;
  const stale = accept.find((id) => !found.warnings.some((warning) => warning.id === id));
  if (stale) throw new UsageError(`There is no warning "${stale}" to accept. Correct it, or remove it from --accept.`);
  const result = {
    ...found,
    warnings: found.warnings.filter(({ id }) => !accept.includes(id)),
    accepted: found.warnings.filter(({ id }) => accept.includes(id)),
  };
  const leftOut = options.app
    ? []
    : ['', 'What the CDK app adds to the catalog is left out. `--app cdk.out` takes it in.'];
  if (options.json) printJson(result);
  else printLines([...auditReport(result, layoutOf(options)), ...leftOut]);
  if (options.strict && result.warnings.length > 0) process.exitCode = 1;
}

export function registerAudit(catalogCommand: Command): void {
  const command = catalogCommand
    .command('audit')
    .description('show who can do what, through which ways in and with which IAM grants, and warn of risks')
    .addOption(catalogOption())
    .addOption(appOption())
    .option('--strict', 'exit with 1 if there is a warning')
    .option('--accept <ids...>', 'warnings that have been reviewed, and that --strict lets pass')
    .addHelpText('after', example('catalog audit --markdown', 'catalog audit --strict --accept open_write:escalate'));
  addFormats(command).action(audit);
}
