import { TYPES } from './names.ts';
import { covers } from './patterns.ts';
import { remembered } from './remembered.ts';
import { Resolver } from './resolver.ts';
import { at, list, type StackTemplate, texts } from './template.ts';

/** A resource, with every reference in its properties resolved to text. */
export interface Resource {
  readonly stack: string;
  /** The logical id. */
  readonly id: string;
  readonly type: string;
  readonly properties: Readonly<Record<string, unknown>>;
  readonly metadata: unknown;
  /** Whether a condition can leave it out of the stack. */
  readonly conditional: boolean;
  readonly ref: string;
  readonly arn: string;
  attribute(name: string): string;
}

/** Something that could add resources that aren't in the templates. */
export interface Unread {
  readonly stack: string;
  readonly message: string;
  /** Whether it is only another template. */
  readonly outside?: true;
}

/** This one adds only a function that rotates the secret it is given. */
const HOSTED_ROTATION = /^AWS::SecretsManager-/;

/** Every resource of every stack. */
export class Inventory {
  readonly resources: Resource[] = [];
  readonly unread: Unread[] = [];

  constructor(stacks: readonly StackTemplate[]) {
    const resolvers: Resolver[] = [];
    for (const stack of stacks) new Resolver(stack, resolvers);
    for (const resolver of resolvers) {
      const { name: stack, template, nested } = resolver.stack;
      if (
        texts(template.Transform).some((name) => !HOSTED_ROTATION.test(name)) ||
        JSON.stringify(template).includes('"Fn::Transform"')
      )
        this.unread.push({ stack, message: `A transform rewrites the stack ${stack} at deploy.` });
      for (const [id, { Type, Properties, Metadata, Condition }] of Object.entries(template.Resources ?? {})) {
        // Only a transform can read such a loop, and that is noted above.
        if (id.startsWith('Fn::ForEach')) continue;
        if (Type === TYPES.stack && !nested?.[id])
          this.unread.push({ stack, message: `The nested stack ${id} has no template here.`, outside: true });
        const attribute = (name: string): string => String(resolver.attribute(id, name));
        this.resources.push({
          stack,
          id,
          type: Type,
          properties: resolver.resolve(Properties ?? {}) as Resource['properties'],
          metadata: Metadata,
          conditional: resolver.conditional || Condition !== undefined,
          ref: attribute('Ref'),
          arn: attribute('Arn'),
          attribute,
        });
      }
    }
  }

  readonly ofType = remembered((type: string): Resource[] => this.resources.filter((it) => it.type === type));

  find(type: string, reference: unknown): Resource | undefined {
    return this.ofType(type).find((resource) => refersTo(reference, resource));
  }

  /** The ARN that a value refers to. A queue outside the templates is given by its URL. */
  arnOf(type: string, reference: unknown): string {
    return this.find(type, reference)?.arn ?? String(reference).replace(/^https:.*\/(.*)\/(.*)/, 'arn:*:sqs:*:$1:$2');
  }

  /** How a message names whatever has this ARN. */
  nameOf(arn: string): string {
    return this.resources.find((resource) => resource.arn === arn)?.id ?? arn;
  }
}

/** Whether a value is a resource's name or ARN, with or without a version or an alias. */
export function refersTo(reference: unknown, { ref, arn }: Resource): boolean {
  const text = `${reference}:`;
  return text.startsWith(`${ref}:`) || covers(`${arn}:*`, text);
}

/** Whether any of a resource's properties holds another's name or ARN. */
export function mentions({ properties }: Resource, { ref, arn }: Pick<Resource, 'ref' | 'arn'>): boolean {
  const text = JSON.stringify(properties);
  return text.includes(ref) || text.includes(arn);
}

export function settingOf(fn: Resource, name: string): unknown {
  return at(fn.properties, 'Environment', 'Variables', name);
}

/** The tables that a function is pointed at. Every function of a selector has one at least. */
export function tablesOf(fn: Resource): unknown[] {
  return ['LEDGER_TABLE', 'CATALOG_TABLE'].flatMap((name) => list(settingOf(fn, name)));
}
