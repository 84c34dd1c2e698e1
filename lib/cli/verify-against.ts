import type { Manifest } from '../core/manifest.ts';
import { UsageError } from '../usage-error.ts';
import type { Sources } from '../verifier/sources.ts';
import type { Span } from '../verifier/timeline.ts';
import { type Comparison, compareWith, differs, type Judgement } from '../verifier/what-if.ts';
import { plain, print, printJson } from './terminal.ts';

/** Lists the past requests that another catalog would decide differently. A difference is no failure. */
export async function verifyAgainst(
  sources: Sources,
  manifest: Manifest,
  window: Span,
  { json }: { json?: boolean },
): Promise<void> {
  const { name, version } = manifest;
  const { catalog } = sources.deployment;
  if (name !== catalog) {
    throw new UsageError(
      `--against names the catalog "${name}", and this selector runs "${catalog}". Check --catalog.`,
    );
  }
  const differences: Comparison[] = [];
  const counts = { compared: 0, unreadable: 0 };
  for await (const comparison of compareWith(sources, manifest, window)) {
    counts[comparison.was ? 'compared' : 'unreadable']++;
    if (differs(comparison)) differences.push(comparison);
  }
  differences.sort((a, b) => a.at.localeCompare(b.at));
  if (json) return printJson({ catalog: name, against: version, ...counts, differences });

  for (const { requestId, at, was, would } of differences) {
    print(plain(`${requestId}  ${at}`));
    print(`  was    ${describe(was)}\n  would  ${describe(would)}\n`);
  }
  print(
    plain(`${name} ${version} would decide ${differences.length} of ${counts.compared} past requests differently.`),
  );
  if (counts.unreadable > 0) print(`${counts.unreadable} more can't be compared, their content or release being gone.`);
  print('The model was not asked again, so new actions and descriptions are for `action-selector eval` to measure.');
}

function describe({ reason, action, args, effect, approval }: Partial<Judgement> = {}): string {
  if (reason === 'ask_model') return 'ask the model, since the caller now has actions';
  const how = [effect, approval && `approved by ${approval}`].filter(Boolean).join(', ');
  return plain(
    [reason, action && `for ${action}`, args && JSON.stringify(args), how && `(${how})`].filter(Boolean).join(' '),
  );
}
