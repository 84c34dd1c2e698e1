import { describe, it } from 'vitest';
import { allow, arn, either, lambda, ref, resource, sub } from '../resources.ts';
import { casesOf } from '../template.ts';

const grant =
  (...statements) =>
  (t) =>
    t.grant('Lookup', ...statements);
const handsOff = (how) =>
  `unknown: The action lookup_order can hand work to something outside the templates: statement 1 of Extra allows ${how}.`;
const unread = (what) => `unknown: The action lookup_order may be able to do anything: ${what} can't be read.`;
const publishTo = (Protocol, Endpoint) => (t) => {
  t.add({ News: resource('SNS::Topic', { Subscription: [{ Protocol, Endpoint }] }) });
  t.grant('Lookup', allow('sns:Publish', ref('News')));
};

describe("a gap in an action's access keeps it from passing a rule", () => {
  it.each([
    [
      'a grant that can widen itself',
      grant(allow('iam:PutRolePolicy')),
      'unknown: The action lookup_order can widen its own access: statement 1 of Extra allows iam:PutRolePolicy on *.',
    ],
    ...[
      ['lambda:InvokeFunction', 'arn:aws:lambda:r:1:function:other'],
      ['states:StartExecution', 'arn:aws:states:r:1:execution:other'],
      ['sts:AssumeRole', 'arn:aws:iam::1:role/other'],
      ['sns:Publish', 'arn:aws:sns:r:1:other'],
      ['events:PutEvents', 'arn:aws:events:r:1:event-bus/default'],
      ['ecs:RunTask', '*'],
    ].map(([action, target]) => [
      `${action} on ${target}`,
      grant(allow(action, target)),
      handsOff(`${action} on ${target}`),
    ]),
    ...['arn:aws:lambda:r:1:function:other', 'arn:aws:states:r:1:stateMachine:other'].map((target) => [
      `a topic that feeds ${target}`,
      publishTo('lambda', target),
      handsOff(`sns:Publish on News, then News feeds ${target}`),
    ]),
    [
      'a topic that feeds something chosen at deploy',
      publishTo('lambda', ref('Where')),
      handsOff('sns:Publish on News, then News feeds <stack1.Where>'),
    ],
    ['a statement under Fn::If', grant(either(allow('kms:Sign'))), unread('statement 1 of Extra')],
    [
      'a role outside the templates',
      (t) => Object.assign(t.properties('Lookup'), { Role: 'arn:aws:iam::1:role/theirs' }),
      unread('the role of Lookup'),
    ],
    [
      'each policy outside the templates',
      (t) =>
        Object.assign(t.properties('LookupRole'), {
          ManagedPolicyArns: ['arn:aws:iam::1:policy/a', 'arn:aws:iam::1:policy/b'],
        }),
      unread('the managed policy a'),
      unread('the managed policy b'),
    ],
    [
      'a gap in a function that it can invoke, once for each statement of its own',
      (t) => {
        t.add(lambda('Helper', either(allow('*')), either(allow('s3:*'))));
        t.grant('Lookup', allow('lambda:InvokeFunction', arn('Helper')));
      },
      unread(
        'statement 1 of Extra allows lambda:InvokeFunction on Helper, then statement 1 of policy Own of HelperRole',
      ),
    ],
  ])('%s', casesOf('action-signs-nothing'));
});

describe('what is no gap', () => {
  it.each([
    [
      'a function in the templates, in any version',
      (t) => {
        t.add(lambda('Helper'));
        t.grant('Lookup', allow('lambda:InvokeFunction', [arn('Helper'), sub('<Helper.Arn>:*')]));
      },
    ],
    ['a topic that feeds a queue outside the templates', publishTo('sqs', sub('arn:aws:sqs:r:1:<Name>'))],
    ['a topic that sends mail to an address chosen at deploy', publishTo('email', ref('Address'))],
    [
      'a queue chosen at deploy, whose reader is in the templates',
      (t) => {
        const reading = { EventSourceArn: ref('Where'), FunctionName: ref('Helper') };
        t.add({ ...lambda('Helper'), Reader: resource('Lambda::EventSourceMapping', reading) });
        t.grant('Lookup', allow('sqs:SendMessage', ref('Where')));
      },
    ],
  ])('%s', casesOf('action-signs-nothing'));
});

describe('bounded-access', () => {
  const subscriber = resource('Serverless::Function', { Queue: { 'Fn::ImportValue': 'outcomes' } });
  const rewriting = (It) => (t) => {
    t.more.Outputs = { Queue: { Value: arn('Outcomes'), Export: { Name: 'outcomes' } } };
    t.others.push({ name: 'Other', template: { Transform: 'AWS::Serverless-2016-10-31', Resources: { It } } });
  };
  it.each([
    [
      'fails a step that can change code',
      (t) => t.grant('Record', allow('lambda:UpdateFunctionCode', arn('Decode'))),
      'fail: Record can widen its own access: statement 1 of Extra allows lambda:UpdateFunctionCode on Decode.',
    ],
    [
      "can't judge a template that a transform rewrites",
      (t) => Object.assign(t.more, { Transform: 'AWS::Serverless-2016-10-31' }),
      'unknown: A transform rewrites the stack Shop at deploy.',
    ],
    ['passes a transform in a stack that has nothing to do with the selector', rewriting(resource('SQS::Queue'))],
    [
      "can't judge one in a stack that refers to the selector's",
      rewriting(subscriber),
      'unknown: A transform rewrites the stack Other at deploy.',
    ],
    [
      'takes an exception for that stack',
      rewriting({
        ...subscriber,
        Metadata: { 'action-selector:exceptions': { 'bounded-access': 'It adds a mailer.' } },
      }),
      'excepted: A transform rewrites the stack Other at deploy.',
    ],
  ])('%s', casesOf('bounded-access'));
});
