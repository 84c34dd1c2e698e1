import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BatchGetItemInput, DynamoDBClient, type QueryInput } from '@aws-sdk/client-dynamodb';
import { S3Client } from '@aws-sdk/client-s3';
import { type ListExecutionsInput, SFNClient } from '@aws-sdk/client-sfn';
import { SLOTS } from '../lib/core/entries.ts';
import { DynamoLedger } from '../lib/store/dynamo-ledger.ts';
import type { Item } from '../lib/store/layout.ts';
import { keyOf, requestIdOf, SHARDS } from '../lib/store/layout.ts';
import type { Services } from '../lib/store/services.ts';
import { type Sources, sourcesOf } from '../lib/verifier/sources.ts';
import { timeAt } from '../lib/verifier/timeline.ts';
import { Vault } from '../lib/verifier/vault.ts';

const GAP_MS = 10_000;

type Command<Input> = { readonly input: Input };

const answering = <Client extends object>(client: Client, send: (command: never) => unknown): Client =>
  Object.assign(client, { send: async (command: never) => send(command) });

/**
 * A long ledger and its executions, made of copies of one real request. Each item is worked out when it is asked for,
 * so the memory that a run takes is the verifier's own. The release, the revocations and the keys are the stack's.
 */
export class History {
  pagesListed = 0;
  /** Keys that the ledger has lost. */
  readonly deleted = new Set<string>();
  readonly #start: number;

  private constructor(
    readonly services: Services,
    readonly row: readonly Item[],
    readonly size: number,
  ) {
    this.#start = Date.now() - (size + 1) * GAP_MS;
  }

  static async of(services: Services, requestId: string, size: number): Promise<History> {
    const action = (await services.ledger.readAll({ requestId })).decision?.record?.action;
    const items = await services.ledger.items(SLOTS.map((slot) => keyOf(slot, requestId, action)));
    return new History(services, items, size);
  }

  idOf = (n: number): string => SHARDS[n % SHARDS.length] + n.toString(16).padStart(31, '0');

  /** The vault keeps its objects in `dir`. */
  sources(dir: string): Sources {
    const real = sourcesOf(this.services);
    const config = this.services.clientConfig;
    const dynamo = answering(new DynamoDBClient({ ...config }), ({ input }: Command<QueryInput & BatchGetItemInput>) =>
      input.RequestItems ? this.#read(input) : this.#query(input),
    );
    return {
      ...real,
      ledger: new DynamoLedger(real.ledger.table, dynamo),
      sfn: answering(new SFNClient({ ...config }), ({ input }: Command<ListExecutionsInput>) => this.#list(input)),
      vault: new Vault('vault', real.vault.key, answering(new S3Client({ ...config }), folder(dir))),
    };
  }

  #itemsOf(n: number): Item[] {
    const [id, at] = [this.idOf(n), timeAt(this.#start + n * GAP_MS)];
    return this.row
      .map((item) => ({
        ...item,
        pk: { S: (item.pk?.S ?? '').replace(/\w+$/, id) },
        shard: { S: id.charAt(0) },
        at: { S: at },
        record: { S: (item.record?.S ?? '').replace(/"now":"[^"]*"/, `"now":"${at}"`) },
      }))
      .filter(({ pk }) => !this.deleted.has(pk.S));
  }

  #read({ RequestItems = {} }: BatchGetItemInput): object {
    const [[table, { Keys = [] }]] = Object.entries(RequestItems) as [[string, { Keys?: Item[] }]];
    const keys = new Set(Keys.map(({ pk }) => pk?.S ?? ''));
    const numbers = new Set([...keys].map((key) => Number.parseInt(requestIdOf(key).slice(1), 16)));
    const items = [...numbers].flatMap((n) => this.#itemsOf(n)).filter(({ pk }) => keys.has(pk?.S ?? ''));
    return { Responses: { [table]: items } };
  }

  #query({ ExpressionAttributeValues: values, ScanIndexForward, Limit = 0, ExclusiveStartKey }: QueryInput): object {
    const [shard = '', from = '', to = ''] = [':shard', ':from', ':to'].map((name) => values?.[name]?.S);
    const near = (time: string): number => (Date.parse(time.slice(0, 24)) - this.#start) / GAP_MS;
    const [first, last] = [Math.max(0, Math.floor(near(from))), Math.min(this.size - 1, Math.ceil(near(to)))];
    const skipped = Number(ExclusiveStartKey?.read?.N ?? 0);
    const found: Item[] = [];
    for (let step = 0; step <= last - first && found.length <= skipped + Limit; step++) {
      const n = ScanIndexForward ? first + step : last - step;
      if (SHARDS[n % SHARDS.length] !== shard) continue;
      found.push(...this.#itemsOf(n).filter(({ at }) => from <= (at?.S ?? '') && (at?.S ?? '') <= to));
    }
    const read = skipped + Limit;
    return { Items: found.slice(skipped, read), LastEvaluatedKey: found.length > read && { read: { N: `${read}` } } };
  }

  #list({ nextToken, maxResults = 100 }: ListExecutionsInput): object {
    this.pagesListed++;
    const end = Number(nextToken ?? this.size);
    const executions = Array.from({ length: Math.min(maxResults, end) }, (_, back) => {
      const date = new Date(this.#start + (end - 1 - back) * GAP_MS);
      return { name: this.idOf(end - 1 - back), status: 'SUCCEEDED', startDate: date, stopDate: date };
    });
    return { executions, nextToken: end > maxResults ? `${end - maxResults}` : undefined };
  }
}

function folder(dir: string): (command: Command<{ Key: string; Body?: string }>) => unknown {
  return ({ input: { Key, Body } }) => {
    const file = join(dir, encodeURIComponent(Key));
    if (Body) return writeFileSync(file, Body);
    try {
      const text = readFileSync(file, 'utf8');
      return { Body: { transformToString: () => text } };
    } catch {
      throw Object.assign(new Error(), { name: 'NoSuchKey' });
    }
  };
}
