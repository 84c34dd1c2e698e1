import { INDEXES, type IndexName, type Item, TTL_ATTRIBUTE } from '../../lib/store/layout.ts';
import { type IfTaken, Ledger, type Range } from '../../lib/store/ledger.ts';
import { type Network, reliableNetwork } from './network.ts';

const INDEX_LIST = Object.entries(INDEXES);

/** The ledger in a map. test/store/contract.test.ts holds it to what DynamoDB does. Nothing in it expires by TTL. */
export class MemoryLedger extends Ledger {
  /** An item is replaced whole, so one that was read never changes. */
  readonly stored = new Map<string, Item>();
  /** The keys that have ever been in each partition of each index. */
  readonly #partitions = new Map<string, Set<string>>();
  /** Hears of each put that takes effect. */
  onPut: (item: Item) => void = () => {};

  constructor(
    now: () => number,
    readonly network: Network = reliableNetwork,
  ) {
    super(now);
  }

  items(keys: readonly string[]): Promise<Item[]> {
    return this.network('ledger.items', () =>
      keys.map((key) => this.stored.get(key)).filter((item) => item !== undefined),
    );
  }

  put(item: Item, ifTaken: IfTaken): Promise<boolean> {
    return this.network('ledger.put', () => {
      const standing = this.stored.get(item.pk?.S ?? '');
      if (ifTaken === 'refuse' && standing) return false;
      if (typeof ifTaken === 'object' && standing?.revision?.S !== ifTaken.revision) return false;
      this.#store(item);
      this.onPut(item);
      return true;
    });
  }

  update(key: string, attributes: Readonly<Record<string, string | undefined>>): Promise<void> {
    return this.network('ledger.update', () => {
      if (!this.stored.has(key)) return;
      const item = { ...this.stored.get(key) };
      for (const [name, S] of Object.entries(attributes)) {
        if (S === undefined) delete item[name];
        else item[name] = { S };
      }
      this.#store(item);
    });
  }

  delete(key: string): Promise<void> {
    return this.network('ledger.delete', () => void this.stored.delete(key));
  }

  addToSet(key: string, id: string, limit: number, expiresAtSeconds: number): Promise<boolean> {
    return this.network('ledger.addToSet', () => {
      const ids = this.stored.get(key)?.ids?.SS;
      if (ids && ids.length >= limit && !ids.includes(id)) return false;
      const SS = [...new Set(ids).add(id)];
      this.#store({ pk: { S: key }, ids: { SS }, [TTL_ATTRIBUTE]: { N: String(expiresAtSeconds) } });
      return true;
    });
  }

  async *query(index: IndexName, partition: string, range: Range = {}): AsyncGenerator<{ key: string; sort: string }> {
    const names = INDEXES[index];
    const isInRange = (sort: string): boolean => ('upTo' in range ? sort <= range.upTo : sort > (range.after ?? ''));
    yield* await this.network('ledger.query', () => {
      const found: { key: string; sort: string }[] = [];
      for (const key of this.#partitions.get(`${index} ${partition}`) ?? []) {
        const item = this.stored.get(key);
        const sort = item?.[names.partition]?.S === partition ? item[names.sort]?.S : undefined;
        if (sort !== undefined && isInRange(sort)) found.push({ key, sort });
      }
      found.sort((a, b) => Number(a.sort > b.sort) - Number(a.sort < b.sort));
      return (range.newestFirst ? found.reverse() : found).slice(0, range.limit);
    });
  }

  #store(item: Item): void {
    const key = item.pk?.S ?? '';
    this.stored.set(key, item);
    for (const [index, { partition }] of INDEX_LIST) {
      if (!item[partition]) continue;
      const name = `${index} ${item[partition].S}`;
      this.#partitions.set(name, (this.#partitions.get(name) ?? new Set<string>()).add(key));
    }
  }
}
