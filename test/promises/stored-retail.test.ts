// Picks, several approvers, limits, a reroute and a conversation, as version 0.2 stored them.
import { expect, it } from 'vitest';
import { readAccessFile } from '../../lib/catalog/access-file.ts';
import { readLockFile } from '../../lib/catalog/lock.ts';
import { sharesOf } from '../../lib/core/limits.ts';
import { lookAtLimits } from '../../lib/store/counters.ts';
import { listRequests } from '../../lib/store/listing.ts';
import { Audit, startAudit } from '../../lib/verifier/audit.ts';
import { ALL_TIME } from '../../lib/verifier/timeline.ts';
import { openStored } from './open-stored.ts';

const DIR = 'test/fixtures/stored/version-0.2/retail';
const stored = openStored(DIR);
const { outcomes, read, ticket } = stored;

it('lists each request with the same outcome', async () => {
  const { requests } = await listRequests(stored.sources.ledger, {});
  expect(requests.map(({ outcome }) => outcome).reverse()).toEqual(outcomes);
});

it('replays, and matches its checkpoints', async () => {
  const state = await startAudit(stored.sources, ALL_TIME);
  await new Audit(stored.sources, state).run();
  expect(Object.values(state.results).flatMap(({ problems }) => problems)).toEqual([]);
  expect(state.results.replay.passed['decisions replayed']).toBeGreaterThanOrEqual(outcomes.length);
});

it('opens its lock and access files whole', () => {
  expect(readLockFile(`${DIR}/retail.lock.json`)).toEqual(JSON.parse(read('retail.lock.json')));
  expect(readAccessFile(`${DIR}/retail.access.json`)).toEqual(JSON.parse(read('retail.access.json')));
});

it('still counts the credits against their limit', async () => {
  const { ledger } = stored.sources;
  const { requestId } = outcomes.find(({ action, status }) => action === 'goodwill_credit' && status === 'completed');
  const { request, check } = await ledger.readAll({ requestId });
  const { limits } = (await stored.sources.releases.load(stored.deployment.release)).manifest.actions.goodwill_credit;
  const shares = sharesOf('goodwill_credit', limits, request.content, check.content);
  const reached = await lookAtLimits(ledger, { requestId: 'another', action: 'goodwill_credit', shares });
  expect(reached).toMatchObject({ per: 'caller' });
});

it("takes a yes to its conversation's open question", async () => {
  const { functions } = stored.local.stack;
  const Records = [{ messageId: 'yes', body: JSON.stringify(ticket), attributes: {}, eventSourceARN: 'arn:queue' }];
  await functions.invoke(functions.find('SelectorPortalTicketsHandler'), { Records });
  const { approval } = await stored.sources.ledger.read(outcomes.at(-1), ['approval']);
  expect(approval).toMatchObject({ record: { approved: true }, content: { reply: { text: ticket.text } } });
});
