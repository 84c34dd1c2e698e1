/** What each check holds to be true. */
export const CHECKS = {
  release: 'the deployed release is signed, and its manifest unchanged',
  definition: 'the live state machine is the deployed one, and passes prove',
  roles: 'the live roles pass prove',
  entrances: 'the routes, authorizers, queue policies and triggers are the deployed ones',
  code: 'each function runs the signed code, as it was deployed',
  bindings: 'each action and lookup is bound to the signed resources',
  fixtures: "Validate's dry run answers each fixture as the catalog says",
  entries: 'each entry is intact, and its content is there or erased',
  replay: 'each decision follows from its request, proposal, lookup and release',
  independent: 'each allowed action was listed, schema-valid, sourced and picked from its options',
  outcomes: 'each request has the outcome that its entries give',
  effects: 'each effect has its decision and its approvals, and is within its limits',
  executions: 'each execution has its entries, and each decision an execution',
  checkpoints: 'the ledger is what the checkpoints signed',
  revocations: 'the revocations are what the checkpoints signed',
} as const;

export type CheckName = keyof typeof CHECKS;

const WORST_FIRST = ['fail', 'error', 'insufficient_data', 'pass'] as const;

export type CheckStatus = (typeof WORST_FIRST)[number];

/** The text of a pass names a kind of thing, to be counted. No text may hold a request's content: it is logged. */
export interface Observation {
  readonly status: CheckStatus;
  readonly text: string;
}

export const pass = (text: string): Observation => ({ status: 'pass', text });
export const fail = (text: string): Observation => ({ status: 'fail', text });
export const unknown = (text: string): Observation => ({ status: 'insufficient_data', text });
export const errored = (error: unknown): Observation => ({ status: 'error', text: String(error) });

/** The first of the failures whose condition holds, or else a pass. */
export function firstFailure(failures: readonly (readonly [unknown, string])[], passed: string): Observation {
  const found = failures.find(([condition]) => condition);
  return found ? fail(found[1]) : pass(passed);
}

/** A check that throws has not passed. */
export async function attempt(check: () => Observation[] | Promise<Observation[]>): Promise<Observation[]> {
  try {
    return await check();
  } catch (error) {
    return [errored(error)];
  }
}

export interface CheckResult {
  status: CheckStatus;
  /** How many of each kind of thing passed. */
  readonly passed: Record<string, number>;
  /** The worst problems. */
  problems: Observation[];
  /** How many more there were. */
  unlisted: number;
}

export type Results = Partial<Record<CheckName, CheckResult>>;

const MAX_LISTED = 50;

const rank = ({ status }: { status: CheckStatus }): number => WORST_FIRST.indexOf(status);

export function worstOf(all: readonly { status: CheckStatus }[]): CheckStatus {
  return WORST_FIRST.find((worst) => all.some(({ status }) => status === worst)) ?? 'pass';
}

/** Adds findings to a check's result, which stays small however many there are. */
export function tally(results: Results, check: CheckName, findings: readonly Observation[]): void {
  results[check] ??= { status: 'pass', passed: {}, problems: [], unlisted: 0 };
  const result = results[check];
  for (const finding of findings) {
    if (finding.status === 'pass') {
      result.passed[finding.text] = (result.passed[finding.text] ?? 0) + 1;
    } else if (!result.problems.some(({ text }) => text === finding.text)) {
      result.problems = [...result.problems, finding].sort((a, b) => rank(a) - rank(b));
      result.unlisted += result.problems.splice(MAX_LISTED).length;
      result.status = worstOf(result.problems);
    }
  }
}
