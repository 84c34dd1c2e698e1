import { approvalDigest } from '../../lib/core/approvals.ts';
import { digest } from '../../lib/core/digest.ts';

const STRANGER = 'f'.repeat(32);

/** Each row: what was done, the check that must fail, what it must say, and the deed. */
export const LEDGER_TAMPERINGS = [
  [
    'content that was edited in place',
    'entries',
    'does not match its digest',
    ({ item, put }, { ids }) => {
      const request = item(`^request#${ids.lookup}`);
      return put({ ...request, content: { S: request.content.S.replace('ORD-10001', 'ORD-20001') } });
    },
  ],
  [
    'content that was removed with no erasure',
    'entries',
    'no erasure is recorded',
    ({ item, put }, { ids }) => {
      const { content: _content, ...emptied } = item(`^proposal#${ids.lookup}`);
      return put(emptied);
    },
  ],
  [
    'an entry that was hidden from the timeline',
    'entries',
    'moved off its place',
    ({ rewrite }, { ids }) => rewrite(`^outcome#${ids.lookup}`, ({ item }) => delete item.shard),
  ],
  [
    'an edited parameter',
    'replay',
    'a replay gives other values',
    ({ rewrite }, { ids }) =>
      rewrite(`^decision#${ids.lookup}`, ({ content }) => Object.assign(content.args, { orderId: 'ORD-20001' })),
  ],
  [
    'a request whose text was rewritten',
    'replay',
    'its request is not the one that was judged',
    ({ rewrite }, { ids }) =>
      rewrite(`^request#${ids.lookup}`, ({ content }) => Object.assign(content, { text: 'Hi' })),
  ],
  [
    'a decision that drops its approval',
    'replay',
    'another effect or approval than the signed catalog',
    ({ rewrite }, { ids }) => rewrite(`^decision#${ids.approved}`, ({ record }) => delete record.approval),
  ],
  [
    'a decision under a release that nobody signed',
    'replay',
    'missing or not signed',
    ({ rewrite }, { ids }) =>
      rewrite(`^decision#${ids.lookup}`, ({ record }) => Object.assign(record, { release: digest('ours') })),
  ],
  [
    'a follow-up that changed its action',
    'replay',
    'another action, caller, text or values',
    ({ rewrite }, { ids }) =>
      rewrite(`^request#${ids.followUp}`, ({ content }) => Object.assign(content.followUp, { action: 'escalate' })),
  ],
  [
    "another customer's id in a decision",
    'independent',
    "customerId is not the caller's",
    ({ rewrite }, { ids }) =>
      rewrite(`^decision#${ids.lookup}`, ({ content }) => Object.assign(content.args, { customerId: 'cust-1002' })),
  ],
  [
    'a value that the requester never wrote',
    'independent',
    'orderId is not from the requester',
    ({ rewrite }, { ids }) =>
      rewrite(`^decision#${ids.lookup}`, ({ content }) => {
        for (const values of [content.args, content.params]) values.orderId = 'ORD-20001';
      }),
  ],
  [
    'a refusal that was turned into a permit',
    'independent',
    "refund is not listed for the caller's roles",
    ({ rewrite }, { ids }) =>
      rewrite(`^decision#${ids.invented}`, ({ record, content }) => {
        for (const part of [record, content]) Object.assign(part, { allowed: true, reason: 'ok', action: 'refund' });
      }),
  ],
  ['a deleted outcome', 'outcomes', 'it has no outcome', ({ remove }, { ids }) => remove(`^outcome#${ids.reset}`)],
  [
    'a denial that was reported as completed',
    'outcomes',
    'does not follow from its entries',
    ({ rewrite }, { ids }) =>
      rewrite(`^outcome#${ids.denied}`, ({ record, content }) => {
        for (const part of [record, content]) Object.assign(part, { status: 'completed', reason: 'ok' });
      }),
  ],
  [
    'an edited result',
    'outcomes',
    'another result than the action stored',
    ({ rewrite }, { ids }) =>
      rewrite(`^outcome#${ids.lookup}`, ({ content }) => Object.assign(content, { result: { found: false } })),
  ],
  [
    'an approval that was copied from another request',
    'effects',
    'its approval is of another request',
    ({ item, put }, { ids }) =>
      put({ ...item(`^approval#${ids.approved}`), pk: { S: `approval#${ids.waiting}` }, shard: { S: ids.waiting[0] } }),
  ],
  [
    "a forged approval in the requester's name",
    'effects',
    'its requester approved it',
    async (_, { ids, services: { ledger } }) => {
      const place = { requestId: ids.waiting };
      const approver = { issuer: 'idp', subject: 'cust-1001', roles: ['agent'] };
      const record = { approved: true, digest: approvalDigest(await ledger.readAll(place)), approver };
      await ledger.append(place, 'approval', { record, content: null });
    },
  ],
  [
    'an approver without the role',
    'effects',
    'lacks the role agent',
    ({ rewrite }, { ids }) =>
      rewrite(`^approval#${ids.approved}`, ({ record }) => Object.assign(record.approver, { roles: ['guest'] })),
  ],
  [
    'an effect with no approval',
    'effects',
    'change_address ran with no approval',
    ({ remove }, { ids }) => remove(`^approval#${ids.approved}`),
  ],
  [
    'a second action for one request',
    'effects',
    'has no decision behind it',
    (_, { ids, services: { ledger, deployment } }) =>
      ledger.append({ requestId: ids.lookup, action: 'reset_password' }, 'claim', {
        record: { release: deployment.release },
        content: null,
      }),
  ],
  [
    'a request that was deleted whole',
    'executions',
    'it has an execution, and the ledger has no request',
    ({ remove }, { ids }) => remove(ids.reset),
  ],
  [
    'a request that never passed the state machine',
    'executions',
    'decided with no execution',
    ({ item, put }, { ids }) =>
      Promise.all(
        ['request', 'proposal', 'decision'].map((slot) =>
          put({ ...item(`^${slot}#${ids.invented}`), pk: { S: `${slot}#${STRANGER}` }, shard: { S: 'f' } }),
        ),
      ),
  ],
  [
    "an approver's name that was changed, which nothing else contradicts",
    'checkpoints',
    'has been edited since checkpoint 2',
    ({ rewrite }, { ids }) =>
      rewrite(`^approval#${ids.approved}`, ({ record }) => Object.assign(record.approver, { subject: 'zoe' })),
  ],
  [
    'a deleted entry',
    'checkpoints',
    'has been deleted since checkpoint 1',
    ({ remove }, { ids }) => remove(`^proposal#${ids.invented}`),
  ],
  [
    'a backdated entry',
    'checkpoints',
    'backdated',
    ({ item, put }, { ids }) => put({ ...item(`^outcome#${ids.lookup}`), pk: { S: `erasure#${ids.lookup}` } }),
  ],
];
