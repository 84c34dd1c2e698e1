import { type ActionManifest, callerSourcesOf, type Manifest, own, REQUESTER } from '../../core/manifest.ts';
import { rulesOf } from '../policy-rules.ts';
import { type Warning, warningsAbout } from './warnings.ts';

export interface IamGrant {
  readonly actions: readonly string[];
  readonly resources: readonly string[];
  readonly condition?: unknown;
}

/** What an action's role may do, beyond what the selector gives to every action. */
export interface Access {
  readonly grants: readonly IamGrant[];
  /** Policies that are attached to it, and whose text is not in the template. */
  readonly unread: readonly string[];
}

/** A way in that takes the requester's word for who they are. */
export interface UnauthenticatedSource {
  readonly name: string;
  readonly role: string;
}

/** What the synthesized stack says about a catalog, and its manifest does not. */
export interface Wiring {
  readonly access: Readonly<Record<string, Access>>;
  readonly unauthenticated: readonly UnauthenticatedSource[];
}

export interface AuditedAction extends Pick<ActionManifest, 'roles' | 'effect' | 'approval' | 'params'> {
  readonly id: string;
  readonly iam: Access;
  /** The unauthenticated sources that can reach it, unless the policy forbids that. */
  readonly openTo: readonly string[];
}

export interface Audit extends Pick<Manifest, 'name' | 'version' | 'fallback'> {
  readonly actions: readonly AuditedAction[];
  readonly rules: readonly { readonly id: string; readonly text: string }[];
  readonly warnings: readonly Warning[];
}

function needsVerifiedCaller({ params, approval }: ActionManifest): boolean {
  const isBound = params.some((param) => callerSourcesOf(param).length > 0);
  return isBound || approval?.by === REQUESTER;
}

/** Who can do what, with which values and which access, and what a reviewer should look at twice. */
export function auditCatalog(manifest: Manifest, wiring: Wiring): Audit {
  const { name, version, fallback } = manifest;
  const actions = Object.entries(manifest.actions).map(([id, action]): AuditedAction => {
    const { roles, effect, approval, params } = action;
    const sources = needsVerifiedCaller(action) ? [] : wiring.unauthenticated;
    const openTo = sources.filter(({ role }) => roles.includes(role)).map((source) => source.name);
    const iam = own(wiring.access, id);
    if (!iam) throw new Error(`The stack has no function for the action ${id}.`);
    return { id, roles, effect, approval, params, iam, openTo };
  });
  const rules = [...rulesOf(manifest.policy)].map(([id, text]) => ({ id, text }));
  return { name, version, fallback, actions, rules, warnings: warningsAbout(manifest, actions) };
}
