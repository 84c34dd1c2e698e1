import { canonicalJson, sha256 } from '../../lib/core/digest.ts';
import { SHARDS } from '../../lib/store/layout.ts';
import { checkRuns, noteRun } from '../../lib/verifier/checks/limits.ts';
import { tally } from '../../lib/verifier/report.ts';
import { RowChecks } from '../../lib/verifier/row-checks.ts';
import { byRequest, readRows } from '../../lib/verifier/rows.ts';

/** The verifier's checks of each request, on a selector of `inMemory`. Checkpoints and the live system are left out. */
export async function auditOf({ selector, ledger }) {
  const checks = new RowChecks({ ledger, releases: selector.services('Verifier').releases, deployment: {} });
  const keys = [...ledger.stored].flatMap(([key, { shard }]) => (SHARDS.includes(shard?.S) ? key : []));
  const [results, open] = [{}, {}];
  for await (const row of readRows(ledger, byRequest(keys))) {
    await checks.check(row, { status: selector.executions.statuses.get(row.requestId) }, results);
    noteRun(open, row);
  }
  tally(results, 'effects', checkRuns(open, -Infinity));
  return results;
}

/** Each problem that those checks find, as `CHECK STATUS: TEXT`. An honest ledger has none. */
export async function problemsIn(memory) {
  return Object.entries(await auditOf(memory)).flatMap(([check, { problems }]) =>
    problems.map(({ status, text }) => `${check} ${status}: ${text}`),
  );
}

/** An item with its record or content changed, and the digest to match, as a careful forger would leave it. */
export function rewritten(original, change) {
  const item = structuredClone(original);
  const [record, salted] = [JSON.parse(item.record.S), JSON.parse(item.content.S)];
  change({ record, content: salted.value, item });
  const content = JSON.stringify(salted);
  return { ...item, record: { S: canonicalJson(record) }, content: { S: content }, digest: { S: sha256(content) } };
}
