import { digest } from '../core/digest.ts';
import { own } from '../core/manifest.ts';
import { attributeOf } from './names.ts';
import { hasOpenHole, identityHole, openHole, placeHole } from './patterns.ts';
import { at, entries, list, type StackTemplate } from './template.ts';

/** Turns one stack's references into text, with a hole for whatever is known only at deploy. */
export class Resolver {
  readonly #label: string;
  readonly #nested = new Map<string, Resolver>();

  /** Adds itself and its nested stacks to `everyStack`. */
  constructor(
    readonly stack: StackTemplate,
    private readonly everyStack: Resolver[],
    private readonly parameter: (name: string) => unknown = () => undefined,
    /** Whether a condition can leave out the whole of this nested stack. */
    readonly conditional = false,
  ) {
    this.#label = `stack${everyStack.push(this)}`;
    for (const [id, nested] of Object.entries(stack.nested ?? {})) {
      const { Properties, Condition } = stack.template.Resources?.[id] ?? {};
      const given = (name: string): unknown => this.resolve(at(Properties, 'Parameters', name));
      this.#nested.set(id, new Resolver(nested, everyStack, given, conditional || Condition !== undefined));
    }
  }

  resolve(value: unknown): unknown {
    if (typeof value === 'string') return value.replace(/\{\{resolve:(.*?)\}\}/g, (_, name) => openHole(name));
    if (Array.isArray(value)) return value.map((item) => this.resolve(item)).filter((item) => item !== undefined);
    if (typeof value !== 'object' || value === null) return value;
    const resolved = entries(value).map(([key, inner]) => [key, this.resolve(inner)] as const);
    const [name = '', argument] = resolved[0] ?? [];
    if (resolved.length > 1 || !/^(Ref$|Fn::)/.test(name)) return Object.fromEntries(resolved);
    if (argument === 'AWS::NoValue') return undefined;
    const known = this.#call(name, argument);
    if (known !== undefined) return known;
    // A part of something outside the templates is outside them too.
    const isOutside = /Select|Split|GetStackOutput/.test(name) && !hasOpenHole(JSON.stringify(argument));
    return (isOutside ? identityHole : openHole)(`${name}.${digest([this.#label, value]).slice(0, 8)}`);
  }

  attribute(id: string, attribute: string): unknown {
    const { template, physicalIds = {} } = this.stack;
    const resource = own(template.Resources ?? {}, id);
    if (id.startsWith('AWS::')) return this.#pseudo(id.slice('AWS::'.length));
    if (!resource) return this.parameter(id) ?? openHole(`${this.#label}.${id}`);
    const nested = this.#nested.get(id);
    if (nested && attribute.startsWith('Outputs.')) return nested.#output(attribute.slice('Outputs.'.length));
    const named = {
      type: resource.Type,
      label: `${this.#label}.${id}`,
      physicalId: own(physicalIds, id),
      property: (name: string) => this.resolve(at(resource.Properties, name)),
      pseudo: (name: string) => this.#pseudo(name),
    };
    return attributeOf(named, attribute);
  }

  #call(name: string, argument: unknown): unknown {
    const [first, second] = list(argument);
    switch (name) {
      case 'Ref':
        return this.attribute(String(first), 'Ref');
      case 'Fn::GetAtt':
        return this.#dotted(list(argument).join('.'));
      case 'Fn::Sub':
        return String(first).replace(/\$\{([^}]*)\}/g, (_, key) => String(at(second, key) ?? this.#dotted(key)));
      case 'Fn::Join':
        return Array.isArray(second) ? second.join(String(first)) : undefined;
      case 'Fn::Split':
        // Any hole but a name or a place could hold the separator.
        return /\$\{[^#@]/.test(String(second)) ? undefined : String(second).split(String(first));
      case 'Fn::Select':
        return Array.isArray(second) ? second[Number(first)] : undefined;
      case 'Fn::ImportValue':
        // An export that is picked at deploy could be any of the templates' own.
        return hasOpenHole(String(first)) ? undefined : this.#imported(String(first));
      case 'Fn::GetStackOutput': {
        const source = this.everyStack.find(({ stack }) => stack.name === at(first, 'StackName'));
        return source ? source.#output(String(at(first, 'OutputName'))) : undefined;
      }
      default:
        return undefined;
    }
  }

  #dotted(path: string): unknown {
    const [id = '', ...attribute] = path.split('.');
    return this.attribute(id, attribute.join('.') || 'Ref');
  }

  #pseudo(name: string): string {
    const { partition, account, region, name: stackName } = this.stack;
    const known = { Partition: partition, AccountId: account, Region: region, StackName: stackName };
    return at(known, name)?.toString() ?? placeHole(name);
  }

  #output(name: string): unknown {
    return this.resolve(at(this.stack.template.Outputs, name, 'Value'));
  }

  #imported(name: string): unknown {
    for (const other of this.everyStack) {
      const elsewhere = (['account', 'region'] as const).some((key) => {
        const [theirs, ours] = [other.stack[key], this.stack[key]];
        return theirs && ours && theirs !== ours;
      });
      const exported = entries(other.stack.template.Outputs).find(
        ([, output]) => other.resolve(at(output, 'Export', 'Name')) === name,
      );
      if (exported && !elsewhere) return other.#output(exported[0]);
    }
    return identityHole(name);
  }
}
