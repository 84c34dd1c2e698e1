import { own } from '../../core/manifest.ts';
import type { Caller } from '../../core/request.ts';
import { Problem } from './problem.ts';

/** How a verified identity becomes a caller. `roles` and `claims` keep out whatever the catalog has no use for. */
export type ApiSource =
  | {
      readonly auth: 'jwt';
      readonly subjectClaim: string;
      readonly rolesClaim: string;
      readonly roles: readonly string[];
      /** The token's claim for each of the catalog's. With null, it comes from a group named `CLAIM=VALUE`. */
      readonly claims: Readonly<Record<string, string | null>>;
    }
  | {
      readonly auth: 'iam';
      readonly principals: readonly { readonly arn: string; readonly roles: readonly string[] }[];
    };

/** What API Gateway says it verified. */
export interface Authorizer {
  readonly jwt?: { readonly claims: Readonly<Record<string, unknown>> };
  readonly iam?: { readonly userArn: string };
}

/** API Gateway flattens a list claim into one string, as in "[helpdesk admins]". */
function listOf(claim: unknown): string[] {
  if (Array.isArray(claim)) return claim.map(String);
  return typeof claim === 'string' ? claim.replace(/^\[|\]$/g, '').split(/[\s,]+/) : [];
}

/** A role's ARN without its path, which is all that the ARN of a session tells. */
function principalOf(arn: string): string {
  const [, partition, , , account, resource = ''] = arn.split(':');
  const [kind, ...names] = resource.split('/');
  const name = kind === 'assumed-role' ? names[0] : names.at(-1);
  return `arn:${partition}:iam::${account}:${kind === 'assumed-role' ? 'role' : kind}/${name}`;
}

/** The caller comes from the authorizer alone. If none ran, nobody gets in. */
export function callerOf({ jwt, iam }: Authorizer, source: ApiSource): Caller {
  if (source.auth === 'iam') {
    if (!iam?.userArn) throw new Problem(401, 'The request is not signed. Sign it with AWS Signature Version 4.');
    const subject = principalOf(iam.userArn);
    const roles = source.principals.filter(({ arn }) => principalOf(arn) === subject).flatMap(({ roles }) => roles);
    return { issuer: 'aws-iam', subject, roles, claims: {}, verified: true };
  }

  const token = jwt?.claims ?? {};
  const [issuer, subject] = [token.iss, own(token, source.subjectClaim)];
  if (typeof issuer !== 'string' || typeof subject !== 'string' || subject === '') {
    const detail = `The token has no "${source.subjectClaim}" claim. Send an access token from this API's issuer.`;
    throw new Problem(401, detail, { 'www-authenticate': 'Bearer' });
  }
  const groups = listOf(own(token, source.rolesClaim));
  const claims = Object.entries(source.claims).flatMap(([name, claim]) => {
    const inGroups = groups
      .filter((group) => group.startsWith(`${name}=`))
      .map((group) => group.slice(name.length + 1));
    const [value, ...others] = claim === null ? inGroups : [own(token, claim)];
    return value === undefined || typeof value === 'object' || others.length > 0 ? [] : [[name, String(value)]];
  });
  const roles = source.roles.filter((role) => groups.includes(role));
  return { issuer, subject, roles, claims: Object.fromEntries(claims), verified: true };
}
