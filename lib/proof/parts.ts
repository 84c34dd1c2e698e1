import { Inventory, type Resource } from './inventory.ts';
import { apisOf, isWithin, signedFunctions } from './listing/own-parts.ts';
import { TYPES } from './names.ts';
import { Reach } from './reach.ts';
import { type Selector, selectorsOf } from './selectors.ts';
import type { StackTemplate } from './template.ts';

export interface FunctionPart {
  readonly id: string;
  readonly role?: string;
}

/** A selector's parts, by logical id. */
export interface SelectorParts {
  /** As findings give it. */
  readonly name: string;
  readonly release: string;
  readonly stateMachine: string;
  readonly stateMachineRole?: string;
  readonly validate?: FunctionPart;
  readonly actions: Readonly<Record<string, FunctionPart>>;
  /** By the id of the action whose lookup it is. */
  readonly lookups: Readonly<Record<string, FunctionPart>>;
  /** Every function that the release signs, or that is pointed at the ledger or the catalog. */
  readonly functions: readonly FunctionPart[];
  readonly apis: readonly string[];
  /** Every queue that one of those functions is granted by name, and their dead-letter queues. */
  readonly queues: readonly string[];
}

/** Lists the parts of every selector in the stacks. */
export function listSelectors(stacks: readonly StackTemplate[]): SelectorParts[] {
  const reach = new Reach(new Inventory(stacks));
  return reach.inventory
    .ofType(TYPES.release)
    .flatMap((release) => selectorsOf(release, reach))
    .map(partsOf);
}

function queuesOf(functions: readonly Resource[], { reach }: Selector): Resource[] {
  const granted = functions.flatMap((fn) => reach.permissionsOf(fn).statements.flatMap((it) => it.resources.patterns));
  const fed = reach.feeds.filter(({ from }) => granted.includes(from)).map(({ to }) => to);
  return reach.inventory.ofType(TYPES.queue).filter((queue) => [...granted, ...fed].some((it) => isWithin(it, queue)));
}

function partsOf(selector: Selector): SelectorParts {
  const { reach, name, release, machine, validate } = selector;
  const functions = [...new Set([...selector.functions, ...signedFunctions(selector)])];
  const part = (fn: Resource): FunctionPart => ({ id: fn.id, role: reach.roleOf(fn)?.id });
  return {
    name,
    release: release.id,
    stateMachine: machine.id,
    stateMachineRole: reach.roleOf(machine)?.id,
    validate: validate && part(validate),
    actions: Object.fromEntries([...selector.actions].map(([id, fn]) => [id, part(fn)])),
    lookups: Object.fromEntries([...selector.lookups].map(([id, fn]) => [id, part(fn)])),
    functions: functions.map(part),
    apis: apisOf(selector, functions).map(({ id }) => id),
    queues: queuesOf(functions, selector).map(({ id }) => id),
  };
}
