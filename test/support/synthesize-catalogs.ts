// Runs before `npm test`, whose workers would otherwise each synthesize the same catalog at the same time.
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import { synthesize } from '../../lib/local/synthesize.ts';

const catalogs = ['catalog', 'test/fixtures']
  .flatMap((parent) => readdirSync(parent).map((name) => `${parent}/${name}`))
  .filter((dir) => existsSync(`${dir}/catalog.ts`));

await pMap(catalogs, (catalog) => synthesize({ catalog }), { concurrency: availableParallelism() });
