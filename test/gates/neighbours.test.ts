// What teams ordinarily have in the same CDK app. All are in one app, which is synthesized and verified once.
import { mkdtempSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import * as cdk from 'aws-cdk-lib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { loadCatalog } from '../../lib/catalog/folder.ts';
import { ActionSelector } from '../../lib/cdk.ts';
import { LocalStack } from '../../lib/local/stack.ts';
import { sourcesOf } from '../../lib/verifier/sources.ts';
import { checkSystem } from '../../lib/verifier/system.ts';
import { cli } from '../support/cli.ts';
import { generateCatalog } from '../support/generated-catalog.ts';

const { aws_iam: iam, aws_lambda: lambda, aws_events: events, aws_events_targets: targets, Stack } = cdk;
const { aws_secretsmanager: secrets, aws_s3: s3, aws_sqs: sqs, aws_sns: sns } = cdk;

const allow = (grantee, action, resource = '*') =>
  iam.Grant.addToPrincipal({ grantee, actions: [action], resourceArns: [resource] });
const code = { runtime: lambda.Runtime.NODEJS_24_X, handler: 'index.handler', code: lambda.Code.fromInline('//') };
const fn = (scope, id) => new lambda.Function(scope, id, code);
const hourly = (target) =>
  new events.Rule(target, 'Hourly', {
    schedule: events.Schedule.rate(cdk.Duration.hours(1)),
    targets: [new targets.LambdaFunction(target)],
  });

function withModel(scope, id) {
  const caller = fn(scope, id);
  allow(caller, 'bedrock:InvokeModel');
  return caller;
}

/** Each gets the selector's `stack`, a stack of its `own`, the `selector`, its `action` and its `tickets`. */
const NEIGHBOURS = {
  'a chat function with a model and a public URL': ({ stack }) =>
    withModel(stack, 'Chat').addFunctionUrl({ authType: lambda.FunctionUrlAuthType.NONE }),
  'a public API with a model behind it': ({ own }) =>
    new cdk.aws_apigateway.LambdaRestApi(own, 'Api', { handler: withModel(own, 'Handler') }),
  'a scheduled summary of outcomes by a model, which sends no request': ({ stack, selector }) => {
    const digest = withModel(stack, 'Digest');
    hourly(digest);
    selector.grantConsumeOutcomes(digest);
  },
  'a model that translates incoming tickets, and sees no result': ({ own, tickets }) =>
    tickets.grantSendMessages(withModel(own, 'Translator')),
  'a help desk that writes tickets and reads outcomes, with no model': ({ own, selector, tickets }) => {
    const desk = fn(own, 'Desk');
    desk.addEventSource(new cdk.aws_lambda_event_sources.SqsEventSource(selector.outcomesQueue));
    tickets.grantSendMessages(desk);
  },
  'hosted rotation of a secret that the action reads': ({ own, action }) => {
    const secret = new secrets.Secret(own, 'Password');
    secret.addRotationSchedule('Rotation', { hostedRotation: secrets.HostedRotation.mysqlSingleUser() });
    secret.grantRead(action);
  },
  "a database's rotation from the serverless repository": ({ own }) => {
    const vpc = new cdk.aws_ec2.Vpc(own, 'Vpc');
    const engine = cdk.aws_rds.DatabaseInstanceEngine.POSTGRES;
    new cdk.aws_rds.DatabaseInstance(own, 'Database', { vpc, engine }).addRotationSingleUser();
  },
  "another stack's bus, on which the action puts events": ({ own, action }) => {
    const bus = new events.EventBus(own, 'Bus');
    const eventPattern = { source: ['shop'] };
    new events.Rule(own, 'Rule', {
      eventBus: bus,
      eventPattern,
      targets: [new targets.LambdaFunction(fn(own, 'Mailer'))],
    });
    bus.grantPutEventsTo(action);
  },
  "another stack's topic, function and table, which the action uses": ({ own, action }) => {
    new sns.Topic(own, 'News').grantPublish(action);
    fn(own, 'Pricing').grantInvoke(action);
    const partitionKey = { name: 'id', type: cdk.aws_dynamodb.AttributeType.STRING };
    new cdk.aws_dynamodb.Table(own, 'Stock', { partitionKey }).grantReadData(action);
  },
  "a managed policy on the action's role": ({ stack, action }) => {
    const statements = [new iam.PolicyStatement({ actions: ['s3:GetObject'], resources: ['arn:aws:s3:::labels/*'] })];
    action.lambda.role.addManagedPolicy(new iam.ManagedPolicy(stack, 'Labels', { statements }));
  },
  'a grant on the user pool': ({ selector, action }) => selector.userPool.grant(action, 'cognito-idp:AdminGetUser'),
  "a grant on a service whose ARNs don't have its name": ({ stack, action }) =>
    allow(action, 'aps:QueryMetrics', new cdk.aws_aps.CfnWorkspace(stack, 'Metrics').attrArn) &&
    allow(
      action,
      'geo:GetMapTile',
      new cdk.aws_location.CfnMap(stack, 'Map', { mapName: 'm', configuration: { style: 's' } }).attrArn,
    ),
  'a variable and a binding outside ASCII': ({ action }) => {
    action.lambda.addEnvironment('GREETING', 'Grüße aus 東京 👋?');
    action.bind('city', 'Zürich');
  },
  'a topic that feeds the ticket queue': ({ stack, tickets }) =>
    new sns.Topic(stack, 'Inbound').addSubscription(new cdk.aws_sns_subscriptions.SqsSubscription(tickets)),
  'a public website': ({ own }) =>
    new s3.Bucket(own, 'Site', { publicReadAccess: true, blockPublicAccess: s3.BlockPublicAccess.BLOCK_ACLS_ONLY }),
  'a bucket that empties itself, with a custom resource': ({ own }) =>
    new s3.Bucket(own, 'Scratch', { autoDeleteObjects: true, removalPolicy: cdk.RemovalPolicy.DESTROY }),
  "a build's role that is an administrator": ({ own }) =>
    new iam.Role(own, 'Deployer', {
      assumedBy: new iam.ServicePrincipal('codebuild.amazonaws.com'),
      managedPolicies: [iam.ManagedPolicy.fromAwsManagedPolicyName('AdministratorAccess')],
    }),
  "an operator's role, which may also try models": ({ own, selector, tickets }) => {
    const operator = new iam.Role(own, 'Operator', { assumedBy: new iam.AccountRootPrincipal() });
    selector.grantOperate(operator);
    selector.grantVerify(operator);
    tickets.grantSendMessages(operator);
    allow(operator, 'bedrock:InvokeModel');
  },
  'a state machine that calls a model in a loop': ({ own }) => {
    const think = new cdk.aws_stepfunctions_tasks.LambdaInvoke(own, 'Think', {
      lambdaFunction: withModel(own, 'Model'),
    });
    const definitionBody = cdk.aws_stepfunctions.DefinitionBody.fromChainable(think.next(think));
    new cdk.aws_stepfunctions.StateMachine(own, 'Agent', { definitionBody });
  },
  'a nested stack': ({ stack }) => new sqs.Queue(new cdk.NestedStack(stack, 'Inner'), 'Jobs'),
};

const catalog = generateCatalog(['ship']);
const outdir = resolve(mkdtempSync('.action-selector/neighbours-'));
afterAll(() => {
  for (const dir of [catalog, outdir]) rmSync(dir, { recursive: true });
});

let stack: cdk.Stack;
beforeAll(() => {
  const app = new cdk.App({ outdir, stackTraces: false });
  stack = new Stack(app, 'Local');
  const selector = new ActionSelector(stack, 'Selector', { catalog, environmentName: 'prod' });
  const shared = {
    stack,
    selector,
    action: selector.action('ship'),
    tickets: selector.addTicketQueue('Tickets', { role: 'user' }),
  };
  for (const [index, add] of Object.values(NEIGHBOURS).entries())
    add({ ...shared, own: new Stack(app, `Team${index}`) });
  app.synth();
});

it('are proved with no exception', async () => {
  const { findings } = JSON.parse((await cli('prove', outdir, '--json')).stdout);
  expect(findings.filter(({ verdict }) => verdict !== 'pass')).toEqual([]);
});

describe("the verifier, which reads the selector's stack alone,", () => {
  let local: LocalStack;
  beforeAll(async () => {
    const assembly = { dir: outdir, templateFile: stack.templateFile, sampleCaller: loadCatalog(catalog).sampleCaller };
    local = await LocalStack.start({ assembly, model: () => Promise.reject(new Error('No request is made.')) });
    // The other stacks don't run here, so what is imported from them gets a name.
    const imported = (_key, value) =>
      value?.['Fn::ImportValue'] || value?.['Fn::GetStackOutput']
        ? 'arn:aws:other:us-east-1:000000000000:thing'
        : value;
    Object.assign(local.template.resources, JSON.parse(JSON.stringify(local.template.resources), imported));
  });
  afterAll(() => local?.close());

  const check = () => checkSystem(sourcesOf(local.services));

  it('passes them all', async () => {
    const results = await check();
    expect(Object.values(results).flatMap(({ problems }) => problems)).toEqual([]);
    expect(Object.keys(results.roles.passed)).toContain('links to other stacks, left to synthesis');
  });

  it("fails once the stack's managed policy is widened, or the variable is changed", async () => {
    const live = (start) => Object.entries(local.template.resources).find(([id]) => id.startsWith(start))[1].Properties;
    live('Labels').PolicyDocument.Statement[0].Resource = '*';
    live('SelectorActionsshipFunction').Environment.Variables.GREETING = 'Grxxe aus 東京 👋?';
    const { roles, code } = await check();
    expect([...roles.problems, ...code.problems]).toEqual([
      { status: 'fail', text: expect.stringMatching(/its policy Labels\w+ allows what the template did not/) },
      { status: 'fail', text: 'the variable GREETING of the action ship is not as it was deployed' },
    ]);
  });
});

it("are in the audit of the app, where they touch the selector's parts", async () => {
  const { access } = JSON.parse(
    (await cli('catalog', 'audit', '--catalog', catalog, '--app', outdir, '--json')).stdout,
  );
  expect([...new Set(access.grants.map(({ to }) => to.replace(/Team\d+\//, '')))].sort()).toEqual([
    'principal sns.amazonaws.com',
    ...[
      'role Deployer',
      'role DeskServiceRole',
      'role DigestServiceRole',
      'role Operator',
      'role TranslatorServiceRole',
    ],
    'ship',
  ]);
});
