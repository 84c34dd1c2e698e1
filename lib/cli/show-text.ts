import { type Filled, type RequestEntries, SLOTS, type Slot } from '../core/entries.ts';
import { currentOutcome } from '../core/lifecycle.ts';
import { shorten } from './run-report.ts';
import { paint, plain } from './terminal.ts';

type Lines = (string | false | undefined)[];

const json = (value: unknown): string => shorten(JSON.stringify(value) ?? 'nothing');

/** What each entry says: a line, and any details under it. */
const TELLERS: { readonly [S in Slot]: (entry: Filled<S>) => Lines } = {
  request({ record: { channel, roles, shadow, followsUp }, content }) {
    const { subject = 'someone', issuer, verified } = content?.caller ?? {};
    return [
      `${subject}${verified === false ? ' (unverified)' : ''}, as ${roles.join(' and ') || 'no role'}, by ${channel}`,
      content && json(content.text),
      issuer && `issuer ${issuer}`,
      content?.ticketId && `ticket ${content.ticketId}`,
      content && Object.keys(content.facts).length > 0 && `facts ${json(content.facts)}`,
      followsUp && `follows up ${followsUp}${content ? `, with ${json(content.followUp?.supplied)}` : ''}`,
      shadow && 'in shadow mode',
    ];
  },
  proposal({ record: { kind, model, latencyMs }, content }) {
    if (kind === 'not_asked') return ['the model was not asked'];
    if (kind === 'error') return [`${model} failed`, content?.kind === 'error' && content.error];
    const calls =
      content?.kind === 'answer' ? content.calls.map(({ name, input }) => `${shorten(name)} ${json(input)}`) : [];
    return [`${model} answered in ${latencyMs} ms`, ...calls];
  },
  decision({ record, content }) {
    const { allowed, reason, action, insteadOf, version, release } = record;
    const { check, rules } = record.allowed ? {} : record;
    return [
      allowed ? `allowed ${action}` : `did not allow ${action ?? 'any action'}: ${reason}, at the ${check} check`,
      content?.allowed ? `with ${json(content.args)}` : content?.detail,
      content && !content.allowed && content.fields && `it needs ${content.fields.map(({ name }) => name).join(', ')}`,
      !!rules?.length && `by the rules ${rules.join(', ')}`,
      insteadOf && `as the fallback, in place of ${insteadOf.action ?? "the model's answer"}: ${insteadOf.reason}`,
      `under version ${version ?? 'unknown'}, release ${release.slice(0, 12)}`,
    ];
  },
  hold: ({ record }) => [`asked ${record.by} to approve, by ${record.expiresAt}`],
  approval: ({ record, content }) => [
    `${record.approved ? 'approved' : 'denied'} by ${record.approver?.subject ?? 'the requester'}`,
    content?.note,
  ],
  claim: () => ['the action started'],
  result: ({ record, content }) => [
    record.succeeded ? 'the action succeeded' : 'the action failed',
    !!content && json(content.result),
  ],
  outcome: ({ record, content }) => [`${record.status} (${record.reason})`, content && json(content.message)],
  delivered: ({ record }) => [record.sent ? 'sent to the outcomes queue' : 'not sent, in shadow mode'],
  resolution: ({ record, content }) => [
    `${record.by} found that it ${record.happened ? 'happened' : 'did not happen'}`,
    content?.note,
  ],
  erasure: ({ record }) => [record.cause === 'erased' ? 'its content was erased' : 'its content expired'],
};

function tell<S extends Slot>(slot: S, entries: RequestEntries): string[] {
  const entry = entries[slot];
  if (!entry) return [];
  const lines = entry.void ? [`closed here: ${entry.void}`] : TELLERS[slot](entry as Filled<S>);
  const start = `${entry.at}  ${slot.padEnd(10)}  `;
  const shown = lines.filter((line) => typeof line === 'string' && line !== '') as string[];
  return shown.map((line, n) => (n === 0 ? paint('dim', plain(start)) : ' '.repeat(start.length)) + plain(line));
}

/** One request for a person to read. Long values are cut short, and `--json` has them whole. */
export function describeRequest(requestId: string, entries: RequestEntries, consoleUrl?: string): string {
  const { status, reason, action } = currentOutcome(requestId, entries) ?? {};
  const title = `${requestId}: ${status} (${reason})${action ? `, ${action}` : ''}`;
  const lines = SLOTS.flatMap((slot) => tell(slot, entries));
  return [paint('bold', plain(title)), '', ...lines, ...(consoleUrl ? ['', consoleUrl] : [])].join('\n');
}
