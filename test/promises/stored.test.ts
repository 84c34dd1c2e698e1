import { verify } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { PutItemCommand } from '@aws-sdk/client-dynamodb';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { readLockFile } from '../../lib/catalog/lock.ts';
import { digest } from '../../lib/core/digest.ts';
import { findRequests } from '../../lib/store/personal.ts';
import { connect } from '../../lib/store/services.ts';
import { readInbox, taskTokenOf } from '../../lib/store/waiting.ts';
import { Audit, startAudit } from '../../lib/verifier/audit.ts';
import { sourcesOf } from '../../lib/verifier/sources.ts';
import { ALL_TIME } from '../../lib/verifier/timeline.ts';
import { type Local, startLocal } from '../support/local.ts';

// Each folder is what a release stored. Add a folder for a new format, and never change one that is here.
describe.each(readdirSync('test/fixtures/stored'))('what was stored in %s', (format) => {
  const dir = `test/fixtures/stored/${format}`;
  const read = (name) => readFileSync(`${dir}/${name}`, 'utf8');
  const rows = (name) =>
    read(`${name}.jsonl`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const { at, deployment, publicKeys, executions, ticket } = JSON.parse(read('stack.json'));
  const outcomes = rows('outcomes');
  let local: Local;
  let sources: ReturnType<typeof sourcesOf>;

  beforeAll(async () => {
    local = await startLocal();
    const { gateway, services } = local.stack;
    const bytes = (base64) => Buffer.from(base64, 'base64');
    gateway.services.set('kms', {
      Verify: ({ KeyId, Message, Signature }) => ({
        SignatureValid: verify('sha256', bytes(Message), publicKeys[KeyId], bytes(Signature)),
      }),
    });
    gateway.services.set('states', { ListExecutions: () => ({ executions }), StartExecution: () => ({}) });
    sources = sourcesOf(connect(deployment, services.clientConfig));

    const tables = { [deployment.ledgerTable]: 'ledger', [deployment.catalogTable]: 'catalog-table' };
    for (const [TableName, name] of Object.entries(tables))
      await Promise.all(rows(name).map((Item) => sources.ledger.client.send(new PutItemCommand({ TableName, Item }))));
    const { s3, bucket: Bucket } = sources.vault;
    for (const object of rows('bucket')) await s3.send(new PutObjectCommand({ Bucket, ...object }));
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(at) });
  });
  afterAll(() => {
    vi.useRealTimers();
    return local?.close();
  });

  it('gives each request the same outcome', async () => {
    const runs = await Promise.all(outcomes.map(({ requestId }) => local.stack.runOf(requestId)));
    expect(runs.map(({ outcome }) => outcome)).toEqual(outcomes);
  });

  it('replays, and matches its checkpoints', async () => {
    const state = await startAudit(sources, ALL_TIME);
    await new Audit(sources, state).run();
    expect(Object.values(state.results).flatMap(({ problems }) => problems)).toEqual([]);
    expect(state.results.replay.passed['decisions replayed']).toBe(outcomes.length - 1);
    expect(state.results.checkpoints.passed['entries awaiting a checkpoint']).toBeUndefined();
  });

  it('has a release that is still trusted', async () => {
    const { manifest } = await sources.releases.load(deployment.release);
    expect(manifest).toEqual(JSON.parse(read('support.lock.json')));
  });

  it('still shows its waiting request to an approver', async () => {
    const { requestId } = outcomes.find(({ status }) => status === 'awaiting_approval');
    const inbox = await readInbox(sources.ledger, { subject: 'lee', roles: ['agent'] }, at, 10);
    expect(inbox).toEqual([expect.stringContaining(requestId)]);
    expect(await taskTokenOf(sources.ledger, requestId)).toEqual(expect.any(String));
  });

  it('knows its ticket when that is delivered again', async () => {
    const { functions } = local.stack;
    const Records = [{ messageId: 'again', body: JSON.stringify(ticket), attributes: {}, eventSourceARN: 'arn:queue' }];
    const answer = await functions.invoke(functions.find('SelectorEmailTicketsHandler'), { Records });
    const found = [];
    for await (const requestId of findRequests(sources.ledger, 'byTicket', ticket.ticketId)) found.push(requestId);
    expect([answer.batchItemFailures, found]).toEqual([[], [outcomes.at(-1).requestId]]);
  });

  it.each(readdirSync(dir).filter((name) => name.endsWith('.lock.json')))('opens %s whole', (name) => {
    expect(digest(readLockFile(`${dir}/${name}`))).toBe(digest(JSON.parse(read(name))));
  });
});
