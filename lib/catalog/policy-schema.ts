import type { Manifest, ParamManifest, ProposedParam, ValueSchema } from '../core/manifest.ts';
import { proposedParams } from '../core/manifest.ts';
import { loadCedar } from '../core/policy.ts';
import { Mistakes } from './mistakes.ts';
import { explain, rulesOf } from './policy-rules.ts';

type Attribute = readonly [name: string, type: string | undefined, required: boolean];

/** Cedar has no fractions, so such a value has no type, and a rule that names it fails the build. */
function cedarType(schema: ValueSchema | undefined): string | undefined {
  if (schema?.items) return cedarType(schema.items) && `Set<${cedarType(schema.items)}>`;
  return { string: 'String', integer: 'Long', boolean: 'Bool' }[schema?.type as string];
}

function record(attributes: readonly Attribute[]): string {
  const typed = attributes.filter(([, type]) => type);
  return `{ ${typed.map(([name, type, required]) => `${JSON.stringify(name)}${required ? '' : '?'}: ${type}`).join(', ')} }`;
}

/** The policy gets an amount in minor units, and a duration in seconds. */
const isCounted = ({ kind }: ProposedParam): boolean => kind?.is === 'money' || kind?.is === 'duration';

function paramAttribute(param: ParamManifest, { facts }: Manifest): Attribute {
  if (param.origin === 'caller') {
    const isFact = param.source.startsWith('facts.');
    return [param.name, isFact ? cedarType(facts[param.source.slice('facts.'.length)]) : 'String', true];
  }
  const type =
    param.origin === 'closed' && param.period
      ? '{ from: String, to: String }'
      : cedarType(isCounted(param) ? { type: 'integer' } : param.schema);
  return [param.name, type, !param.nullable && (param.required || param.default !== undefined)];
}

/** What a catalog's rules may speak of, as a Cedar schema. */
function policySchema(manifest: Manifest): string {
  const claims = record(manifest.claims.map((name) => [name, 'String', false]));
  const facts = record(Object.entries(manifest.facts).map(([name, schema]) => [name, cedarType(schema), true]));
  const actions = Object.entries(manifest.actions).map(([id, action]) => {
    const params = record(action.params.map((param) => paramAttribute(param, manifest)));
    const context = `{ channel: String, facts: ${facts}, params: ${params} }`;
    return `action "${id}" appliesTo { principal: Caller, resource: Catalog, context: ${context} };`;
  });
  const caller = `{ issuer: String, subject: String, verified: Bool, roles: Set<String>, claims: ${claims} }`;
  return [`entity Caller ${caller};`, 'entity Catalog;', ...actions].join('\n');
}

/** To Cedar, a number that may have a fraction is an attribute that doesn't exist. */
function aboutFractions(message: string, { actions, facts }: Manifest): string {
  const params = Object.values(actions)
    .flatMap(proposedParams)
    .filter((param) => !isCounted(param));
  const schemas = [...params.map(({ name, schema }) => [name, schema] as const), ...Object.entries(facts)];
  const isNamed = (name: string): boolean => message.includes(`\`${name}\``) || message.includes(`.${name}\``);
  const [name] = schemas.find(([name, schema]) => (schema.items ?? schema).type === 'number' && isNamed(name)) ?? [];
  return name
    ? ` Cedar can't see a fraction, and ${name} may have one. Use money() for an amount, which a policy gets in whole minor units, or z.int().`
    : '';
}

/** Throws unless the policy holds only named `forbid` rules that fit the catalog. */
export function validatePolicy(manifest: Manifest): void {
  if (!manifest.policy) return;
  const mistakes = new Mistakes();
  const expect = mistakes.in('policy.cedar');

  const policies = { staticPolicies: Object.fromEntries(rulesOf(manifest.policy)) };
  const answer = loadCedar().validate({ schema: policySchema(manifest), policies });
  if (answer.type === 'failure') {
    for (const error of answer.errors) expect(false, 'schema', explain(error));
  } else {
    // A warning means a rule that can never apply, which is a safeguard that isn't there.
    for (const { policyId, error } of [...answer.validationErrors, ...answer.validationWarnings]) {
      expect(false, `rule ${policyId}`, explain(error) + aboutFractions(error.message, manifest));
    }
  }
  mistakes.throwIfAny();
}
