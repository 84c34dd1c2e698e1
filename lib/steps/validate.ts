import { contractOf } from '../core/contract.ts';
import { decide } from '../core/decide.ts';
import { contentOf, verdictOf } from '../core/entries.ts';
import { NO_ACTION, own } from '../core/manifest.ts';
import { type Decision, refuse, statusOf } from '../core/outcome.ts';
import { type Circumstances, circumstancesOf, type TrustedRelease } from '../core/release.ts';
import type { Request } from '../core/request.ts';
import { DECODE_FAILED, type Proposal } from '../core/request.ts';
import type { Releases } from '../store/releases.ts';
import { ifVerbose, type PinnedInput, type StepErrorName, type StepServices } from './step.ts';

export interface ValidateServices extends StepServices {
  readonly releases: Releases;
}

/** Holds the proposal to the signed catalog, stores the decision, and names the route. */
export async function validate(services: ValidateServices, { requestId, release }: PinnedInput): Promise<object> {
  const { ledger, releases, log } = services;
  const [entries, trusted] = await Promise.all([
    ledger.read({ requestId }, ['request', 'proposal']),
    releases.load(release),
  ]);
  const request = contentOf(entries.request);
  const proposal = entries.proposal ? contentOf(entries.proposal) : DECODE_FAILED;
  const mode = entries.request?.record.shadow ? 'shadow' : services.mode;
  const circumstances = trusted && circumstancesOf(trusted, mode, ledger.now());
  const decision = judge(trusted, request, proposal, circumstances);

  const basis = { request: entries.request?.digest ?? '', proposal: entries.proposal?.digest };
  const record = { ...verdictOf(decision), release, version: trusted?.release.version, basis, circumstances };
  // An earlier attempt, or whoever closed the request, may have filled the slot. Their entry stands.
  const { entry } = await ledger.append({ requestId }, 'decision', { record, content: decision });

  const { allowed, action, version } = entry.record ?? {};
  const reason = entry.void ?? entry.record.reason;
  log.info('decision', { requestId, action, reason });
  // A run that was started afresh after a deploy may have lost the action's state, or the wait for its approval.
  if (entry.record?.allowed && (await hasChangedSince(releases, entry.record, release))) {
    return { requestId, route: NO_ACTION, action, error: { Error: 'ActionChanged' satisfies StepErrorName } };
  }
  return {
    requestId,
    roles: request.caller.roles,
    catalogVersion: version,
    route: allowed ? action : NO_ACTION,
    action,
    status: allowed ? 'pending' : statusOf(reason),
    reason,
    ...ifVerbose(services, { params: entry.content?.params }),
  };
}

async function hasChangedSince(
  releases: Releases,
  decided: { action: string; release: string },
  release: string,
): Promise<boolean> {
  if (decided.release === release) return false;
  const [then, now] = await Promise.all(
    [decided.release, release].map(async (id) =>
      own((await releases.load(id))?.manifest.actions ?? {}, decided.action),
    ),
  );
  return !then || !now || contractOf(then) !== contractOf(now);
}

/** What Validate would read from the ledger and the clock. */
export interface Trial {
  readonly release: string;
  readonly request: Request;
  readonly proposal: Proposal;
  readonly circumstances: Circumstances;
}

/** A decision, or the name of the error that was thrown. */
export type DryRunResult = Decision | { readonly error: string };

/** Decides the verifier's fixtures as `validate` would, and stores nothing. It runs under a role that can't write. */
export async function dryRun({ releases }: ValidateServices, trials: readonly Trial[]): Promise<DryRunResult[]> {
  const results: DryRunResult[] = [];
  for (const { release, request, proposal, circumstances } of trials) {
    const decision = releases.load(release).then((trusted) => judge(trusted, request, proposal, circumstances));
    results.push(await decision.catch((error: Error) => ({ error: error.name })));
  }
  return results;
}

function judge(
  trusted: TrustedRelease | undefined,
  request: Request,
  proposal: Proposal,
  circumstances?: Circumstances,
): Decision {
  return trusted && circumstances
    ? decide(trusted.manifest, request, proposal, circumstances)
    : refuse('signature', 'bad_signature');
}
