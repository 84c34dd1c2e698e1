import type { Inventory, Resource } from './inventory.ts';
import { knownPolicy } from './managed-policies.ts';
import { TYPES } from './names.ts';
import { any, overlap } from './patterns.ts';
import { merge, only, type Permissions, readPolicy } from './statements.ts';
import { at, list, texts } from './template.ts';

export const ATTACHING = [TYPES.policy, 'AWS::IAM::RolePolicy', TYPES.managedPolicy];

/** A role's own policies, and those that any stack attaches to it. */
export function identityPolicies(role: Resource, inventory: Inventory): Permissions {
  const { Policies, ManagedPolicyArns } = role.properties;
  return merge([
    ...list(Policies).map((policy, index) =>
      readPolicy(
        at(policy, 'PolicyDocument') ?? policy,
        `policy ${at(policy, 'PolicyName') ?? index + 1} of ${role.id}`,
      ),
    ),
    ...ATTACHING.flatMap(inventory.ofType).flatMap((policy) => attachedTo(role, policy)),
    ...texts(ManagedPolicyArns).map((arn) => readManaged(arn, inventory)),
  ]);
}

function attachedTo(role: Resource, policy: Resource): Permissions[] {
  const names = texts(policy.properties.Roles ?? policy.properties.RoleName);
  const certainty = any(names.map((name) => overlap(name, role.ref)));
  if (certainty === 'no') return [];
  const { statements, unread } = readIdentityPolicy(policy);
  return [{ statements: statements.map((statement) => ({ ...statement, unsure: certainty === 'maybe' })), unread }];
}

function readIdentityPolicy({ id, properties, conditional }: Resource): Permissions {
  const { statements, unread } = readPolicy(properties.PolicyDocument, id);
  // A Deny that may not be deployed can't be relied on.
  return { statements: statements.filter(({ effect }) => effect === 'Allow' || !conditional), unread };
}

function readManaged(arn: string, inventory: Inventory): Permissions {
  const policy = inventory.find(TYPES.managedPolicy, arn);
  if (policy) return readIdentityPolicy(policy);
  const { actions, whole } = knownPolicy(arn);
  const source = `the managed policy ${arn.split('/').at(-1)}`;
  return {
    statements: [{ source, effect: 'Allow', actions: only(...actions), resources: only('*') }],
    unread: whole ? [] : [source],
  };
}
