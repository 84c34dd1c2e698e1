import {
  GetPolicyCommand,
  GetPolicyVersionCommand,
  GetRoleCommand,
  GetRolePolicyCommand,
  type IAMClient,
  paginateListAttachedRolePolicies,
  paginateListRolePolicies,
} from '@aws-sdk/client-iam';
import pMap from 'p-map';
import type { Resource } from '../../proof/inventory.ts';
import { ATTACHING } from '../../proof/policies.ts';
import { at, list, texts } from '../../proof/template.ts';
import { fail, type Observation, pass, unknown } from '../report.ts';
import type { Sources } from '../sources.ts';
import { type Deployed, isAsDeployed } from './deployed.ts';

interface Policy {
  readonly PolicyName: string;
  readonly PolicyDocument: unknown;
  /** Absent for an inline policy. */
  readonly arn?: string;
}

interface LiveRole {
  readonly trust: unknown;
  readonly boundary?: string;
  readonly policies: readonly Policy[];
}

/** IAM gives every document URL-encoded. */
const documentOf = (encoded = '{}'): unknown => JSON.parse(decodeURIComponent(encoded));

const statementsOf = (document: unknown): unknown[] => list(at(document, 'Statement'));

async function readRole(client: IAMClient, RoleName: string): Promise<LiveRole> {
  const { Role } = await client.send(new GetRoleCommand({ RoleName }));
  const policies: Policy[] = [];
  for await (const { PolicyNames = [] } of paginateListRolePolicies({ client }, { RoleName })) {
    for (const PolicyName of PolicyNames) {
      const { PolicyDocument } = await client.send(new GetRolePolicyCommand({ RoleName, PolicyName }));
      policies.push({ PolicyName, PolicyDocument: documentOf(PolicyDocument) });
    }
  }
  for await (const { AttachedPolicies = [] } of paginateListAttachedRolePolicies({ client }, { RoleName })) {
    for (const { PolicyArn, PolicyName = '' } of AttachedPolicies) {
      const VersionId = (await client.send(new GetPolicyCommand({ PolicyArn }))).Policy?.DefaultVersionId;
      const { PolicyVersion } = await client.send(new GetPolicyVersionCommand({ PolicyArn, VersionId }));
      policies.push({ PolicyName, PolicyDocument: documentOf(PolicyVersion?.Document), arn: PolicyArn });
    }
  }
  const trust = documentOf(Role?.AssumeRolePolicyDocument);
  return { trust, boundary: Role?.PermissionsBoundary?.PermissionsBoundaryArn, policies };
}

/** Holds each role's live policies to `prove`, and fails any statement that the template didn't give it. */
export async function checkRoles({ iam }: Sources, deployed: Deployed): Promise<Observation[]> {
  const { functions, stateMachineRole } = deployed.parts;
  const roles = [stateMachineRole, ...functions.map(({ role }) => role)].flatMap((id) =>
    id ? deployed.resource(id) : [],
  );
  const read = await pMap(roles, async (role) => ({ role, live: await readRole(iam, role.ref) }), { concurrency: 2 });

  // Every role here may at least write its log, so one with no statement has not been read.
  const unread = read.filter(
    ({ live }) => !live.policies.some(({ PolicyDocument }) => statementsOf(PolicyDocument).length),
  );
  const findings = read.filter((it) => !unread.includes(it)).flatMap(({ role, live }) => compare(role, live, deployed));
  if (unread.length > 0) {
    findings.push(
      unknown(`IAM gave no policy for ${unread.length} of the ${read.length} roles, so their access is not known`),
    );
  }
  if (unread.length === read.length) return findings;
  const live = read.map(({ role, live }) => [role.id, { Policies: live.policies, ManagedPolicyArns: [] }] as const);
  // The template can't say what a policy from outside the stack allows, so only the live one can be held to the rules.
  const hasOutsidePolicy = read.some(({ live }) =>
    live.policies.some(({ arn }) => arn && !deployed.resources.some(({ ref }) => ref === arn)),
  );
  const proof = deployed.proveWith(findings, new Map(live));
  return [...findings, ...proof, ...(hasOutsidePolicy ? deployed.failuresWith(new Map(live)) : [])];
}

function compare(role: Resource, live: LiveRole, deployed: Deployed): Observation[] {
  const { Policies, ManagedPolicyArns, AssumeRolePolicyDocument, PermissionsBoundary } = role.properties;
  const attached = deployed.resources
    .filter(({ type }) => ATTACHING.includes(type))
    .filter(
      ({ properties, ref }) =>
        texts(properties.Roles ?? properties.RoleName).includes(role.ref) || texts(ManagedPolicyArns).includes(ref),
    );
  const given = [...list(Policies), ...attached.map(({ properties }) => properties)].flatMap((policy) =>
    statementsOf(at(policy, 'PolicyDocument')),
  );
  // The template names a policy from outside the stack, and can't say what is in it.
  const named = texts(ManagedPolicyArns).filter((arn) => !attached.some(({ ref }) => ref === arn));
  const outside = live.policies.filter(
    ({ arn }) => !attached.some(({ ref }) => ref === arn) && named.some((it) => isAsDeployed(arn, it)),
  );
  const statements = live.policies.flatMap(({ PolicyDocument }) => statementsOf(PolicyDocument));

  const widened = live.policies
    .filter((policy) => !outside.includes(policy))
    .filter(({ PolicyDocument }) =>
      statementsOf(PolicyDocument).some(
        (it) => at(it, 'Effect') !== 'Deny' && !given.some((ours) => isAsDeployed(it, ours)),
      ),
    )
    .map(({ PolicyName }) => `its policy ${PolicyName} allows what the template did not`);
  const lostDeny = given.some(
    (ours) => at(ours, 'Effect') === 'Deny' && !statements.some((it) => isAsDeployed(it, ours)),
  );
  const problems = [
    ...widened,
    outside.length > named.length && 'it has more managed policies than were deployed',
    lostDeny && 'it has lost a Deny',
    !isAsDeployed(statementsOf(live.trust), statementsOf(AssumeRolePolicyDocument)) && 'others can assume it',
    PermissionsBoundary !== undefined &&
      !isAsDeployed(live.boundary, PermissionsBoundary) &&
      'it has lost its boundary',
  ].filter(Boolean);
  return problems.length > 0 ? problems.map((problem) => fail(`${role.id}: ${problem}`)) : [pass('roles as deployed')];
}
