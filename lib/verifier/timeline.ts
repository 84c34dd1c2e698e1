import { paginateQuery } from '@aws-sdk/client-dynamodb';
import type { DynamoLedger } from '../store/dynamo-ledger.ts';
import { SHARDS } from '../store/layout.ts';

/** From one time up to another, which is left out. Times are ISO 8601, and compare as text. */
export interface Span {
  readonly from: string;
  readonly to: string;
}

export const ALL_TIME: Span = { from: '0000', to: '9999' };

export const within = ({ from, to }: Span, at: string): boolean => from <= at && at < to;

export const timeAt = (ms: number): string => new Date(ms).toISOString();

/** A span, and the keys of all its entries. */
export interface Slice extends Span {
  readonly keys: readonly string[];
}

/** With 16 shards, a slice has about 6,400 entries: those of a thousand requests. */
const ENTRIES_A_SHARD = 400;

type Stamped = { readonly key: string; readonly at: string };

/** Reads one end of a span, small enough to hold in memory, or all of it. */
export async function readSlice(ledger: DynamoLedger, span: Span, part: 'oldest' | 'newest' | 'all'): Promise<Slice> {
  let { from, to } = span;
  const readShard = async (shard: string): Promise<Stamped[]> => {
    const query = {
      TableName: ledger.table,
      IndexName: 'timeline',
      KeyConditionExpression: '#shard = :shard AND #at BETWEEN :from AND :to',
      ExpressionAttributeNames: { '#shard': 'shard', '#at': 'at' },
      ExpressionAttributeValues: { ':shard': { S: shard }, ':from': { S: span.from }, ':to': { S: span.to } },
      ScanIndexForward: part !== 'newest',
    };
    const found: Stamped[] = [];
    for await (const page of paginateQuery({ client: ledger.client, pageSize: ENTRIES_A_SHARD }, query)) {
      const entries = (page.Items ?? []).map(({ pk, at }) => ({ key: pk?.S ?? '', at: at?.S ?? '' }));
      found.push(...entries.filter(({ at }) => within(span, at)));
      const reached = found.at(-1)?.at;
      if (part === 'all' || !page.LastEvaluatedKey || !reached || reached === found[0]?.at) continue;
      // The next page may hold more entries of that same instant, so the slice stops short of it.
      if (part === 'oldest' && reached < to) to = reached;
      if (part === 'newest' && reached >= from) from = `${reached}+`;
      break;
    }
    return found;
  };
  const entries = (await Promise.all(SHARDS.map(readShard))).flat();
  return { from, to, keys: entries.filter(({ at }) => within({ from, to }, at)).map(({ key }) => key) };
}
