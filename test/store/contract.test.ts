import { randomUUID } from 'node:crypto';
import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { listen, stop } from '../../lib/local/loopback.ts';
import { DynamoCatalogStore } from '../../lib/store/catalog-table.ts';
import { DynamoLedger } from '../../lib/store/dynamo-ledger.ts';
import { INDEXES } from '../../lib/store/layout.ts';
import { MemoryCatalogStore } from '../../simulation/memory/catalog.ts';
import { MemoryLedger } from '../../simulation/memory/ledger.ts';

const server = dynalite({ createTableMs: 0 });
let client: DynamoDBClient;
beforeAll(async () => {
  const credentials = { accessKeyId: 'local', secretAccessKey: 'local' };
  client = new DynamoDBClient({ endpoint: await listen(server), region: 'us-east-1', credentials });
});
afterAll(() => stop(server));

async function createTable(keys, indexes = {}) {
  const schemaOf = (names) => names.map((AttributeName, at) => ({ AttributeName, KeyType: ['HASH', 'RANGE'][at] }));
  const attributes = new Set([...keys, ...Object.values(indexes).flatMap(Object.values)]);
  const secondary = Object.entries(indexes).map(([IndexName, { partition, sort }]) => ({
    IndexName,
    KeySchema: schemaOf([partition, sort]),
    Projection: { ProjectionType: 'KEYS_ONLY' },
  }));
  const table = {
    TableName: randomUUID(),
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: schemaOf(keys),
    AttributeDefinitions: [...attributes].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
    GlobalSecondaryIndexes: secondary.length > 0 ? secondary : undefined,
  };
  await client.send(new CreateTableCommand(table));
  return table.TableName;
}

const STORES = [
  { name: 'memory', newLedger: () => new MemoryLedger(Date.now), newCatalog: () => new MemoryCatalogStore() },
  {
    name: 'DynamoDB',
    newLedger: async () => new DynamoLedger(await createTable(['pk'], INDEXES), client),
    newCatalog: async () => new DynamoCatalogStore(await createTable(['pk', 'sk']), client),
  },
];

const item = (pk, attributes = {}) =>
  Object.fromEntries(Object.entries({ pk, ...attributes }).map(([name, S]) => [name, { S }]));
const ref = { requestId: 'a'.repeat(32), action: 'act' };
const claim = (release) => ({ record: { release }, content: null });

async function keysOf(found) {
  const keys = [];
  for await (const { key } of found) keys.push(key);
  return keys;
}

describe.each(STORES)('the ledger in $name', ({ newLedger }) => {
  it('gives the items that exist, and no others', async () => {
    const ledger = await newLedger();
    await ledger.put(item('a', { n: '1' }), 'refuse');
    expect(await ledger.items(['missing', 'a'])).toEqual([item('a', { n: '1' })]);
    expect(await ledger.items([])).toEqual([]);
  });

  it('refuses a taken key, or replaces the whole item, as it is told', async () => {
    const ledger = await newLedger();
    expect(await ledger.put(item('a', { first: '1' }), 'refuse')).toBe(true);
    expect(await ledger.put(item('a', { second: '2' }), 'refuse')).toBe(false);
    expect(await ledger.items(['a'])).toEqual([item('a', { first: '1' })]);
    expect(await ledger.put(item('a', { third: '3' }), 'replace')).toBe(true);
    expect(await ledger.items(['a'])).toEqual([item('a', { third: '3' })]);
  });

  it('sets and removes attributes, changes nothing that was already read, and makes no item', async () => {
    const ledger = await newLedger();
    await ledger.put(item('a', { kept: '1', changed: '1', removed: '1' }), 'refuse');
    const [before] = await ledger.items(['a']);
    for (const key of ['a', 'missing']) await ledger.update(key, { changed: '2', added: '2', removed: undefined });
    expect(await ledger.items(['a', 'missing'])).toEqual([item('a', { kept: '1', changed: '2', added: '2' })]);
    expect(before.changed.S).toBe('1');
  });

  it('deletes an item from its indexes too, and ignores a repeat', async () => {
    const ledger = await newLedger();
    await ledger.put(item('a', { due: 'p', dueAt: '1' }), 'refuse');
    for (const key of ['a', 'a']) await ledger.delete(key);
    expect([await ledger.items(['a']), await keysOf(ledger.query('due', 'p'))]).toEqual([[], []]);
  });

  it('fills a set to its limit, and always takes an id that is in it', async () => {
    const [ledger, answers] = [await newLedger(), []];
    for (const id of ['x', 'x', 'y', 'z', 'y']) answers.push(await ledger.addToSet('set', id, 2, 99));
    expect(answers).toEqual([true, true, true, false, true]);
    const [{ ids, expiresAt }] = await ledger.items(['set']);
    expect([ids.SS.toSorted(), expiresAt]).toEqual([['x', 'y'], { N: '99' }]);
  });

  it.each([
    [undefined, ['B', 'a', 'b', 'c']],
    [{ after: '' }, ['B', 'a', 'b', 'c']],
    [{ after: 'a' }, ['b', 'c']],
    [{ upTo: 'b' }, ['B', 'a', 'b']],
    [{ limit: 2 }, ['B', 'a']],
    [{ upTo: 'b', newestFirst: true, limit: 2 }, ['b', 'a']],
    [{ after: 'B', limit: 1 }, ['a']],
  ])('reads the range %j of one partition in the order of its bytes', async (range, keys) => {
    const ledger = await newLedger();
    for (const key of ['c', 'a', 'B', 'b']) await ledger.put(item(key, { due: 'p', dueAt: key }), 'refuse');
    await ledger.put(item('elsewhere', { due: 'q', dueAt: 'a' }), 'refuse');
    expect(await keysOf(ledger.query('due', 'p', range))).toEqual(keys);
  });

  it('moves an item between partitions, and drops one that loses its sort key', async () => {
    const ledger = await newLedger();
    for (const key of ['moved', 'dropped']) await ledger.put(item(key, { due: 'p', dueAt: '1' }), 'refuse');
    await ledger.update('moved', { due: 'q' });
    await ledger.update('dropped', { dueAt: undefined });
    expect([await keysOf(ledger.query('due', 'p')), await keysOf(ledger.query('due', 'q'))]).toEqual([[], ['moved']]);
  });

  it('lets one of many racers fill a slot, and shows the others its entry', async () => {
    const ledger = await newLedger();
    const racers = await Promise.all(['1', '2', '3', '4'].map((id) => ledger.append(ref, 'claim', claim(id))));
    const winners = racers.filter(({ won }) => won);
    expect(winners).toHaveLength(1);
    for (const { entry } of racers) expect(entry).toEqual(winners[0].entry);
    expect(await ledger.void(ref, 'claim', 'stopped')).toEqual(winners[0].entry);
  });

  it('keeps a voided slot from being filled', async () => {
    const ledger = await newLedger();
    await ledger.void(ref, 'claim', 'stopped');
    expect(await ledger.append(ref, 'claim', claim('1'))).toMatchObject({ won: false, entry: { void: 'stopped' } });
  });
});

describe.each(STORES)('the catalog store in $name', ({ newCatalog }) => {
  it("keeps a version's first manifest", async () => {
    const store = await newCatalog();
    expect(await store.manifest('1.0.0')).toBeUndefined();
    expect(await store.addManifest({ version: '1.0.0', name: 'first' })).toBe(true);
    expect(await store.addManifest({ version: '1.0.0', name: 'second' })).toBe(false);
    expect(await store.manifest('1.0.0')).toEqual({ version: '1.0.0', name: 'first' });
  });

  it("keeps a release's last signature", async () => {
    const store = await newCatalog();
    expect(await store.release('id')).toBeUndefined();
    for (const signature of ['old', 'new']) await store.putRelease('id', { release: {}, signature });
    expect(await store.release('id')).toEqual({ release: {}, signature: 'new' });
  });

  it("lists one version's revocations in the order that they were made, whatever their clocks say", async () => {
    const store = await newCatalog();
    const changes = [
      { change: 'revoke', version: '1.0.1', at: '3' },
      { change: 'revoke', version: '1.0.10', at: '2' },
      { change: 'lift', version: '1.0.1', at: '1' },
    ];
    for (const change of changes) await store.addRevocation(change);
    expect(await store.revocations('1.0.1')).toEqual([changes[0], changes[2]]);
    expect(await store.revocations()).toHaveLength(3);
  });
});
