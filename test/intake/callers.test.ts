import { describe, expect, it } from 'vitest';
import { isRequester } from '../../lib/core/request.ts';
import { callerOf } from '../../lib/intake/http/callers.ts';

describe('a bearer token', () => {
  const source = { auth: 'jwt', subjectClaim: 'sub', rolesClaim: 'groups', roles: ['helpdesk', 'admins'], claims: {} };
  const from = (claims, more = {}) =>
    callerOf({ jwt: { claims: { iss: 'https://id.example', sub: 'ana', ...claims } } }, { ...source, ...more });

  it.each([
    ['[helpdesk admins]', ['helpdesk', 'admins']],
    ['[admins, helpdesk]', ['helpdesk', 'admins']],
    [['admins'], ['admins']],
    ['admins', ['admins']],
    ['[not-admins]', []],
    ['[admins2 Admins]', []],
    ['[]', []],
    [undefined, []],
    [{ admins: true }, []],
  ])('with the groups %j has the roles %j', (groups, roles) => {
    expect(from({ groups }).roles).toEqual(roles);
  });

  it('gives only the claims that the catalog names', () => {
    const caller = from({ org: 'acme', email: 'ana@example.com' }, { claims: { tenant: 'org', plan: 'plan' } });
    expect(caller.claims).toEqual({ tenant: 'acme' });
  });

  it.each([
    ['[tenant=acme admins]', { tenant: 'acme' }],
    ['[tenant=acme tenant=other]', {}],
    ['[subtenant=acme]', {}],
  ])('with the groups %s has the claims %j', (groups, claims) => {
    expect(from({ groups, tenant: 'forged' }, { claims: { tenant: null } }).claims).toEqual(claims);
  });

  it.each([{ sub: undefined }, { sub: '' }, { iss: undefined }])('is refused with %j', (claims) => {
    expect(() => from(claims)).toThrow(expect.objectContaining({ status: 401 }));
  });

  it('is refused when no authorizer ran', () => {
    expect(() => callerOf({}, source)).toThrow(expect.objectContaining({ status: 401 }));
  });
});

describe('an IAM caller', () => {
  const source = {
    auth: 'iam',
    principals: [{ arn: 'arn:aws:iam::111111111111:role/apps/Shop', roles: ['customer'] }],
  };

  it.each([
    ['arn:aws:sts::111111111111:assumed-role/Shop/any-session', ['customer']],
    ['arn:aws:sts::111111111111:assumed-role/Other/Shop', []],
    ['arn:aws:sts::222222222222:assumed-role/Shop/any-session', []],
    ['arn:aws:iam::111111111111:user/Shop', []],
  ])('%s has the roles %j', (userArn, roles) => {
    expect(callerOf({ iam: { userArn } }, source).roles).toEqual(roles);
  });

  it('is its role, whatever it names its session', () => {
    const { subject } = callerOf({ iam: { userArn: 'arn:aws:sts::111111111111:assumed-role/Shop/cust-1002' } }, source);
    expect(subject).toBe('arn:aws:iam::111111111111:role/Shop');
  });

  it('is refused with a token in place of a signature', () => {
    const jwt = { claims: { iss: 'x', sub: 'ana' } };
    expect(() => callerOf({ jwt }, source)).toThrow(expect.objectContaining({ status: 401 }));
  });
});

it.each([
  ['their own request', 'api', {}, true],
  ["a namesake's from another issuer", 'api', { issuer: 'other' }, false],
  ["another subject's", 'api', { subject: 'bo' }, false],
  ['their verified ticket', 'queue', { issuer: 'queue:Portal' }, true],
  ['a ticket that only claims their name', 'queue', { issuer: 'queue:Email', verified: false }, false],
])('tells whether a caller is the requester of %s', (_, channel, differs, expected) => {
  const ana = { issuer: 'id', subject: 'ana', verified: true };
  expect(isRequester(ana, { channel, caller: { ...ana, ...differs } })).toBe(expected);
});
