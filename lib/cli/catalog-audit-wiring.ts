import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Access, UnauthenticatedSource, Wiring } from '../catalog/audit/audit.ts';
import type { Manifest } from '../core/manifest.ts';
import type { QueueSource } from '../intake/queue/ticket.ts';
import { synthesize } from '../local/synthesize.ts';
import { Inventory, settingOf } from '../proof/inventory.ts';
import { TYPES } from '../proof/names.ts';
import { type FunctionPart, listSelectors } from '../proof/parts.ts';
import { parseJson } from '../proof/template.ts';
import { warn } from './terminal.ts';

/** The name that `resources.ts` gave, without what the CDK adds to make a logical id. */
const shortName = (text: string): string =>
  text.replace(/^Selector(?:Resources)?(\w+?)(?:HandlerFunction)?[0-9A-F]{8}\b/, '$1');

function accessOf({ grants, unread }: FunctionPart, inventory: Inventory): Access {
  const named = (arn: string): string => {
    const owner = inventory.resources.find((resource) => arn === resource.ref || arn.startsWith(`${resource.arn}/`));
    return shortName(owner ? owner.id + arn.slice(arn === owner.ref ? arn.length : owner.arn.length) : arn);
  };
  const added = grants.filter(({ own }) => !own);
  return {
    grants: added.map(({ actions, resources, condition }) => ({ actions, resources: resources.map(named), condition })),
    unread,
  };
}

/** The API needs a token and a webhook a signature, which leaves the ticket queues. */
function unauthenticatedIn(inventory: Inventory): UnauthenticatedSource[] {
  return inventory.ofType(TYPES.function).flatMap((fn) => {
    const source = parseJson(settingOf(fn, 'SOURCE')) as QueueSource | undefined;
    return source?.verifiedRequesters === false ? [{ name: shortName(fn.id), role: source.role }] : [];
  });
}

/** Synthesizes a catalog, and reads what its `resources.ts` did. */
export async function readWiring(catalog: string): Promise<{ manifest: Manifest; wiring: Wiring }> {
  const { dir, templateFile } = await synthesize({ catalog }, () => warn('Synthesizing the stack…'));
  const stack = { name: 'Local', template: JSON.parse(readFileSync(join(dir, templateFile), 'utf8')) };
  const [selector] = listSelectors([stack]);
  if (!selector) throw new Error('The synthesized stack has no selector.');
  const inventory = new Inventory([stack]);
  const access = Object.fromEntries(Object.entries(selector.actions).map(([id, fn]) => [id, accessOf(fn, inventory)]));
  return { manifest: selector.manifest, wiring: { access, unauthenticated: unauthenticatedIn(inventory) } };
}
