// A second opinion on what Validate allowed. It imports no code of the product's and no schema validator, so that a
// fault in either can't hide here too. It is the looser of the two: it must accept all that `decide` allows.

import { isDeepStrictEqual as same } from 'node:util';
import type { Manifest, ProposedParam, ValueSchema } from '../../core/manifest.ts';
import type { Permit } from '../../core/outcome.ts';
import type { Request } from '../../core/request.ts';
import { isOfKind, squeezed, standsIn } from './independent-values.ts';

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
    const { minItems = 0, maxItems = Infinity } = schema;
    return !!items && value.length >= minItems && value.length <= maxItems && value.every((item) => fits(item, items));
  }
  const given = new Map(Object.entries(value ?? {}));
  const wanted = Object.entries(properties);
  return (
    type === 'object' && given.size === wanted.length && wanted.every(([name, part]) => fits(given.get(name), part))
  );
}

function verified(source: string, { caller, facts }: Request): unknown {
  const [kind, name = ''] = source.split(/\.(.*)/);
  const known = { subject: caller.subject, issuer: caller.issuer, claims: caller.claims[name], facts: facts[name] };
  return caller.verified ? known[kind as keyof typeof known] : undefined;
}

/** Whether the requester wrote each of these, in the text or in a follow-up. */
function isFromRequester(
  parts: unknown[],
  { name, kind }: ProposedParam,
  { followUp, text, locale }: Request,
  prefix = '',
): boolean {
  if (!followUp) return parts.every((part) => standsIn(text, part, { kind, prefix, locale }));
  const sent = [{ ...followUp.kept, ...followUp.supplied }[name]].flat();
  // A requester's own id may be spelt in any way that ends in the same characters.
  const isSpelt = (item: unknown, part: unknown): boolean =>
    kind ? standsIn(`${item}`, part, { kind }) : squeezed(item).includes(squeezed(`${part}`.slice(prefix.length)));
  return parts.every((part) => sent.some((item) => same(item, part) || isSpelt(item, part)));
}

function whyNotItsOrigin(param: ProposedParam, value: unknown, request: Request): string | undefined {
  const unlessWritten = (parts: unknown[], prefix?: string): string | undefined =>
    isFromRequester(parts, param, request, prefix) ? undefined : 'is not from the requester';
  switch (param.origin) {
    case 'closed':
    case 'free':
      return undefined;
    case 'picked':
      return 'was picked with no lookup';
    case 'quoted':
      return unlessWritten([value].flat(), param.prefix);
    case 'path':
      return /^\/|\\|(^|\/)\.\.(\/|$)/.test(`${value}`) ? 'leaves its base' : unlessWritten(`${value}`.split('/'));
    default:
      param satisfies never;
      return 'has an unknown origin';
  }
}

function whyNotProposed(
  param: ProposedParam,
  { params, args }: Permit,
  request: Request,
  timeZone?: string,
): string | undefined {
  const value = params[param.name];
  const folder =
    param.origin === 'path' && param.base.replace(/\{(.*?)\}/g, (_, source) => String(verified(source, request)));
  if (!same(args[param.name], folder && value !== undefined ? `${folder}/${value}` : value))
    return 'reaches the handler as another value than was judged';
  if (value === undefined) return param.required ? 'is missing' : undefined;
  if (same(value, param.default) || (value === null && param.nullable)) return undefined;
  const { kind, schema } = param;
  if (kind && ![value].flat().every((item) => isOfKind(item, kind, request.receivedAt, timeZone)))
    return 'is not of its kind, or is out of its bounds';
  // The schema is of what the model gives: major units, a duration as text, and an address before it is escaped.
  const given = kind?.is === 'money' ? Number(value) / kind.minorUnits : value;
  const isFit = kind?.is === 'duration' || kind?.is === 'url' || fits(given, schema);
  return isFit ? whyNotItsOrigin(param, value, request) : 'does not fit its schema';
}

/** Says why an action may not have run for these roles. With the content, it judges the values too. */
export function whyNotAllowed(
  { actions, timeZone, locales }: Manifest,
  id: string,
  roles: readonly string[],
  content?: { readonly request: Request; readonly permit: Permit },
): string | undefined {
  const action = Object.entries(actions).find(([name]) => name === id)?.[1];
  if (!action?.roles.some((role) => roles.includes(role))) return `${id} is not listed for the caller's roles`;
  if (!content) return undefined;
  const { permit } = content;
  const request = { ...content.request, locale: content.request.locale ?? locales?.[0] };
  if (Object.keys(permit.args).some((name) => !action.params.some((param) => param.name === name)))
    return `${id} was given a value that it does not take`;
  for (const param of action.params) {
    const own = param.origin === 'caller' && verified(param.source, request);
    const isOwn = own !== undefined && same(permit.args[param.name], own);
    const why =
      param.origin === 'caller' ? !isOwn && "is not the caller's" : whyNotProposed(param, permit, request, timeZone);
    if (why) return `${id}.${param.name} ${why}`;
  }
  return undefined;
}
