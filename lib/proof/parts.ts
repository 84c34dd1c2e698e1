import type { Manifest } from '../core/manifest.ts';
import { Inventory, type Resource } from './inventory.ts';
import { HOUSEKEEPING } from './managed-policies.ts';
import { TYPES } from './names.ts';
import { covers } from './patterns.ts';
import { Reach } from './reach.ts';
import { type Selector, selectorsOf } from './selectors.ts';
import type { Selection } from './statements.ts';
import type { StackTemplate } from './template.ts';

/** One statement that allows a function something. A resource in the templates is given by its logical id. */
export interface Grant {
  readonly source: string;
  readonly actions: readonly string[];
  readonly resources: readonly string[];
  readonly condition?: unknown;
  /** Whether it is only for logs, traces, the network, the ledger, the catalog table or the signing key. */
  readonly own: boolean;
}

export interface FunctionPart {
  readonly id: string;
  readonly role?: string;
  readonly grants: readonly Grant[];
  /** Policies that apply to it and can't be read. */
  readonly unread: readonly string[];
}

/** A selector's parts, by logical id. */
export interface SelectorParts {
  /** As findings give it. */
  readonly name: string;
  readonly stack: string;
  readonly manifest: Manifest;
  readonly release: string;
  readonly stateMachine: string;
  readonly stateMachineRole?: string;
  readonly ledger?: string;
  readonly catalogTable?: string;
  readonly signingKey?: string;
  readonly decode?: FunctionPart;
  readonly validate?: FunctionPart;
  readonly actions: Readonly<Record<string, FunctionPart>>;
  /** Every function, those above included. */
  readonly functions: readonly FunctionPart[];
}

/** Lists the parts of every selector in the stacks, and what each function is granted. */
export function listSelectors(stacks: readonly StackTemplate[]): SelectorParts[] {
  const reach = new Reach(new Inventory(stacks));
  return reach.inventory
    .ofType(TYPES.release)
    .flatMap((release) => selectorsOf(release, reach))
    .map(partsOf);
}

const isWithin = ({ patterns, not }: Selection, allowed: readonly string[]): boolean =>
  !not && patterns.every((pattern) => allowed.some((it) => covers(it, pattern)));

function partsOf(selector: Selector): SelectorParts {
  const { reach, name, manifest, release, machine, ledger, catalogTable, signingKey, decode, validate } = selector;
  const ownArns = [ledger, catalogTable, signingKey].map((resource) => String(resource?.arn));
  const spelled = ({ patterns, not }: Selection): string[] =>
    patterns.map((pattern) => `${not ? 'all but ' : ''}${reach.inventory.nameOf(pattern)}`);
  const part = (fn: Resource): FunctionPart => {
    const { statements, unread } = reach.permissionsOf(fn);
    const grants = statements
      .filter(({ effect, actions }) => effect === 'Allow' && actions.patterns.length > 0)
      .map(({ source, actions, resources, condition }) => ({
        source,
        actions: spelled(actions),
        resources: spelled(resources),
        condition,
        own: isWithin(resources, ownArns) || isWithin(actions, HOUSEKEEPING),
      }));
    return { id: fn.id, role: reach.roleOf(fn)?.id, grants, unread };
  };
  return {
    name,
    stack: machine.stack,
    manifest,
    release: release.id,
    stateMachine: machine.id,
    stateMachineRole: reach.roleOf(machine)?.id,
    ledger: ledger?.id,
    catalogTable: catalogTable?.id,
    signingKey: signingKey?.id,
    decode: decode && part(decode),
    validate: validate && part(validate),
    actions: Object.fromEntries([...selector.actions].map(([id, fn]) => [id, part(fn)])),
    functions: selector.functions.map(part),
  };
}
