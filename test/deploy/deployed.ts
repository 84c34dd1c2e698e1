import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import {
  CloudWatchLogsClient,
  paginateDescribeLogGroups,
  paginateFilterLogEvents,
} from '@aws-sdk/client-cloudwatch-logs';
import { CognitoIdentityProvider } from '@aws-sdk/client-cognito-identity-provider';
import { InvokeCommand, LambdaClient, paginateListFunctions } from '@aws-sdk/client-lambda';
import { paginateListExecutions, SFNClient } from '@aws-sdk/client-sfn';
import { connect } from '../../lib/store/services.ts';
import { type SlowModel, worldOf } from '../scenarios/world.ts';

const PASSWORD = 'A-passw0rd-for-tests';

async function all(pages, key) {
  const items = [];
  for await (const page of pages) items.push(...page[key]);
  return items;
}

/** Makes a user, as docs/deploy.md does, and signs them in. */
async function signIn(cognito, UserPoolId, ClientId, Username, roles) {
  const user = { UserPoolId, Username };
  const unlessThere = (name) => (error) => (error.name === name ? undefined : Promise.reject(error));
  await cognito.adminCreateUser({ ...user, MessageAction: 'SUPPRESS' }).catch(unlessThere('UsernameExistsException'));
  await cognito.adminSetUserPassword({ ...user, Password: PASSWORD, Permanent: true });
  for (const { GroupName } of (await cognito.adminListGroupsForUser(user)).Groups) {
    await cognito.adminRemoveUserFromGroup({ ...user, GroupName });
  }
  for (const GroupName of roles) {
    // The stack makes a group for each of the catalog's roles, but none for a claim or a stranger's role.
    if (/^not-|=/.test(GroupName)) await cognito.createGroup({ UserPoolId, GroupName });
    await cognito.adminAddUserToGroup({ ...user, GroupName });
  }
  const AuthParameters = { USERNAME: Username, PASSWORD };
  const signedIn = await cognito.initiateAuth({ ClientId, AuthFlow: 'USER_PASSWORD_AUTH', AuthParameters });
  return signedIn.AuthenticationResult;
}

/** The scenarios' world, for a stack that is deployed on MiniStack. */
export async function findDeployed({ url, clientConfig }, model: SlowModel, StackName) {
  const { Stacks } = await new CloudFormationClient({ ...clientConfig }).send(new DescribeStacksCommand({ StackName }));
  const output = (name) => Stacks[0].Outputs.find(({ OutputKey }) => OutputKey === `Selector${name}`)?.OutputValue;
  const services = connect(JSON.parse(output('Deployment')), clientConfig);
  const [cognito, lambda, logs, sfn] = [CognitoIdentityProvider, LambdaClient, CloudWatchLogsClient, SFNClient].map(
    (Client) => new Client({ ...clientConfig }),
  );
  const client = { UserPoolId: output('UserPoolId'), ClientId: output('UserPoolClientId') };
  const tokens = (subject, roles) => signIn(cognito, client.UserPoolId, client.ClientId, subject, roles);
  const acceptFor = (seconds) =>
    cognito.updateUserPoolClient({
      ...client,
      AccessTokenValidity: seconds,
      TokenValidityUnits: { AccessToken: 'seconds' },
    });

  const world = worldOf({
    // The output's host name is not one that resolves.
    routeUrl(name) {
      const [, api, path] = /\/\/(\w+)[^/]+(.*)/.exec(output(name));
      return `${url}/_aws/execute-api/${api}/$default${path}`;
    },
    model,
    services,
    output,
    token: async (subject, roles) => (await tokens(subject, roles)).AccessToken,
    async expiredToken() {
      // Unlike Cognito, MiniStack takes any lifetime.
      await acceptFor(-1);
      return world.token('cust-1001', ['customer']).finally(() => acceptFor(3600));
    },
    async countExecutions() {
      const list = paginateListExecutions({ client: sfn }, { stateMachineArn: services.deployment.stateMachine });
      return (await all(list, 'executions')).length;
    },
    async logs() {
      const groups = await all(paginateDescribeLogGroups({ client: logs }, {}), 'logGroups');
      const read = ({ logGroupName }) => all(paginateFilterLogEvents({ client: logs }, { logGroupName }), 'events');
      return (await Promise.all(groups.map(read))).flatMap((events) => events.map(({ message }) => message)).join('\n');
    },
    async invoke(name, event) {
      const functions = await all(paginateListFunctions({ client: lambda }, {}), 'Functions');
      const start = `${StackName}-Selector${name}`.slice(0, 50);
      const { FunctionName } = functions.find((fn) => fn.FunctionName.startsWith(start));
      const { Payload } = await lambda.send(new InvokeCommand({ FunctionName, Payload: JSON.stringify(event) }));
      return JSON.parse(Payload.transformToString());
    },
  });
  return { ...world, tokens };
}
