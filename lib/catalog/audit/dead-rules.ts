// Cedar checks a rule's types. This checks its values: "kp" is a string, and no country of an enum that has "KP".

import type * as Cedar from '@cedar-policy/cedar-wasm/nodejs';
import { type Schema, validate } from '@cfworker/json-schema';
import { type Manifest, own, type ParamManifest, type ValueSchema } from '../../core/manifest.ts';
import { loadCedar } from '../../core/policy.ts';
import { rulesOf } from '../policy-rules.ts';
import { code, codes } from '../wording.ts';
import type { Warning } from './warnings.ts';

/** A node of Cedar's JSON form, which is an object whose one key is the operator. */
type Expression = Readonly<Record<string, unknown>>;

interface Operands {
  readonly left: Expression;
  readonly right: Expression;
  readonly attr: string;
  readonly pattern: readonly ('Wildcard' | { readonly Literal: string })[];
}

/** The schemas that an attribute's value fits, one for each action of the rule. None, if any value is possible. */
type SchemasOf = (path: string) => ValueSchema[];

const CHANNELS = ['api', 'queue', 'webhook'];
const MAX_VALUES_SHOWN = 8;

function pathOf(expression: Expression): string {
  const { left, attr } = (expression['.'] ?? {}) as Partial<Operands>;
  return left ? `${pathOf(left)}.${attr}` : String(expression.Var);
}

/** The strings, numbers and booleans in a literal or a set of them. */
function literalsOf({ Value, Set: items = [] }: Expression): unknown[] {
  if (Value === undefined) return (items as Expression[]).flatMap(literalsOf);
  return typeof Value === 'object' ? [] : [Value];
}

const itemOf = (schema: ValueSchema): ValueSchema => schema.items ?? schema;
const fits = (value: unknown, schema: ValueSchema): boolean =>
  validate(value, itemOf(schema) as Schema, '2020-12', {}).valid;

function neverEqual(attribute: Expression, other: Expression, schemasOf: SchemasOf): string[] {
  const path = pathOf(attribute);
  const schemas = schemasOf(path);
  const impossible = literalsOf(other).filter((value) => !schemas.some((schema) => fits(value, schema)));
  if (schemas.length === 0 || impossible.length === 0) return [];
  const values = [...new Set(schemas.flatMap((schema) => itemOf(schema).enum ?? []))];
  const alike = values.filter((value) => impossible.some((it) => `${it}`.toLowerCase() === `${value}`.toLowerCase()));
  const offered = values.length > MAX_VALUES_SHOWN ? alike : values;
  const fix = offered.length > 0 ? `Use ${codes(offered)}.` : 'Use a value that its schema allows.';
  return [`${code(path)} never holds ${codes(impossible)}. ${fix}`];
}

function neverLike({ left, pattern }: Operands, schemasOf: SchemasOf): string[] {
  const lists = schemasOf(pathOf(left)).map((schema) => schema.enum);
  const parts = pattern.map((part) => (part === 'Wildcard' ? '.*' : part.Literal.replace(/[$(-.?[-^{-}]/g, '\\$&')));
  const matcher = new RegExp(`^${parts.join('')}$`, 's');
  const mayMatch = lists.length === 0 || lists.some((values) => values?.some((it) => matcher.test(`${it}`)) ?? true);
  return mayMatch ? [] : [`no value of ${code(pathOf(left))} is like its pattern. Use one that its schema allows.`];
}

const ORDERINGS: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

/** The least and the greatest whole number that a side of a comparison can be. */
function endsOf(side: Expression, schemasOf: SchemasOf): number[] {
  if (typeof side.Value === 'number') return [side.Value];
  const ends = schemasOf(pathOf(side)).flatMap((schema) => [
    schema.minimum ?? (schema.exclusiveMinimum ?? Number.NEGATIVE_INFINITY) + 1,
    schema.maximum ?? (schema.exclusiveMaximum ?? Number.POSITIVE_INFINITY) - 1,
  ]);
  return ends.length > 0 ? ends : [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
}

function alwaysTheSame(operator: string, { left, right }: Operands, schemasOf: SchemasOf): string[] {
  const holds = own(ORDERINGS, operator);
  if (!holds) return [];
  const answers = endsOf(left, schemasOf).flatMap((one) => endsOf(right, schemasOf).map((other) => holds(one, other)));
  if (new Set(answers).size > 1) return [];
  const [one, other] = [left, right].map((side) => side.Value ?? pathOf(side));
  return [
    `${code(`${one} ${operator} ${other}`)} is always ${answers[0]} within the schema's limits. Check the number.`,
  ];
}

function faultsOf(operator: string, operands: Operands, schemasOf: SchemasOf): string[] {
  if (operator === 'like') return neverLike(operands, schemasOf);
  if (!/^(==|!=|contains(Any|All)?)$/.test(operator)) return alwaysTheSame(operator, operands, schemasOf);
  const { left, right } = operands;
  return [...neverEqual(left, right, schemasOf), ...neverEqual(right, left, schemasOf)];
}

function faultsIn(node: unknown, schemasOf: SchemasOf): string[] {
  if (typeof node !== 'object' || node === null) return [];
  return Object.entries(node).flatMap(([operator, operands]) => [
    ...(operands?.left ? faultsOf(operator, operands, schemasOf) : []),
    ...faultsIn(operands, schemasOf),
  ]);
}

/** The schema of the value that a rule sees. A path has its base by then, so the declared schema is not that. */
function schemaSeen(param: ParamManifest, { facts }: Manifest): ValueSchema {
  if (param.origin === 'caller') return own(facts, param.source.replace(/^facts\./, '')) ?? {};
  return ['closed', 'quoted', 'free'].includes(param.origin) ? param.schema : {};
}

function schemasFor({ action: scope }: Cedar.PolicyJson, manifest: Manifest): SchemasOf {
  const actions = Object.entries(manifest.actions).filter(
    ([id]) => scope.op === 'All' || JSON.stringify(scope).includes(`"id":"${id}"`),
  );
  const known: (readonly [path: string, schema: ValueSchema])[] = [
    ['context.channel', { enum: CHANNELS }],
    ['principal.roles', { enum: manifest.roles }],
    ...Object.entries(manifest.facts).map(([name, schema]) => [`context.facts.${name}`, schema] as const),
    ...actions.flatMap(([, { params }]) =>
      params.map((param) => [`context.params.${param.name}`, schemaSeen(param, manifest)] as const),
    ),
  ];
  return (wanted) => known.filter(([path]) => path === wanted).map(([, schema]) => schema);
}

/** The rules with a test that no request can change the answer to, which makes a safeguard that isn't there. */
export function deadRules(manifest: Manifest): Warning[] {
  return [...rulesOf(manifest.policy)].flatMap(([id, text]) => {
    const { json: rule } = loadCedar().policyToJson(text) as { json: Cedar.PolicyJson };
    const faults = faultsIn(rule.conditions, schemasFor(rule, manifest));
    const catalog = /"type":"Catalog","id":"(.*?)"/.exec(JSON.stringify(rule))?.[1] ?? manifest.name;
    if (catalog !== manifest.name) faults.push(`the catalog is ${code(manifest.name)}, and never ${code(catalog)}.`);
    return faults.map((fault) => ({ id: `dead_rule:${id}`, text: `In this rule, ${fault}` }));
  });
}
