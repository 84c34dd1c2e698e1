import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type * as Cedar from '@cedar-policy/cedar-wasm/nodejs';
import { sha256 } from './digest.ts';
import type { Manifest } from './manifest.ts';
import { type Refusal, refuse } from './outcome.ts';
import type { Request, Values } from './request.ts';
import { fitsSchema, itemsOf } from './values.ts';

let loaded: typeof Cedar | undefined;

/** 4 MB of WebAssembly, which catalogs without a policy never load. A function has it beside its bundle. */
export function loadCedar(): typeof Cedar {
  if (loaded) return loaded;
  // V8 aborts the process if it deoptimizes a function in the midst of an inlined call to Cedar.
  setFlagsFromString('--no-turbo-inline-js-wasm-calls');
  loaded = createRequire(import.meta.url)('@cedar-policy/cedar-wasm/nodejs') as typeof Cedar;
  return loaded;
}

const parsedPolicies = new Map<string, string>();

/** Parses a policy once, with each rule under its `@id`, and gives the name that Cedar knows it by. */
function parseOnce(cedar: typeof Cedar, policy: string): string {
  const known = parsedPolicies.get(policy);
  if (known) return known;
  const parts = cedar.policySetTextToParts(policy);
  // Roles have already permitted the action, and the policy can only forbid.
  const rules: Record<string, string> = { '': 'permit(principal, action, resource);' };
  for (const rule of parts.type === 'success' ? parts.policies : []) {
    const parsed = cedar.policyToJson(rule);
    rules[(parsed.type === 'success' && parsed.json.annotations?.id) || rule] = rule;
  }
  const id = sha256(policy);
  // A policy that doesn't parse stays unknown to Cedar, so every request fails.
  if (parts.type === 'success') cedar.preparsePolicySet(id, { staticPolicies: rules });
  parsedPolicies.set(policy, id);
  return id;
}

/** Cedar has neither null nor fractions. */
function cedarRecord(values: Values): Cedar.Context {
  const fits = (item: unknown): boolean => item !== null && (typeof item !== 'number' || Number.isSafeInteger(item));
  return Object.fromEntries(Object.entries(values).filter(([, value]) => itemsOf(value).every(fits))) as Cedar.Context;
}

/** A fact that breaks its schema is left out, so that a rule about it errors. It could otherwise just fail to match. */
function soundFacts(manifest: Manifest, { facts }: Request): Values {
  const sound = Object.entries(manifest.facts).filter(([name, schema]) => fitsSchema(facts[name], schema));
  return Object.fromEntries(sound.map(([name]) => [name, facts[name]]));
}

/** Refuses what the catalog's Cedar policy forbids, or can't judge. */
export function refusalByPolicy(
  manifest: Manifest,
  request: Request,
  action: string,
  args: Values,
): Refusal | undefined {
  if (!manifest.policy) return undefined;
  const cedar = loadCedar();
  const { caller, channel } = request;
  const principal = { type: 'Caller', id: caller.subject };
  const denial = (detail: string, rules: string[] = []): Refusal => ({
    ...refuse('policy', 'policy_denied', detail),
    rules: rules.sort(),
  });

  let answer: Cedar.AuthorizationAnswer;
  try {
    answer = cedar.statefulIsAuthorized({
      preparsedPolicySetId: parseOnce(cedar, manifest.policy),
      principal,
      action: { type: 'Action', id: action },
      resource: { type: 'Catalog', id: manifest.name },
      context: { channel, facts: cedarRecord(soundFacts(manifest, request)), params: cedarRecord(args) },
      entities: [{ uid: principal, attrs: { ...caller, roles: [...caller.roles] }, parents: [] }],
    });
  } catch {
    // Cedar throws on text that is not well-formed Unicode.
    return denial('the policy could not be evaluated');
  }
  if (answer.type === 'failure') return denial('the policy could not be evaluated');
  const { decision, diagnostics } = answer.response;
  if (decision === 'deny') return denial('the policy forbids it', diagnostics.reason);
  // Cedar skips a rule that errors and then answers "allow".
  const broken = diagnostics.errors.map(({ policyId }) => policyId);
  return broken.length > 0 ? denial('a rule could not be evaluated', broken) : undefined;
}
