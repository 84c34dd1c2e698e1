import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';
import { type AnswerRefusal, answerRecord, howAnswered, whyNotAnswerable } from '../../core/approvals.ts';
import { contentOf, type Slots } from '../../core/entries.ts';
import { own } from '../../core/manifest.ts';
import type { Permit } from '../../core/outcome.ts';
import type { Caller, Values } from '../../core/request.ts';
import { allVisible, visible } from '../../core/visible.ts';
import { requestIdOf } from '../../store/layout.ts';
import type { Ledger } from '../../store/ledger.ts';
import { firstVisit } from '../../store/schedule.ts';
import { readInbox, taskTokenOf } from '../../store/waiting.ts';
import type { IntakeServices } from '../intake.ts';
import { jsonReply, Problem } from './problem.ts';
import { parseInput, type Route } from './route.ts';
import * as schemas from './schemas.ts';

const PAGE_SIZE = 20;

/** Lambda's reply holds 6 MB, and it escapes the page again, which can double it. */
const MAX_PAGE_BYTES = 2_000_000;

const already = (how: string): [number, string] => [
  409,
  `This request was already ${how}. Your answer changed nothing.`,
];

function problemOf(refusal: AnswerRefusal, by?: string): Problem {
  const problems: Record<AnswerRefusal, [status: number, detail: string]> = {
    not_waiting: [404, 'No request with this id is waiting for approval.'],
    not_requester: [403, 'Only the requester can confirm this.'],
    own_request: [403, "You can't approve your own request. Someone else has to."],
    lacks_role: [403, `Answering this needs the role ${by}.`],
    expired: [410, 'This approval has expired. The requester has to ask again.'],
    approved: already('approved'),
    denied: already('denied'),
    closed: already('closed'),
  };
  return new Problem(...problems[refusal]);
}

type Waiting = z.infer<typeof schemas.Approval> & Slots['hold']['record'];

/** The approval as its approver sees it, or why this caller can't answer it. */
async function readWaiting(ledger: Ledger, caller: Caller, requestId: string): Promise<Waiting | Problem> {
  const entries = await ledger.read({ requestId }, ['request', 'decision', 'hold', 'approval']);
  const refusal = whyNotAnswerable(entries, caller, ledger.now());
  if (refusal || !entries.hold) return problemOf(refusal ?? 'not_waiting', entries.hold?.record.by);
  const {
    text,
    caller: { subject, verified },
  } = contentOf(entries.request);
  const { args } = contentOf(entries.decision) as Permit;
  return { requestId, ...entries.hold.record, ...allVisible({ text, requester: { subject, verified }, params: args }) };
}

/** What a caller can answer, after a position in their inboxes. Those hold their own requests and answered ones too. */
async function* answerable(ledger: Ledger, caller: Caller, after: string): AsyncGenerator<[string, Waiting]> {
  const positions = await readInbox(ledger, caller, after, PAGE_SIZE + 1);
  const read = await Promise.all(positions.map((position) => readWaiting(ledger, caller, requestIdOf(position))));
  for (const [index, waiting] of read.entries()) {
    if (!(waiting instanceof Problem)) yield [positions[index] as string, waiting];
  }
  const last = positions[PAGE_SIZE];
  if (last) yield* answerable(ledger, caller, last);
}

/** There is a `next` only if another approval follows. */
async function readPage(
  ledger: Ledger,
  caller: Caller,
  after: string,
): Promise<{ approvals: Waiting[]; next?: string }> {
  const approvals: Waiting[] = [];
  let [bytes, last] = [0, after];
  for await (const [position, waiting] of answerable(ledger, caller, after)) {
    bytes += Buffer.byteLength(JSON.stringify(waiting));
    const isFull = approvals.length === PAGE_SIZE || (approvals.length > 0 && bytes > MAX_PAGE_BYTES);
    if (isFull) return { approvals, next: Buffer.from(last).toString('base64url') };
    approvals.push(waiting);
    last = position;
  }
  return { approvals };
}

export const getApprovals: Route = {
  operationId: 'listApprovals',
  summary: 'List the approvals that you may give, soonest to expire first.',
  parameters: [{ name: 'after', in: 'query', description: 'The `next` of the page before.', schema: schemas.Cursor }],
  reply: schemas.Approvals,
  statuses: { 200: 'One page of approvals.' },
  async handle({ services: { ledger }, caller, query }) {
    const cursor = Buffer.from(parseInput(schemas.Cursor, query.after, 'after') ?? '', 'base64url').toString();
    const page = await readPage(ledger, caller, cursor || new Date(ledger.now()).toISOString());
    return jsonReply(200, schemas.Approvals.parse(page));
  },
};

export const postApproval: Route<z.infer<typeof schemas.ApprovalAnswer>> = {
  operationId: 'answerApproval',
  summary: 'Approve or deny a waiting request.',
  body: schemas.ApprovalAnswer,
  reply: schemas.Answered,
  statuses: {
    200: 'Your answer is the one that counts.',
    403: 'You may not answer this one.',
    404: 'No such request is waiting.',
    409: 'It was already answered, or the digest differs.',
    410: 'It has expired.',
  },
  async handle({ id: requestId, caller, body, services }) {
    await answerApproval(services, caller, requestId, body);
    return jsonReply(200, { requestId, approved: body.approve });
  },
};

/** A client may send back what was listed. Whoever sends anything else expects an effect that it would not have. */
function refuseChanges(echoed: Values, listed: Values): void {
  const field = Object.keys(echoed).find((name) => !isDeepStrictEqual(echoed[name], own(listed, name)));
  if (field === undefined) return;
  const detail = Object.hasOwn(listed, field)
    ? `"${field}" is not as it was listed, and an answer can't change it. Leave it out, or deny the request.`
    : `An answer has no field "${visible(field.slice(0, 100))}". Send approve, and if you like digest and note.`;
  throw new Problem(400, `${detail} Nothing was recorded.`);
}

/** Stores a caller's answer and wakes the run, or throws the problem that tells them why not. */
export async function answerApproval(
  { ledger, executions, log }: Omit<IntakeServices, 'intake'>,
  caller: Caller,
  requestId: string,
  { approve, digest, note, ...echoed }: z.infer<typeof schemas.ApprovalAnswer>,
): Promise<void> {
  const waiting = await readWaiting(ledger, caller, requestId);
  if (waiting instanceof Problem) throw waiting;
  if ((digest ?? waiting.digest) !== waiting.digest)
    throw new Problem(409, 'The digest is of something else. List the approvals again.');
  refuseChanges(echoed, schemas.Approval.parse(waiting));

  const stored = { record: answerRecord(waiting, caller, approve), content: note ? { note } : null };
  const listed = firstVisit(requestId, ledger.now(), 'answered');
  const { won, entry } = await ledger.append({ requestId }, 'approval', stored, listed);
  if (!won) throw problemOf(howAnswered(entry));

  try {
    const token = await taskTokenOf(ledger, requestId);
    if (token) await executions.resume(token, approve);
  } catch (error) {
    log.warn('the answer is stored, and the sweeper will wake the run', { requestId, error: error as Error });
  }
}
