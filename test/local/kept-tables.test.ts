import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { expect, it, onTestFinished } from 'vitest';
import { addNewIndexes } from '../../lib/local/kept-tables.ts';
import { listen, stop } from '../../lib/local/loopback.ts';

const keyed = (AttributeName) => [{ AttributeName, KeyType: 'HASH' }];
const defined = (...names) => names.map((AttributeName) => ({ AttributeName, AttributeType: 'S' }));
const TableName = 'Things';
const BEFORE = {
  TableName,
  BillingMode: 'PAY_PER_REQUEST',
  KeySchema: keyed('id'),
  AttributeDefinitions: defined('id'),
};
const INDEX = { IndexName: 'byKind', KeySchema: keyed('kind'), Projection: { ProjectionType: 'ALL' } };
const AFTER = { ...BEFORE, AttributeDefinitions: defined('id', 'kind'), GlobalSecondaryIndexes: [INDEX] };

it('adds an index to a kept table and loses no item, even after a crash half way', async () => {
  const [server, dir] = [dynalite({ createTableMs: 0, deleteTableMs: 0 }), mkdtempSync(join(tmpdir(), 'tables-'))];
  onTestFinished(() => stop(server).then(() => rmSync(dir, { recursive: true })));
  const credentials = { accessKeyId: 'local', secretAccessKey: 'local' };
  const client = new DynamoDB({ endpoint: await listen(server), region: 'us-east-1', credentials });
  const Item = { id: { S: 'a' }, kind: { S: 'x' }, bytes: { B: Uint8Array.of(0, 255) } };
  await client.createTable(BEFORE);
  await expect.poll(() => client.putItem({ TableName, Item })).toBeDefined();

  let crashes = true;
  client.middlewareStack.add(
    (next, { commandName }) =>
      (call) =>
        crashes && commandName === 'PutItemCommand' ? Promise.reject(new Error('crash')) : next(call),
  );
  await expect(addNewIndexes(client, AFTER, join(dir, 'items.json'))).rejects.toThrow('crash');
  crashes = false;
  await addNewIndexes(client, AFTER, join(dir, 'items.json'));
  expect((await client.scan({ TableName, IndexName: 'byKind' })).Items).toEqual([Item]);
  expect(readdirSync(dir)).toEqual([]);
});
