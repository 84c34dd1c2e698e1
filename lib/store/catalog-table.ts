import { type DynamoDBClient, GetItemCommand, PutItemCommand, paginateQuery } from '@aws-sdk/client-dynamodb';
import { canonicalJson } from '../core/digest.ts';
import type { Manifest } from '../core/manifest.ts';
import type { Revocation, SignedRelease } from '../core/release.ts';
import { conditionHeld } from './dynamo-ledger.ts';
import type { CatalogStore } from './releases.ts';

/** The partitions of the catalog table. */
export type CatalogPartition = 'manifest' | 'release' | 'revocation';

export class DynamoCatalogStore implements CatalogStore {
  constructor(
    readonly table: string,
    readonly client: DynamoDBClient,
  ) {}

  manifest(version: string): Promise<Manifest | undefined> {
    return this.#get('manifest', version);
  }

  addManifest(manifest: Manifest): Promise<boolean> {
    return conditionHeld(this.#put('manifest', manifest.version, manifest, 'attribute_not_exists(pk)'));
  }

  release(id: string): Promise<SignedRelease | undefined> {
    return this.#get('release', id);
  }

  async putRelease(id: string, signed: SignedRelease): Promise<void> {
    await this.#put('release', id, signed);
  }

  async revocations(version?: string): Promise<Revocation[]> {
    const query = {
      TableName: this.table,
      ConsistentRead: true,
      KeyConditionExpression: version ? 'pk = :partition AND begins_with(sk, :version)' : 'pk = :partition',
      ExpressionAttributeValues: {
        ':partition': { S: 'revocation' },
        ...(version && { ':version': { S: `${version}#` } }),
      },
    };
    const changes: Revocation[] = [];
    for await (const page of paginateQuery({ client: this.client }, query)) {
      for (const item of page.Items ?? []) changes.push(JSON.parse(item.body?.S ?? ''));
    }
    return changes;
  }

  /** Numbers the changes, so that their order does not rest on operators' clocks. */
  async addRevocation(change: Revocation): Promise<void> {
    const key = `${change.version}#${String((await this.revocations(change.version)).length).padStart(6, '0')}`;
    if (!(await conditionHeld(this.#put('revocation', key, change, 'attribute_not_exists(pk)')))) {
      throw new Error(`The revocations of ${change.version} changed at the same moment. Run the command again.`);
    }
  }

  async #get<T>(partition: CatalogPartition, key: string): Promise<T | undefined> {
    const Key = { pk: { S: partition }, sk: { S: key } };
    const { Item } = await this.client.send(new GetItemCommand({ TableName: this.table, Key, ConsistentRead: true }));
    return Item?.body?.S === undefined ? undefined : JSON.parse(Item.body.S);
  }

  #put(partition: CatalogPartition, key: string, body: object, ConditionExpression?: string): Promise<unknown> {
    const Item = { pk: { S: partition }, sk: { S: key }, body: { S: canonicalJson(body) } };
    return this.client.send(new PutItemCommand({ TableName: this.table, Item, ConditionExpression }));
  }
}
