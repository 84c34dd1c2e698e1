import { CHECKS, type CheckName, type CheckResult, type CheckStatus } from '../verifier/report.ts';
import type { VerifyReport } from '../verifier/verify.ts';
import { paint, plain } from './terminal.ts';

const LOOKS = {
  pass: ['green', 'pass'],
  fail: ['red', 'FAIL'],
  error: ['red', 'ERROR'],
  insufficient_data: ['yellow', 'insufficient data'],
} as const satisfies Record<CheckStatus, unknown>;

const MAX_SHOWN = 10;

interface About {
  readonly catalog: string;
  readonly environment: string;
  readonly release: string;
  readonly since?: string;
  readonly until?: string;
}

export function describeReport(
  { catalog, environment, release, since, until }: About,
  { checks }: VerifyReport,
): string {
  const results = Object.entries(checks) as [CheckName, CheckResult][];
  const window = [since && `since ${since}`, until && `until ${until}`].filter(Boolean).join(' ') || 'the whole ledger';
  const width = Math.max(...results.map(([, { status }]) => LOOKS[status][1].length));
  const indent = ' '.repeat(width + 16);

  const lines = results.flatMap(([name, { status, passed, problems, unlisted }]) => {
    const [colour, word] = LOOKS[status];
    const counts = Object.entries(passed).map(([kind, count]) => `${kind}: ${count.toLocaleString('en')}`);
    const more = unlisted + Math.max(0, problems.length - MAX_SHOWN);
    const details = [
      ...(counts.length > 0 || status === 'pass' ? [paint('dim', plain(counts.join(', ')) || 'there were none')] : []),
      ...problems.slice(0, MAX_SHOWN).map((problem) => paint(LOOKS[problem.status][0], `- ${plain(problem.text)}`)),
      ...(more > 0 ? [`- and ${more.toLocaleString('en')} more`] : []),
    ];
    return [
      `${paint(colour, word.padEnd(width))}  ${name.padEnd(12)}  ${CHECKS[name]}`,
      ...details.map((line) => indent + line),
    ];
  });
  const count = (status: CheckStatus): number => results.filter(([, result]) => result.status === status).length;
  const endings = {
    pass: 'passed',
    fail: 'failed',
    error: 'ended in an error',
    insufficient_data: 'had insufficient data',
  };
  const summary = Object.entries(endings)
    .filter(([status]) => count(status as CheckStatus) > 0)
    .map(([status, ending]) => `${count(status as CheckStatus)} ${ending}`);
  const title = `${catalog} (${environment}), release ${release.slice(0, 12)}, ${window}`;
  return [paint('bold', plain(title)), '', ...lines, '', `Of ${results.length} checks, ${summary.join(', ')}.`].join(
    '\n',
  );
}
