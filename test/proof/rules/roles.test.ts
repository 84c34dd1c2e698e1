import { describe, it } from 'vitest';
import { allow, arn, deny, document, keys, lambda, ref, resource, sub } from '../resources.ts';
import { casesOf } from '../template.ts';

const MODEL = 'bedrock:InvokeModel';
const grant =
  (...statements) =>
  (t) =>
    t.grant('Lookup', ...statements);
const can = (deed, how) => `fail: The action lookup_order can ${deed}: statement 1 of Extra allows ${how}.`;
const toLookup = (Action) =>
  document({ Effect: 'Allow', Action, Resource: '*', Principal: { AWS: arn('LookupRole') } });

describe('own-roles', () => {
  it.each([
    [
      "fails an action with decode's role",
      (t) => Object.assign(t.properties('Lookup'), { Role: arn('DecodeRole') }),
      'fail: Decode shares the role DecodeRole with Lookup.',
      'fail: The action lookup_order shares the role DecodeRole with Decode.',
    ],
    [
      "fails a state machine with a selector's role",
      (t) => t.add({ Other: resource('StepFunctions::StateMachine', { RoleArn: arn('StateMachineRole') }) }),
      'fail: StateMachine shares the role StateMachineRole with Other.',
    ],
    [
      "doesn't take two roles outside the templates for one",
      (t) => {
        for (const id of ['Api', 'Intake']) t.properties(id).Role = `arn:aws:iam::1:role/${id}`;
      },
    ],
  ])('%s', casesOf('own-roles'));
});

describe('only-decode-calls-model', () => {
  it.each([
    ...['Validate', 'Record', 'StateMachine'].map((id) => [
      `fails ${id} with a model`,
      (t) => t.grant(id, allow(MODEL)),
      `fail: ${id} can call a model: statement 1 of Extra allows ${MODEL} on *.`,
    ]),
    [
      'fails an intake that can invoke decode',
      (t) => t.grant('Api', allow('lambda:InvokeFunction', arn('Decode'))),
      /^fail: Api can call a model: statement 1 of Extra allows lambda:InvokeFunction on Decode, then statement/,
    ],
    ['leaves an action to its own rule', grant(allow(MODEL))],
  ])('%s', casesOf('only-decode-calls-model'));
});

describe('action-calls-no-model', () => {
  const calls = (how) => can('call a model', how);
  it.each([
    ['fails a plain grant', grant(allow(MODEL)), calls(`${MODEL} on *`)],
    ['fails a wildcard in another case', grant(allow('BEDROCK:*')), calls(`${MODEL} on *`)],
    [
      'fails a NotAction',
      grant({ Effect: 'Allow', NotAction: 's3:*', Resource: 'arn:aws:bedrock:r::m' }),
      calls(`${MODEL} on arn:aws:bedrock:r::m`),
      /^unknown.*widen its own access/,
      /^unknown.*hand work/,
    ],
    ['fails a NotResource', grant({ Effect: 'Allow', Action: MODEL, NotResource: 'one' }), calls(`${MODEL} on *`)],
    [
      'fails a managed policy, and says that there is more to it',
      (t) => {
        t.properties('LookupRole').ManagedPolicyArns = ['arn:aws:iam::aws:policy/AmazonBedrockFullAccess'];
      },
      /^fail.*call a model: the managed policy AmazonBedrockFullAccess allows bedrock:InvokeModel on \*/,
      /^unknown.*AmazonBedrockFullAccess can't be read/,
    ],
    [
      "can't judge a grant under a condition",
      grant(allow(MODEL, '*', { Condition: { Bool: { 'aws:SecureTransport': true } } })),
      `unknown: The action lookup_order may be able to call a model: statement 1 of Extra allows ${MODEL} on *.`,
    ],
    ['passes a grant that a Deny takes away', grant(allow(MODEL), deny('bedrock:*'))],
    [
      "fails a grant in a named Region with a Deny in the stack's own",
      grant(allow(MODEL, 'arn:aws:bedrock:us-east-1::m'), deny(MODEL, sub('arn:aws:bedrock:<AWS::Region>::*'))),
      calls(`${MODEL} on arn:aws:bedrock:us-east-1::m`),
    ],
    [
      'fails a function that the action can invoke by an alias',
      (t) => {
        t.add({ ...lambda('Helper', allow(MODEL)), Live: resource('Lambda::Alias', { FunctionName: ref('Helper') }) });
        t.grant('Lookup', allow('lambda:InvokeFunction', ref('Live')));
      },
      calls(`lambda:InvokeFunction on Helper, then statement 1 of policy Own of HelperRole allows ${MODEL} on *`),
    ],
    [
      'fails a role that trusts the action only through a condition',
      (t) => {
        t.add(lambda('Helper', allow(MODEL)));
        const Condition = { ArnEquals: { 'aws:PrincipalArn': arn('LookupRole') } };
        t.properties('HelperRole').AssumeRolePolicyDocument = document({
          Action: 'sts:AssumeRole',
          Principal: '*',
          Condition,
        });
      },
      /^fail.*statement 1 of the policy of HelperRole allows sts:AssumeRole on HelperRole, then/,
    ],
  ])('%s', casesOf('action-calls-no-model'));
});

describe('action-starts-no-request', () => {
  const starts = (how) => can('start a request', how);
  const through = (...steps) =>
    new RegExp(`^fail: The action lookup_order can start a request: ${steps.join('.*, then .*')}.*StartExecution on`);
  const START = 'states:StartExecution';
  it.each([
    ['fails a grant to start', grant(allow(START, ref('StateMachine'))), starts(`${START} on StateMachine`)],
    ['fails a grant to start a version', grant(allow(START, sub('<StateMachine>:1'))), /^fail.*Extra allows .*:1\.$/],
    [
      'fails a grant to redrive',
      grant(allow('states:RedriveExecution', 'arn:aws:states:*:*:execution:*')),
      /^fail.*Extra allows states:RedriveExecution on arn:aws:states:\*:\*:execution:\*\.$/,
    ],
    ["passes a grant to redrive others' runs", grant(allow('states:RedriveExecution', 'arn:aws:states:r:1:mapRun:x'))],
    [
      'fails a write to the intake queue',
      grant(allow('sqs:SendMessage', arn('Tickets'))),
      through('statement 1 of Extra allows sqs:SendMessage on Tickets', 'feeds Intake', ''),
    ],
    [
      "fails the intake queue's own policy",
      (t) =>
        t.add({ Open: resource('SQS::QueuePolicy', { Queues: [ref('Tickets')], PolicyDocument: toLookup('sqs:*') }) }),
      through('statement 1 of Open allows sqs:SendMessage on Tickets', ''),
    ],
    [
      'fails a topic that feeds the intake queue',
      (t) => {
        t.add({ News: resource('SNS::Topic', { Subscription: [{ Protocol: 'sqs', Endpoint: arn('Tickets') }] }) });
        t.grant('Lookup', allow('sns:Publish', ref('News')));
      },
      through('statement 1 of Extra allows sns:Publish on News', 'News feeds Tickets', 'feeds Intake', ''),
    ],
    [
      'fails an event that a rule sends to the state machine',
      (t) => {
        const rule = { EventBusName: ref('Bus'), EventPattern: {}, Targets: [{ Arn: arn('Tickets') }] };
        t.add({ Bus: resource('Events::EventBus', { Name: 'shop' }), Rule: resource('Events::Rule', rule) });
        t.grant('Lookup', allow('events:PutEvents', arn('Bus')));
      },
      through('statement 1 of Extra allows events:PutEvents on Bus', 'Rule feeds Tickets', ''),
    ],
    [
      "passes an event on a bus whose rule takes only AWS's own",
      (t) => {
        const rule = {
          EventBusName: ref('Bus'),
          EventPattern: { source: ['aws.states'] },
          Targets: [{ Arn: arn('Tickets') }],
        };
        t.add({ Bus: resource('Events::EventBus', { Name: 'shop' }), Rule: resource('Events::Rule', rule) });
        t.grant('Lookup', allow('events:PutEvents', arn('Bus')));
      },
    ],
    [
      "fails a call to the API's function",
      grant(allow('lambda:InvokeFunction', arn('Api'))),
      through('statement 1 of Extra allows lambda:InvokeFunction on Api', ''),
    ],
    [
      "can't judge a wildcard that may match a made-up name",
      grant(allow('sqs:SendMessage', 'arn:aws:sqs:*:*:*Tick*')),
      /^unknown: The action lookup_order may be able to start a request: statement 1 of Extra .* on Tickets/,
    ],
    ["passes a wildcard for another stack's queues", grant(allow('sqs:SendMessage', 'arn:aws:sqs:*:*:Billing-*'))],
  ])('%s', casesOf('action-starts-no-request'));
});

describe('action-changes-no-catalog', () => {
  const changes = (action) => can('change the catalog', `${action} on Catalog`);
  const Condition = { StringLike: { 'dynamodb:LeadingKeys': 'revocation' } };
  it.each([
    [
      'fails a write',
      grant(allow('dynamodb:DeleteItem', arn('Catalog'), { Condition })),
      changes('dynamodb:DeleteItem'),
    ],
    ['fails a change to the table', grant(allow('dynamodb:DeleteTable')), changes('dynamodb:DeleteTable')],
    [
      "fails the table's own policy",
      (t) =>
        Object.assign(t.properties('Catalog'), { ResourcePolicy: { PolicyDocument: toLookup('dynamodb:PutItem') } }),
      /^fail: The action lookup_order .* statement 1 of the policy of Catalog allows dynamodb:PutItem on Catalog/,
    ],
    ["passes a write to the action's own table", grant(allow('dynamodb:*', arn('Orders')))],
  ])('%s', casesOf('action-changes-no-catalog'));
});

describe('action-signs-nothing', () => {
  it.each([
    ['fails a grant to sign with any key', grant(allow('kms:Si*')), can('sign a release', 'kms:Sign on SigningKey')],
    [
      "fails the key's own policy",
      (t) => Object.assign(t.properties('SigningKey'), { KeyPolicy: toLookup('kms:CreateGrant') }),
      /^fail: The action lookup_order .* statement 1 of the policy of SigningKey allows kms:CreateGrant/,
    ],
    [
      'passes a grant for another key',
      (t) => {
        t.add({ Key: resource('KMS::Key') });
        t.grant('Lookup', allow('kms:Sign', arn('Key')));
      },
    ],
  ])('%s', casesOf('action-signs-nothing'));
});

describe('action-forges-nothing', () => {
  const forges = (how) => can("forge another step's record", how);
  it.each([
    ...['approval#*', 'result#change_address#*', 'claim#*'].map((key) => [
      `fails a write to ${key}`,
      grant(allow('dynamodb:PutItem', arn('Ledger'), keys(key))),
      forges('dynamodb:PutItem on Ledger'),
    ]),
    [
      'fails a write whose condition on keys holds for any batch',
      grant(
        allow('dynamodb:BatchWriteItem', arn('Ledger'), {
          Condition: { 'ForAnyValue:StringLike': { 'dynamodb:LeadingKeys': 'claim#lookup_order#*' } },
        }),
      ),
      forges('dynamodb:BatchWriteItem on Ledger'),
    ],
    ['fails a change to the table', grant(allow('dynamodb:UpdateTable')), forges('dynamodb:UpdateTable on Ledger')],
    ['fails an answer to a wait', grant(allow('states:SendTask*')), forges('states:SendTaskSuccess on StateMachine')],
    ['fails an outcome', grant(allow('sqs:SendMessage', arn('Outcomes'))), forges('sqs:SendMessage on Outcomes')],
  ])('%s', casesOf('action-forges-nothing'));
});
