import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import {
  CreateTableCommand,
  type CreateTableInput,
  DeleteTableCommand,
  DescribeTableCommand,
  type DynamoDBClient,
  PutItemCommand,
  paginateScan,
  waitUntilTableExists,
  waitUntilTableNotExists,
} from '@aws-sdk/client-dynamodb';
import pMap from 'p-map';
import type { Item } from '../store/layout.ts';

const QUICKLY = { minDelay: 0.02, maxDelay: 0.1, maxWaitTime: 60 };

/**
 * Gives a kept table the indexes that its template has gained. dynalite can't add one, so the table is made again. Its
 * items wait in `file` meanwhile, from which the next start goes on after a crash.
 */
export async function addNewIndexes(client: DynamoDBClient, table: CreateTableInput, file: string): Promise<void> {
  const { TableName, GlobalSecondaryIndexes: wanted = [] } = table;
  if (!existsSync(file)) {
    const { Table } = await client.send(new DescribeTableCommand({ TableName }));
    const names = Table?.GlobalSecondaryIndexes?.map(({ IndexName }) => IndexName) ?? [];
    if (wanted.every(({ IndexName }) => names.includes(IndexName))) return;
    const items: Item[] = [];
    for await (const { Items = [] } of paginateScan({ client }, { TableName })) items.push(...Items);
    const json = JSON.stringify(items, (_, value) => (value instanceof Uint8Array ? { bytes: [...value] } : value));
    writeFileSync(`${file}.draft`, json);
    renameSync(`${file}.draft`, file);
  }
  await waitUntilTableExists({ client, ...QUICKLY }, { TableName });
  await client.send(new DeleteTableCommand({ TableName }));
  await waitUntilTableNotExists({ client, ...QUICKLY }, { TableName });
  await client.send(new CreateTableCommand(table));
  await waitUntilTableExists({ client, ...QUICKLY }, { TableName });
  const items: Item[] = JSON.parse(readFileSync(file, 'utf8'), (_, value) =>
    Array.isArray(value?.bytes) ? Uint8Array.from(value.bytes) : value,
  );
  await pMap(items, (Item) => client.send(new PutItemCommand({ TableName, Item })), { concurrency: 8 });
  rmSync(file);
}
