import { describe, expect, it } from 'vitest';
import { Inventory, refersTo } from '../../lib/proof/inventory.ts';
import { arn, either, inventoryOf, ref, resource, shown, stackOf, sub } from './resources.ts';

const QUEUE = 'arn:<@Partition>:sqs:r:1:jobs';
const Jobs = resource('SQS::Queue', { QueueName: 'jobs' });
const probe = (Value) => ({ Probe: { Type: 'Probe', Properties: { Value } } });
const probed = (...stacks) => shown(new Inventory(stacks).resources.find(({ id }) => id === 'Probe').properties).Value;
const resolved = (value, more?) => probed(stackOf({ Jobs, ...probe(value) }, more));
const open = (name) => expect.stringMatching(new RegExp(`^<Fn${name}\\.[0-9a-f]{8}>$`));
const outside = (name) => expect.stringMatching(new RegExp(`^<!Fn${name}\\.[0-9a-f]{8}>$`));
const part = (index, text) => ({ 'Fn::Select': [index, { 'Fn::Split': [':', text] }] });
const imported = (name) => ({ 'Fn::ImportValue': name });
const output = (StackName) => ({ 'Fn::GetStackOutput': { StackName, OutputName: 'Out' } });

describe('within a stack', () => {
  it.each([
    [
      'plain values',
      [1, null, {}, { Ref: 'a', b: 2 }, { Refs: 1 }, { MyRef: 1 }],
      [1, null, {}, { Ref: 'a', b: 2 }, { Refs: 1 }, { MyRef: 1 }],
    ],
    ['a parameter', ref('Size'), '<stack1.Size>'],
    ['a dynamic reference', 'a{{resolve:ssm:x}}b{{resolve:y}}', 'a<ssmx>b<y>'],
    ['no value', ['a', ref('AWS::NoValue')], ['a']],
    [
      'pseudo parameters',
      sub('<AWS::StackName> <AWS::Region> <AWS::AccountId> <AWS::URLSuffix>'),
      'App r 1 <@URLSuffix>',
    ],
    ['an attribute, written either way', [arn('Jobs'), { 'Fn::GetAtt': 'Jobs.Arn' }], [QUEUE, QUEUE]],
    ['Fn::Sub with variables', { 'Fn::Sub': [sub('<a>/<Jobs.QueueName>')['Fn::Sub'], { a: 'b' }] }, 'b/jobs'],
    ['Fn::Join', { 'Fn::Join': ['/', [arn('Jobs'), '*']] }, `${QUEUE}/*`],
    ['Fn::Join of an unknown list', { 'Fn::Join': ['', ref('List')] }, open('Join')],
    ['a part of an ARN', part(5, arn('Jobs')), 'jobs'],
    ['a part of a parameter', part(0, ref('Size')), open('Select')],
    ['a part of an import from elsewhere', part(0, imported('theirs')), outside('Select')],
    ['Fn::If', either('a', 'b'), open('If')],
    ['an import from elsewhere', imported('theirs'), '<!theirs>'],
    ['an import that a parameter names', imported(ref('Export')), open('ImportValue')],
    ['an output of a stack elsewhere', output('Theirs'), outside('GetStackOutput')],
  ])('resolves %s', (_what, value, expected) => {
    expect(resolved(value)).toEqual(expected);
  });

  it('gives the same hole only to the same expression', () => {
    expect(new Set(resolved([either('a'), either('a'), either('b')])).size).toBe(2);
  });

  it('leaves the place open for a stack that names none', () => {
    expect(resolved(arn('Jobs'), { account: undefined, region: undefined })).toBe(
      'arn:<@Partition>:sqs:<@Region>:<@AccountId>:jobs',
    );
  });
});

describe('across stacks', () => {
  const source = (Name, more = {}) => {
    const Outputs = { Plain: { Value: 'other' }, Out: { Value: arn('Jobs'), Export: { Name } } };
    return stackOf({ Jobs }, { name: 'Data', ...more }, { Outputs });
  };
  it.each([
    ['follows an export', imported('jobs'), source('jobs'), {}, QUEUE],
    [
      'follows an export whose name is computed',
      imported('Data-jobs'),
      source(sub('<AWS::StackName>-jobs')),
      {},
      QUEUE,
    ],
    [
      'follows an export from a stack that may be anywhere',
      imported('jobs'),
      source('jobs', { region: undefined }),
      {},
      QUEUE.replace(':r:', ':<@Region>:'),
    ],
    [
      'follows an export to a stack that may be anywhere',
      imported('jobs'),
      source('jobs'),
      { region: undefined },
      QUEUE,
    ],
    ["ignores another Region's export", imported('jobs'), source('jobs'), { region: 'far' }, '<!jobs>'],
    ["ignores another account's export", imported('jobs'), source('jobs'), { account: '2' }, '<!jobs>'],
    ["follows a stack's output", output('Data'), source('jobs'), {}, QUEUE],
  ])('%s', (_title, value, other, more, expected) => {
    expect(probed(stackOf(probe(value), more), other)).toBe(expected);
  });

  const Child = resource('CloudFormation::Stack', { Parameters: { Given: arn('Jobs') } });
  it("passes a parent's values to a nested stack", () => {
    const nested = { Child: stackOf(probe([ref('Given'), ref('Other')])) };
    expect(probed(stackOf({ Jobs, Child }, { nested }))).toEqual([QUEUE, '<stack2.Other>']);
  });

  it("passes a nested stack's outputs to its parent", () => {
    const values = probe(sub('<Child.Outputs.Out> <Child>'));
    expect(probed(stackOf({ Child, ...values }, { nested: { Child: source('jobs') } }))).toBe(
      `${QUEUE} <stack1.Child.Ref>`,
    );
  });
});

describe('the inventory', () => {
  const Child = resource('CloudFormation::Stack');
  it.each([
    ['a macro', stackOf(probe({ 'Fn::Transform': {} })), ['A transform rewrites the stack App at deploy.']],
    [
      'a loop',
      {
        name: 'App',
        template: { Transform: 'AWS::LanguageExtensions', Resources: { 'Fn::ForEach::A': ['N', [], {}] } },
      },
      ['A transform rewrites the stack App at deploy.'],
    ],
    ['a nested stack with no template', stackOf({ Child }), ['The nested stack Child has no template here.']],
    ['no nested stack that it has', stackOf({ Child }, { nested: { Child: stackOf(undefined) } }), []],
  ])('lists as unread %s', (_what, stack, unread) => {
    expect(new Inventory([stack]).unread.map(({ message }) => message)).toEqual(unread);
  });

  it.each([
    ['IsProd', true],
    [undefined, false],
  ])("passes a nested stack's condition %s on to all that is under it", (Condition, conditional) => {
    const middle = stackOf({ Child }, { nested: { Child: stackOf({ Jobs }) } });
    const { resources } = new Inventory([stackOf({ Child: { ...Child, Condition } }, { nested: { Child: middle } })]);
    expect(resources.map((it) => it.conditional)).toEqual(Array(3).fill(conditional));
  });

  it('finds a queue by its URL, inside the templates or not', () => {
    const { inventory } = inventoryOf({ Jobs });
    const arns = ['jobs', 'theirs'].map((name) =>
      inventory.arnOf('AWS::SQS::Queue', `https://sqs.r.amazonaws.com/1/${name}`),
    );
    expect(arns.map(inventory.nameOf, inventory)).toEqual(['Jobs', 'arn:*:sqs:*:1:theirs']);
  });

  it.each([
    ['mail', true],
    ['mail:live', true],
    ['mailer', false],
    ['arn:aws:lambda:r:1:function:mail', true],
    ['arn:aws:lambda:r:1:function:mail:7', true],
    ['arn:aws:lambda:r:1:function:mailer', false],
    ['arn:aws:lambda:r:2:function:mail', false],
  ])('takes %s for the function mail: %s', (reference, expected) => {
    const { get } = inventoryOf({ Mail: resource('Lambda::Function', { FunctionName: 'mail' }) });
    expect(refersTo(reference, get('Mail'))).toBe(expected);
  });
});
