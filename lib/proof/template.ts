export interface TemplateResource {
  readonly Type: string;
  readonly Properties?: Readonly<Record<string, unknown>>;
  readonly Metadata?: Readonly<Record<string, unknown>>;
  readonly Condition?: string;
}

export interface Template {
  readonly Resources?: Readonly<Record<string, TemplateResource>>;
  readonly Outputs?: Readonly<
    Record<string, { readonly Value: unknown; readonly Export?: { readonly Name: unknown } }>
  >;
  readonly Transform?: unknown;
}

/** One stack, as synthesized or as read back. A read-back may hold real names and ARNs in place of references. */
export interface StackTemplate {
  readonly name: string;
  readonly template: Template;
  readonly partition?: string;
  readonly account?: string;
  readonly region?: string;
  /** What `Ref` gives for each logical id, once the stack is deployed. */
  readonly physicalIds?: Readonly<Record<string, string>>;
  /** The templates of its nested stacks, by logical id. */
  readonly nested?: Readonly<Record<string, StackTemplate>>;
}

/** The value at a path, or nothing if the path isn't there. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], value);
}

/** CloudFormation and IAM take one value wherever they take a list. */
export function list(value: unknown): unknown[] {
  return [value ?? []].flat();
}

export function texts(value: unknown): string[] {
  return list(value).map(String);
}

export function entries(value: unknown): [string, unknown][] {
  return Object.entries(value ?? {});
}

export function parseJson(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
}
