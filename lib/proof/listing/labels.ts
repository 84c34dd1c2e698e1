import { lookupOf } from '../../catalog/access.ts';
import type { Resource } from '../inventory.ts';
import { TYPES } from '../names.ts';
import { placeHole } from '../patterns.ts';
import type { Selector } from '../selectors.ts';
import type { StackTemplate } from '../template.ts';

/** What the CDK adds to a construct's path to make a logical id. */
const HASH = /[0-9A-F]{8}$/;

/** How the logical id of each of a selector's resources starts. */
export const prefixOf = ({ machine }: Selector): string => machine.id.replace(/StateMachine[0-9A-F]{8}$/, '');

/** Names things as the team's code does, and the same whatever the stack's name, account or Region. */
export class Labels {
  /** Each ARN and made-up name in the templates, the longest first, since one may hold another. */
  readonly #known: (readonly [text: string, label: string])[];

  constructor(
    private readonly selector: Selector,
    private readonly parts: readonly Resource[],
    private readonly stack: StackTemplate | undefined,
  ) {
    const { machine, reach } = selector;
    const executions = machine.arn.replace(':stateMachine:', ':execution:');
    this.#known = reach.inventory.resources
      .flatMap((it) => [it.arn, it.ref].filter((text) => /^arn:|\$\{/.test(text)).map((text) => [text, this.of(it)]))
      .concat([[executions, `${this.of(machine)}/executions`]])
      .map(([text = '', label = '']) => [text, label] as const)
      .sort(([one], [other]) => other.length - one.length);
  }

  of(resource: Resource): string {
    const { machine, actions, catalogCode } = this.selector;
    const [action] = catalogCode.find(([, fn]) => fn === resource) ?? [];
    if (action) return actions.get(action) === resource ? action : lookupOf(action);
    const id = resource.id.replace(HASH, '');
    if (resource.stack !== machine.stack) return `${resource.stack}/${id}`;
    const name = id.replace(new RegExp(`^${prefixOf(this.selector)}(Resources)?(?=.)`), '');
    const short = resource.type === TYPES.function ? name.replace(/(?<=.)Function$/, '') : name;
    // A table of the team's may be called Ledger too.
    return this.parts.includes(resource) ? `selector/${short}` : short;
  }

  /** A value from a template, with a label in place of each reference. */
  within<T>(value: T): T {
    return value && JSON.parse(JSON.stringify(value), (_, it) => (typeof it === 'string' ? this.#inText(it) : it));
  }

  #inText(text: string): string {
    const { account = placeHole('AccountId'), region = placeHole('Region') } = this.stack ?? {};
    return this.#known
      .reduce((result, [known, label]) => result.replaceAll(known, () => label), text)
      .replaceAll(`:${account}:`, ':{account}:')
      .replaceAll(`:${region}:`, ':{region}:')
      .replaceAll(`.${region}.`, '.{region}.')
      .replaceAll(placeHole('AccountId'), '{account}')
      .replaceAll(placeHole('Region'), '{region}')
      .replace(/\$\{[@#!]?stack\d+\.(\w+?)(?:[0-9A-F]{8})?(\.[\w.]+)?\}/g, (_, id, attribute = '') =>
        `{${id}${attribute}}`.replace(`{${prefixOf(this.selector)}`, '{'),
      )
      .replace(/\$\{[@!]([^}]*)\}/g, '{$1}');
  }
}
