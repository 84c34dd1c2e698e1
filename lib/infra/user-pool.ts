import { Stack } from 'aws-cdk-lib';
import { HttpJwtAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { AccountRecovery, type CfnUserPool, Mfa, UserPool, type UserPoolClient } from 'aws-cdk-lib/aws-cognito';
import type { Construct } from 'constructs';
import type { Core } from './core.ts';
import { protectionOf } from './options.ts';
import { acknowledge } from './validation.ts';

/** Cognito puts this scope in the access token of a password sign-in, and no scope in an ID token. */
export const SIGN_IN_SCOPE = 'aws.cognito.signin.user.admin';

/** The API's default issuer: a pool whose users an administrator creates, with a group for each role. */
export function createUserPool(
  scope: Construct,
  { manifest, options }: Core,
): { pool: UserPool; client: UserPoolClient; authorizer: HttpJwtAuthorizer } {
  const pool = new UserPool(scope, 'Users', {
    // A user's name is their subject, so nobody may choose their own.
    selfSignUpEnabled: false,
    accountRecovery: AccountRecovery.NONE,
    passwordPolicy: {
      minLength: 12,
      requireLowercase: true,
      requireUppercase: true,
      requireDigits: true,
      requireSymbols: true,
    },
    mfa: Mfa.OPTIONAL,
    mfaSecondFactor: { otp: true, sms: false },
    ...protectionOf(options),
  });
  // The authorizer below expects this form of the issuer's URL, and AWS names no default.
  (pool.node.defaultChild as CfnUserPool).issuerConfiguration = { type: 'ORIGINAL' };
  for (const role of manifest.roles) pool.addGroup(`Role-${role}`, { groupName: role });
  const client = pool.addClient('Client', {
    authFlows: { userPassword: true, userSrp: true },
    disableOAuth: true,
    preventUserExistenceErrors: true,
  });
  acknowledge(
    pool,
    'AwsSolutions-COG2',
    'MFA is offered but not required, so that a script can sign in to a new stack.',
  );
  acknowledge(
    pool,
    'AwsSolutions-COG8',
    'Threat protection is billed by the user. Teams that need it bring their own issuer.',
  );

  const issuer = `https://cognito-idp.${Stack.of(scope).region}.amazonaws.com/${pool.userPoolId}`;
  return { pool, client, authorizer: new HttpJwtAuthorizer('Jwt', issuer, { jwtAudience: [client.userPoolClientId] }) };
}
