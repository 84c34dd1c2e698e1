import { fixed, printTable } from './figures.ts';
import { REQUESTS } from './loopback-model.ts';
import { itemsOf, totalOf } from './prices.ts';
import { Rig } from './rig.ts';
import { ASSUMED, type Usage, usageOf, weighted } from './usage.ts';

/** Prices what a lookup adds: the same question with warm functions, asked of the retail catalog, less `without`. */
export async function printLookupCost(without: Usage): Promise<void> {
  const rig = await Rig.start('catalog/retail');
  const request = async (): Promise<void> =>
    rig.expect(await rig.post({ text: REQUESTS.picked.text }, { waitSeconds: 25 }), 'completed');
  try {
    await request();
    rig.model.delayMs = ASSUMED.modelMs;
    const added = itemsOf(weighted([1, await usageOf(rig, request)], [-1, without])).filter(([, count]) => count !== 0);
    printTable([
      ['A lookup adds', 'A request', 'Per 1,000'],
      ...added.map((item) => [item[0], fixed(item[1], item[1] > 100 ? 0 : 2), `$${fixed(1000 * totalOf([item]), 4)}`]),
      ['**Total**', '', `**$${fixed(1000 * totalOf(added), 2)}**`],
    ]);
  } finally {
    await rig.stack.close();
  }
}
