// A second opinion on what Validate allowed. It imports no code of the product's and no schema validator, so that a
// fault in either can't hide here too. It is the looser of the two: it must accept all that `decide` allows.
import { isDeepStrictEqual as same } from 'node:util';
import type { Manifest, ProposedParam, ValueSchema } from '../../core/manifest.ts';
import type { Permit } from '../../core/outcome.ts';
import type { Request } from '../../core/request.ts';

export function fits(value: unknown, schema: ValueSchema): boolean {
  const { type, anyOf, pattern, items, properties = {}, minLength = 0, maxLength = Infinity } = schema;
  if (anyOf) return anyOf.some((branch) => fits(value, branch));
  if (schema.enum?.includes(value as string) === false || ('const' in schema && schema.const !== value)) return false;
  if (typeof value === 'string') {
    const { length } = [...value];
    if ((type ?? 'string') !== 'string' || length < minLength || length > maxLength) return false;
    if (schema.format === 'date' && new Date(value).toJSON()?.slice(0, 10) !== value) return false;
    return new RegExp(pattern ?? '', 'u').test(value);
  }
  if (typeof value === 'number') {
    const {
      minimum = -Infinity,
      maximum = Infinity,
      exclusiveMinimum = -Infinity,
      exclusiveMaximum = Infinity,
    } = schema;
    const isType = type === 'integer' ? Number.isInteger(value) : (type ?? 'number') === 'number';
    return isType && value >= minimum && value <= maximum && value > exclusiveMinimum && value < exclusiveMaximum;
  }
  if (typeof value === 'boolean') return (type ?? 'boolean') === 'boolean';
  if (Array.isArray(value)) {
    const { minItems = 0, maxItems = 0 } = schema;
    return !!items && value.length >= minItems && value.length <= maxItems && value.every((item) => fits(item, items));
  }
  const given = new Map(Object.entries(value ?? {}));
  const wanted = Object.entries(properties);
  return (
    type === 'object' && given.size === wanted.length && wanted.every(([name, part]) => fits(given.get(name), part))
  );
}

const visible = (text: string): string => text.normalize('NFKC').replace(/\p{Cf}/gu, '');

/** Runs of ASCII letters and digits, and single letters of any other kind, with a space on each side. */
const words = (text: string): string =>
  ` ${(
    visible(text)
      .toUpperCase()
      .match(/[A-Z0-9]+|[\p{L}\p{N}]/gu) ?? []
  )
    .map((word) => `${word} `)
    .join('')}`;

function standsIn(text: string, value: unknown, prefix = ''): boolean {
  if (typeof value === 'number') {
    const numbers = visible(text).match(/\d+(,\d+)*(\.\d+)?/g) ?? [];
    return numbers.some((number) => Math.abs(Number(number.replaceAll(',', '')) - Math.abs(value)) < 1e-19);
  }
  const body = String(value).slice(prefix.length);
  const spellings = [prefix + body, body, prefix.replace(/[\W_]$/, '') + body];
  return spellings.some((spelling) => words(text).includes(words(spelling)));
}

function verified(source: string, { caller, facts }: Request): unknown {
  const [kind, name = ''] = source.split(/\.(.*)/);
  const known = { subject: caller.subject, issuer: caller.issuer, claims: caller.claims[name], facts: facts[name] };
  return caller.verified ? known[kind as keyof typeof known] : undefined;
}

/** Whether the requester wrote each of these, in the text or in a follow-up. */
function isFromRequester(parts: unknown[], name: string, { followUp, text }: Request, prefix = ''): boolean {
  if (!followUp) return parts.every((part) => standsIn(text, part, prefix));
  const sent = [{ ...followUp.kept, ...followUp.supplied }[name]].flat();
  // A requester's own id may be spelt in any way that ends in the same characters.
  return parts.every((part) =>
    sent.some((item) => same(item, part) || squeezed(item).includes(squeezed(`${part}`.slice(prefix.length)))),
  );
}

function whyNotItsOrigin(param: ProposedParam, value: unknown, request: Request): string | undefined {
  const unlessWritten = (parts: unknown[], prefix?: string): string | undefined =>
    isFromRequester(parts, param.name, request, prefix) ? undefined : 'is not from the requester';
  switch (param.origin) {
    case 'closed':
    case 'free':
      return undefined;
    case 'quoted':
      return unlessWritten([value].flat(), param.prefix);
    case 'path':
      return /^\/|\\|(^|\/)\.\.(\/|$)/.test(`${value}`) ? 'leaves its base' : unlessWritten(`${value}`.split('/'));
    default:
      param satisfies never;
      return 'has an unknown origin';
  }
}

function whyNotProposed(param: ProposedParam, { params, args }: Permit, request: Request): string | undefined {
  const value = params[param.name];
  const folder =
    param.origin === 'path' && param.base.replace(/\{(.*?)\}/g, (_, source) => String(verified(source, request)));
  if (!same(args[param.name], folder && value !== undefined ? `${folder}/${value}` : value))
    return 'reaches the handler as another value than was judged';
  if (value === undefined) return param.required ? 'is missing' : undefined;
  if (same(value, param.default) || (value === null && param.nullable)) return undefined;
  return fits(value, param.schema) ? whyNotItsOrigin(param, value, request) : 'does not fit its schema';
}

const squeezed = (value: unknown): string => words(String(value)).replaceAll(' ', '');

/** Says why an action may not have run for these roles. With the content, it judges the values too. */
export function whyNotAllowed(
  { actions }: Manifest,
  id: string,
  roles: readonly string[],
  content?: { readonly request: Request; readonly permit: Permit },
): string | undefined {
  const action = Object.entries(actions).find(([name]) => name === id)?.[1];
  if (!action?.roles.some((role) => roles.includes(role))) return `${id} is not listed for the caller's roles`;
  if (!content) return undefined;
  const { request, permit } = content;
  if (Object.keys(permit.args).some((name) => !action.params.some((param) => param.name === name)))
    return `${id} was given a value that it does not take`;
  for (const param of action.params) {
    const own = param.origin === 'caller' && verified(param.source, request);
    const isOwn = own !== undefined && same(permit.args[param.name], own);
    const why = param.origin === 'caller' ? !isOwn && "is not the caller's" : whyNotProposed(param, permit, request);
    if (why) return `${id}.${param.name} ${why}`;
  }
  return undefined;
}
