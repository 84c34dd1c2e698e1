import { decide } from '../../core/decide.ts';
import { digest } from '../../core/digest.ts';
import type { Filled, RequestEntries } from '../../core/entries.ts';
import { own } from '../../core/manifest.ts';
import type { Revocation } from '../../core/release.ts';
import { RULES_VERSION, revokedAfter, type TrustedRelease } from '../../core/release.ts';
import { DECODE_FAILED, type Proposal } from '../../core/request.ts';
import { fail, firstFailure, type Observation, pass, unknown } from '../report.ts';
import { checkValuesUnderRules1 } from '../rules-1.ts';
import { CLOCK_SKEW_MS } from './entries.ts';

/** The proposal that was judged. Decode may have stored one after Validate went on without it. */
export function judgedProposal({ decision, proposal }: RequestEntries): Proposal | undefined {
  return decision?.record?.basis.proposal ? proposal?.content : DECODE_FAILED;
}

/** Decides again, from what the decision says that it rested on. */
export async function checkReplay(
  entries: RequestEntries,
  trusted: TrustedRelease | undefined,
  revocations: readonly Revocation[],
): Promise<Observation[]> {
  const { request, decision } = entries;
  if (!decision?.record) return [];
  const { record, content } = decision;
  const { circumstances, allowed, reason } = record;
  if (!circumstances) {
    const isRefusal = !allowed && !content?.allowed && reason === 'bad_signature';
    return [isRefusal ? pass('refusals of an untrusted release') : fail('its decision names no circumstances')];
  }
  if (!trusted) return [fail(`its decision rests on the release ${record.release}, which is missing or not signed`)];

  const onRecords = checkRecords(entries, decision, trusted, revocations);
  const proposal = judgedProposal(entries);
  if (onRecords.status !== 'pass') return [onRecords];
  if (!request?.content || !proposal || !content)
    return [entries.erasure ? onRecords : unknown('its content is missing')];

  const check = circumstances.rules === 1 ? checkValuesUnderRules1 : undefined;
  const replayed = decide(trusted.manifest, request.content, proposal, circumstances, check);
  if (digest(replayed) === digest(content) && replayed.reason === reason && replayed.action === record.action) {
    return [
      replayed.allowed === allowed ? pass('decisions replayed') : fail("its decision's record is not its content"),
    ];
  }
  if (circumstances.rules > RULES_VERSION) return [unknown(`it was decided under rules ${circumstances.rules}`)];
  const isSameVerdict = replayed.reason === reason && replayed.action === record.action;
  const verdict = isSameVerdict ? 'other values' : `${replayed.reason} for ${replayed.action ?? 'no action'}`;
  return [fail(`it was decided as ${reason} for ${record.action ?? 'no action'}, and a replay gives ${verdict}`)];
}

/** What can be judged even once the content is gone. */
function checkRecords(
  { request, proposal }: RequestEntries,
  { record, at }: Filled<'decision'>,
  { manifest }: TrustedRelease,
  revocations: readonly Revocation[],
): Observation {
  const { allowed, action = '', basis, circumstances } = record;
  const signed = own(manifest.actions, action);
  const decidedAt = Date.parse(at);
  const changes = revocations.filter(({ version }) => version === manifest.version);
  const isRevokedAt = (ms: number): boolean => {
    const revoked = revokedAfter(changes.filter((change) => Date.parse(change.at) <= ms));
    return revoked.version || revoked.actions.includes(action);
  };
  // Validate may have known the revocations as they were at any moment of this span.
  const [earliest, latest] = [decidedAt - manifest.freshnessSeconds * 1000 - CLOCK_SKEW_MS, decidedAt + CLOCK_SKEW_MS];
  const moments = [
    earliest,
    ...changes.map((change) => Date.parse(change.at)).filter((ms) => ms > earliest && ms < latest),
  ];

  return firstFailure(
    [
      [basis.request !== request?.digest, 'its request is not the one that was judged'],
      [basis.proposal && basis.proposal !== proposal?.digest, 'its proposal is not the one that was judged'],
      [record.version !== manifest.version, "its decision names another version than its release's"],
      [
        !(Math.abs(Date.parse(circumstances?.now ?? '') - decidedAt) < CLOCK_SKEW_MS),
        'its decision was judged as of another time',
      ],
      [
        allowed && digest([record.effect, record.approval]) !== digest([signed?.effect, signed?.approval]),
        `its decision gives ${action} another effect or approval than the signed catalog`,
      ],
      [allowed && request?.record.shadow, 'it came in shadow mode, and was allowed to run'],
      [allowed && moments.every(isRevokedAt), `${action} was allowed while it stood revoked`],
    ],
    'decisions judged on their records, their content being erased or expired',
  );
}
