import { expect, it } from 'vitest';
import { Inventory } from '../../lib/proof/inventory.ts';
import { resource, shown, stackOf } from './resources.ts';

function attribute(type, properties, name, more?) {
  const It = type.startsWith('Custom') ? { Type: type } : resource(type, properties);
  const [it] = new Inventory([stackOf({ It }, more)]).resources;
  return shown(it.attribute(name)).replace('<@Partition>', 'aws').replaceAll('stack1.', '');
}

it.each(
  [
    ['S3::Bucket', 'BucketName', 'arn:aws:s3:::n', 'n'],
    ['Events::EventBus', 'Name', 'arn:aws:events:r:1:event-bus/n', 'n'],
    ['Lambda::Function', 'FunctionName', 'arn:aws:lambda:r:1:function:n', 'n'],
    ['DynamoDB::Table', 'TableName', 'arn:aws:dynamodb:r:1:table/n', 'n'],
    ['DynamoDB::GlobalTable', 'TableName', 'arn:aws:dynamodb:r:1:table/n', 'n'],
    ['IAM::Role', 'RoleName', 'arn:aws:iam::1:role/n', 'n'],
    ['SQS::Queue', 'QueueName', 'arn:aws:sqs:r:1:n', 'https://sqs.r.amazonaws.com/1/n'],
    ['StepFunctions::StateMachine', 'StateMachineName', 'arn:aws:states:r:1:stateMachine:n'],
    ['IAM::ManagedPolicy', 'ManagedPolicyName', 'arn:aws:iam::1:policy/n'],
    ['SNS::Topic', 'TopicName', 'arn:aws:sns:r:1:n'],
    ['KMS::Key', 'Description', 'arn:aws:kms:r:1:key/<#It>', '<#It>'],
    ['ApiGatewayV2::Api', 'Name', 'arn:aws:execute-api:r:1:<#It>', '<#It>'],
    ['Lambda::Alias', 'FunctionName', 'arn:aws:lambda:r:1:function:n:<#It>'],
    ['Lambda::Version', 'FunctionName', 'arn:aws:lambda:r:1:function:n:<#It>'],
    ['Cognito::UserPool', 'UserPoolName', 'arn:aws:cognito-idp:r:1:userpool/<#It>', '<#It>'],
    ['CloudWatch::Alarm', 'AlarmName', 'arn:aws:cloudwatch:r:1:alarm:n', 'n'],
    ['KinesisFirehose::DeliveryStream', 'Name', 'arn:aws:firehose:<!It.Arn>', '<!It.Ref>'],
    ['Kinesis::Stream', 'Name', 'arn:aws:kinesis:<!It.Arn>', '<!It.Ref>'],
    ['StepFunctions::Activity', 'Name', 'arn:aws:states:<!It.Arn>', '<!It.Ref>'],
    ['SSM::Parameter', 'Name', '<It.Arn>', '<It.Ref>'],
    ['Custom::Lookup', 'Name', '<It.Arn>', '<It.Ref>'],
  ].map(([type, property, arn, ref = arn]) => [type, property, arn, ref]),
)('gives a %s with %s n the ARN %s', (type, property, arn, ref) => {
  expect(['Arn', 'Ref'].map((name) => attribute(type, { [property]: 'n' }, name))).toEqual([arn, ref]);
});

it.each([
  ['SQS::Queue', {}, 'QueueName', 'App-<#It>'],
  ['SQS::Queue', {}, 'QueueUrl', 'https://sqs.r.amazonaws.com/1/App-<#It>'],
  ['S3::Bucket', {}, 'Ref', 'app-<#It>'],
  ['S3::Bucket', {}, 'DomainName', '<!It.DomainName>'],
  ['SNS::Topic', {}, 'TopicArn', 'arn:aws:sns:r:1:App-<#It>'],
  ['StepFunctions::StateMachine', {}, 'Name', '<#It>'],
  ['KMS::Key', {}, 'KeyId', '<#It>'],
  ['IAM::Role', { Path: '/team/', RoleName: 'n' }, 'Arn', 'arn:aws:iam::1:role/team/n'],
  ['DynamoDB::Table', { TableName: 'n' }, 'StreamArn', 'arn:aws:dynamodb:r:1:table/n/stream/<#It>'],
  ['Lambda::Alias', { FunctionName: 'arn:aws:lambda:x:2:function:n' }, 'Ref', 'arn:aws:lambda:x:2:function:n:<#It>'],
])('gives a %s with %j the %s %s', (type, properties, name, expected) => {
  expect(attribute(type, properties, name)).toBe(expected);
});

it("counts on only as much of a long stack's name as CloudFormation keeps", () => {
  expect(attribute('IAM::Role', {}, 'Ref', { name: 'AVeryLongStackName' })).toBe('AVeryLongSta<#It>');
});

it.each([
  ['SQS::Queue', 'https://queue.example/1/real', 'Ref', 'https://queue.example/1/real'],
  ['SQS::Queue', 'https://queue.example/1/real', 'Arn', 'arn:aws:sqs:r:1:real'],
  ['SNS::Topic', 'arn:aws:sns:r:1:real', 'TopicName', 'real'],
  ['Events::Rule', 'bus|real', 'Arn', 'arn:aws:events:r:1:rule/bus/real'],
  ['Custom::ActionSelectorRelease', 'digest', 'ReleaseId', 'digest'],
])('gives a %s that was deployed as %s the %s %s', (type, It, name, expected) => {
  expect(attribute(type, {}, name, { physicalIds: { It } })).toBe(expected);
});
