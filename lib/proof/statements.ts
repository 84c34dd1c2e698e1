import { at, list, texts } from './template.ts';

/** A statement's actions or resources. With `not`, it applies to everything else. */
export interface Selection {
  readonly patterns: readonly string[];
  readonly not: boolean;
}

export interface Statement {
  /** Where to find it, such as "statement 3 of OrdersPolicy". */
  readonly source: string;
  readonly effect: 'Allow' | 'Deny';
  readonly actions: Selection;
  readonly resources: Selection;
  readonly condition?: unknown;
  /** In a resource's own policy, whom it applies to. */
  readonly principals?: Selection;
  /** In a resource's own policy, the AWS services that it applies to. */
  readonly services?: readonly string[];
  /** Whether it depends on the deploy that this applies to the role at all. */
  readonly unsure?: boolean;
}

/** What a role may do, and the policies that apply to it but can't be read. */
export interface Permissions {
  readonly statements: readonly Statement[];
  readonly unread: readonly string[];
}

export const only = (...patterns: readonly string[]): Selection => ({ patterns, not: false });

function selection(statement: unknown, key: string, read = texts): Selection | undefined {
  const [given, excluded] = [at(statement, key), at(statement, `Not${key}`)];
  return given || excluded ? { patterns: read(given ?? excluded), not: !given } : undefined;
}

const principalsIn = (value: unknown): string[] => texts(typeof value === 'string' ? value : at(value, 'AWS'));

function servicesIn(statement: unknown): string[] | undefined {
  const services = at(statement, 'Principal', 'Service');
  return services === undefined ? undefined : texts(services);
}

export function readPolicy(document: unknown, name: string): Permissions {
  const statements: Statement[] = [];
  const unread: string[] = [];
  for (const [index, statement] of list(at(document, 'Statement') ?? document).entries()) {
    const source = `statement ${at(statement, 'Sid') ?? index + 1} of ${name}`;
    const actions = selection(statement, 'Action');
    if (!actions) unread.push(source);
    else
      statements.push({
        source,
        effect: at(statement, 'Effect') === 'Deny' ? 'Deny' : 'Allow',
        actions,
        resources: selection(statement, 'Resource') ?? only('*'),
        condition: at(statement, 'Condition'),
        principals: selection(statement, 'Principal', principalsIn),
        services: servicesIn(statement),
      });
  }
  return { statements, unread };
}

export function merge(parts: readonly Permissions[]): Permissions {
  return { statements: parts.flatMap((part) => part.statements), unread: parts.flatMap((part) => part.unread) };
}
