import { isDeepStrictEqual } from 'node:util';
import {
  type ActionManifest,
  BASE_PLACEHOLDER,
  type Manifest,
  own,
  type ParamManifest,
  type ProposedParam,
  type Scalar,
  sourcesOfBase,
} from './manifest.ts';
import { type Field, type Refusal, refuse } from './outcome.ts';
import { fold, isQuoted, isQuotedPath } from './quoting.ts';
import type { Request, Values } from './request.ts';
import { confine, fitsSchema, isFolderName, itemsOf, type PeriodName, readValue, resolvePeriod } from './values.ts';

interface OriginRules<P> {
  /** Whether the model may give this value for this text, which is folded. */
  isBacked(param: P, value: unknown, text: string): boolean;
  /** The value as the outcome shows it. */
  resolve(param: P, value: unknown, request: Request): unknown;
}

const always = (): boolean => true;
const asGiven = (_param: unknown, value: unknown): unknown => value;

const ORIGINS: { readonly [P in ProposedParam as P['origin']]: OriginRules<P> } = {
  closed: {
    isBacked: always,
    resolve: ({ period }, value, { receivedAt }) =>
      period && typeof value === 'string' ? resolvePeriod(value as PeriodName, receivedAt) : value,
  },
  quoted: {
    isBacked: (param, value, text) =>
      value === null ||
      isDeepStrictEqual(value, param.default) ||
      itemsOf(value).every((item) => isQuoted(text, item as Scalar, param.prefix)),
    resolve: asGiven,
  },
  path: {
    isBacked: (_param, value, text) => isQuotedPath(text, value as string),
    resolve: (_param, value) => confine(value as string),
  },
  free: { isBacked: always, resolve: asGiven },
};

const rulesOf = (param: ProposedParam): OriginRules<ProposedParam> => ORIGINS[param.origin];

export const hasKnownOrigin = ({ origin }: ParamManifest): boolean =>
  origin === 'caller' || Object.hasOwn(ORIGINS, origin);

/** What a form asks for this parameter. */
export function fieldOf(param: ProposedParam): Field {
  const { name, schema } = param;
  return { name, schema, ...(param.origin === 'quoted' && param.prefix && { prefix: param.prefix }) };
}

type Checked = { readonly refusal: Refusal } | { readonly params: Values };

/** Holds the given values to their schemas, then their bases, then their origins. */
export function checkValues(declared: readonly ProposedParam[], given: Values, request: Request): Checked {
  if (Object.keys(given).some((name) => !declared.some((param) => param.name === name))) {
    return { refusal: refuse('schema', 'invalid_params', 'a value was given that the action does not take') };
  }
  const values = new Map<ProposedParam, unknown>();
  for (const param of declared) {
    const raw = own(given, param.name);
    if (raw === null && param.nullable) {
      values.set(param, null);
    } else if (raw === undefined || (raw === null && !param.required)) {
      // Models write null for "no value", which is believed only where no value is needed.
      if (param.default !== undefined) values.set(param, param.default);
    } else {
      const value = readValue(raw, fieldOf(param));
      if (value === undefined)
        return { refusal: refuse('schema', 'invalid_params', `${param.name} does not fit its schema`) };
      values.set(param, value);
    }
  }
  for (const [{ name, origin }, value] of values) {
    if (origin === 'path' && confine(value as string) === undefined) {
      return { refusal: refuse('paths', 'path_escape', `${name} leaves its base`) };
    }
  }
  return checkOrigins(declared, values, request);
}

function checkOrigins(
  declared: readonly ProposedParam[],
  values: Map<ProposedParam, unknown>,
  request: Request,
): Checked {
  const text = fold(request.text);
  const sourced = [...values].filter(
    ([param, value]) => request.followUp || rulesOf(param).isBacked(param, value, text),
  );
  const params = Object.fromEntries(
    sourced.map(([param, value]) => [param.name, rulesOf(param).resolve(param, value, request)]),
  );

  const wanting = declared.filter(
    (param) => !Object.hasOwn(params, param.name) && (param.required || values.has(param)),
  );
  if (wanting.length === 0) return { params };
  const reason = sourced.length < values.size ? 'not_quoted' : 'missing_params';
  return { refusal: { ...refuse('origins', reason), params, fields: wanting.map(fieldOf) } };
}

export interface CallerBindings {
  /** The values of the caller-bound parameters. */
  readonly values: Values;
  /** Each path parameter's base, for this caller. */
  readonly bases: Readonly<Record<string, string>>;
}

function verifiedValue(source: string, { caller, facts }: Request, manifest: Manifest): unknown {
  if (!caller.verified) return undefined;
  if (source === 'subject' || source === 'issuer') return caller[source] || undefined;
  const name = source.slice(source.indexOf('.') + 1);
  if (source.startsWith('claims.')) return own(caller.claims, name) || undefined;
  const schema = own(manifest.facts, name);
  return schema && fitsSchema(own(facts, name), schema) ? facts[name] : undefined;
}

/** Fills in what an action takes from the verified caller, or names the source that this caller lacks. */
export function bindCaller(
  action: ActionManifest,
  request: Request,
  manifest: Manifest,
): CallerBindings | { lacks: string } {
  const values: Record<string, unknown> = {};
  const bases: Record<string, string> = {};
  const read = (source: string): unknown => verifiedValue(source, request, manifest);

  for (const param of action.params) {
    if (param.origin === 'caller') {
      values[param.name] = read(param.source);
      if (values[param.name] === undefined) return { lacks: param.source };
    } else if (param.origin === 'path') {
      const lacks = sourcesOfBase(param.base).find((source) => !isFolderName(read(source)));
      if (lacks) return { lacks };
      bases[param.name] = param.base.replace(BASE_PLACEHOLDER, (_, source: string) => read(source) as string);
    }
  }
  return { values, bases };
}
