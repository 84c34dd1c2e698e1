import type { ConverseCommandInput } from '@aws-sdk/client-bedrock-runtime';
import { listPrice, type Price } from '../lib/eval/prices.ts';
import { DEFAULT_MODEL_ID } from '../lib/model/families.ts';
import { sweep } from '../lib/steps/sweep.ts';
import { connectDelivery } from '../lib/store/services.ts';
import { fixed, printTable, type Row } from './figures.ts';
import { printFixedCosts } from './fixed-costs.ts';
import { printLookupCost } from './lookup-cost.ts';
import { REQUESTS } from './loopback-model.ts';
import { type Item, itemsOf, PRICES, totalOf } from './prices.ts';
import { cacheableBytes, promptBytes } from './prompt-bytes.ts';
import { printQuotas } from './quotas.ts';
import type { Rig } from './rig.ts';
import { ASSUMED, type Usage, usageOf, weighted } from './usage.ts';

interface Tokens {
  readonly prefix: number;
  readonly rest: number;
}

function tokensOf(prompt: ConverseCommandInput): Tokens {
  const prefix = cacheableBytes(prompt);
  return {
    prefix: Math.round(prefix / ASSUMED.bytesPerToken) + ASSUMED.toolPreambleTokens,
    rest: Math.round((promptBytes(prompt) - prefix) / ASSUMED.bytesPerToken),
  };
}

function billOf(usage: Usage, { prefix, rest }: Tokens, isCached: boolean): Item[] {
  const { input, output, cacheRead, cacheWrite } = listPrice(DEFAULT_MODEL_ID) as Required<Price>;
  return [
    ['Tokens read from the cache', isCached ? prefix : 0, cacheRead / 1e6],
    ['Tokens written to the cache', isCached ? 0 : prefix, cacheWrite / 1e6],
    ['Other input tokens', rest, input / 1e6],
    ['Output tokens', ASSUMED.outputTokens, output / 1e6],
    ...itemsOf(usage),
    ['API Gateway calls', 1, PRICES.apiCall],
    ['X-Ray traces', 1, PRICES.trace],
  ];
}

function printBills(steady: readonly Item[], sparse: readonly Item[]): void {
  const quantity = (count: number): string => count.toLocaleString('en', { maximumFractionDigits: count > 10 ? 0 : 2 });
  const cells = (item: Item): Row => [quantity(item[1]), `$${fixed(1000 * totalOf([item]), 4)}`];
  const total = (bill: readonly Item[]): Row => ['', `**$${fixed(1000 * totalOf(bill), 2)}**`];
  printTable([
    ['Item', 'Price a million', 'Steady: a request', 'Per 1,000', 'Sparse: a request', 'Per 1,000'],
    ...steady.map((item, line) => [
      item[0],
      `$${Number((item[2] * 1e6).toPrecision(3))}`,
      ...cells(item),
      ...cells(sparse[line] as Item),
    ]),
    ['**Total**', '', ...total(steady), ...total(sparse)],
  ]);
}

/** Prices an order look-up whose caller waits for the outcome, from its arrival until its content expires. */
export async function printCost(rig: Rig): Promise<void> {
  const { functions, services, manifest } = rig.stack;
  const { text } = REQUESTS.lookup;
  const { result: id, model } = await rig.watch(() => rig.post({ text }));
  const tokens = tokensOf(model[0]?.request as ConverseCommandInput);
  const expiring = {
    ...services,
    ...connectDelivery({ ...services.deployment, retentionSeconds: 0 }, services.clientConfig),
  };
  const expiry = await usageOf(rig, () => sweep({ ...expiring, mode: 'live', verboseHistory: false }, id));

  rig.model.delayMs = ASSUMED.modelMs;
  const request = async (): Promise<Usage> => {
    let requestId = '';
    const usage = await usageOf(rig, async () => {
      requestId = await rig.post({ text }, { waitSeconds: 25 });
    });
    await rig.expect(requestId, 'completed');
    return usage;
  };
  functions.restart();
  const [cold, warm] = [await request(), await request()];
  // At one request a second, one in each freshness window finds nothing cached.
  const coldShare = 1 / manifest.freshnessSeconds;
  const steady = weighted([1 - coldShare, warm], [coldShare, cold], [1, expiry]);
  printBills(billOf(steady, tokens, true), billOf(weighted([1, cold], [1, expiry]), tokens, false));

  await printLookupCost(warm);
  await printFixedCosts(rig);
  printQuotas(steady, tokens.rest);
}
