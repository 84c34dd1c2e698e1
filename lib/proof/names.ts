import { own } from '../core/manifest.ts';
import { identityHole, nameHole, openHole } from './patterns.ts';

export const TYPES = {
  alarm: 'AWS::CloudWatch::Alarm',
  api: 'AWS::ApiGatewayV2::Api',
  authorizer: 'AWS::ApiGatewayV2::Authorizer',
  bucket: 'AWS::S3::Bucket',
  bus: 'AWS::Events::EventBus',
  eventSource: 'AWS::Lambda::EventSourceMapping',
  function: 'AWS::Lambda::Function',
  globalTable: 'AWS::DynamoDB::GlobalTable',
  integration: 'AWS::ApiGatewayV2::Integration',
  key: 'AWS::KMS::Key',
  machine: 'AWS::StepFunctions::StateMachine',
  managedPolicy: 'AWS::IAM::ManagedPolicy',
  permission: 'AWS::Lambda::Permission',
  policy: 'AWS::IAM::Policy',
  queue: 'AWS::SQS::Queue',
  release: 'Custom::ActionSelectorRelease',
  role: 'AWS::IAM::Role',
  route: 'AWS::ApiGatewayV2::Route',
  rule: 'AWS::Events::Rule',
  stack: 'AWS::CloudFormation::Stack',
  table: 'AWS::DynamoDB::Table',
  topic: 'AWS::SNS::Topic',
  userPool: 'AWS::Cognito::UserPool',
} as const;

/** CloudFormation starts most names with the stack's, which it cuts short to fit. */
const KEPT_OF_STACK_NAME = 12;

/** For each type: the property that names it, its ARN after the partition, and what `Ref` gives if not the name. */
const NAMING: Readonly<Record<string, readonly [property: string, arn: string, ref?: string]>> = {
  [TYPES.alarm]: ['AlarmName', 'cloudwatch:REGION:ACCOUNT:alarm:NAME'],
  [TYPES.api]: ['', 'execute-api:REGION:ACCOUNT:NAME'],
  [TYPES.bucket]: ['BucketName', 's3:::NAME'],
  [TYPES.bus]: ['Name', 'events:REGION:ACCOUNT:event-bus/NAME'],
  [TYPES.function]: ['FunctionName', 'lambda:REGION:ACCOUNT:function:NAME'],
  [TYPES.globalTable]: ['TableName', 'dynamodb:REGION:ACCOUNT:table/NAME'],
  [TYPES.key]: ['', 'kms:REGION:ACCOUNT:key/NAME'],
  [TYPES.machine]: ['StateMachineName', 'states:REGION:ACCOUNT:stateMachine:NAME', 'ARN'],
  [TYPES.managedPolicy]: ['ManagedPolicyName', 'iam::ACCOUNT:policyPATHNAME', 'ARN'],
  [TYPES.queue]: ['QueueName', 'sqs:REGION:ACCOUNT:NAME', 'https://sqs.REGION.amazonaws.com/ACCOUNT/NAME'],
  [TYPES.role]: ['RoleName', 'iam::ACCOUNT:rolePATHNAME'],
  [TYPES.rule]: ['Name', 'events:REGION:ACCOUNT:rule/NAME'],
  [TYPES.table]: ['TableName', 'dynamodb:REGION:ACCOUNT:table/NAME'],
  [TYPES.topic]: ['TopicName', 'sns:REGION:ACCOUNT:NAME', 'ARN'],
  [TYPES.userPool]: ['', 'cognito-idp:REGION:ACCOUNT:userpool/NAME'],
};

const NO_STACK_IN_NAME: readonly string[] = [TYPES.api, TYPES.key, TYPES.machine, TYPES.userPool];
const QUALIFIERS = ['AWS::Lambda::Alias', 'AWS::Lambda::Version'];

/** The services whose name in an ARN is not their name in CloudFormation. */
const SERVICES: Readonly<Record<string, string>> = {
  CertificateManager: 'acm',
  EFS: 'elasticfilesystem',
  ElasticLoadBalancingV2: 'elasticloadbalancing',
  Elasticsearch: 'es',
  KinesisFirehose: 'firehose',
  MSK: 'kafka',
  OpenSearchServerless: 'aoss',
  OpenSearchService: 'es',
  StepFunctions: 'states',
};

function serviceOfType(type: string): string {
  const [, service = ''] = type.split('::');
  return own(SERVICES, service) ?? service.toLowerCase();
}

/** A physical id is an ARN, a URL or a name. That of a rule on a bus of its own is `BUS|NAME`. */
const nameIn = (physicalId: string): string | undefined =>
  /^(arn|https?):/.test(physicalId) ? physicalId.split(/[:/]/).at(-1) : physicalId.replace('|', '/');

export interface Named {
  readonly type: string;
  /** Tells it from every other resource of every stack. */
  readonly label: string;
  readonly physicalId: string | undefined;
  property(name: string): unknown;
  pseudo(name: string): string;
}

/** What `Fn::GetAtt` gives, or `Ref` for the attribute "Ref". */
export function attributeOf(resource: Named, attribute: string): string {
  const { type, label, physicalId, property, pseudo } = resource;
  // A release's physical id is its id.
  if (physicalId && (attribute === 'Ref' || attribute === 'ReleaseId')) return physicalId;
  if (QUALIFIERS.includes(type)) {
    // It is given its function's name or ARN, and gives an ARN either way.
    const fn = String(property('FunctionName'));
    const start = `arn:${pseudo('Partition')}:lambda:${pseudo('Region')}:${pseudo('AccountId')}:function:`;
    return `${fn.startsWith('arn:') ? '' : start}${fn}:${nameHole(label)}`;
  }
  const naming = own(NAMING, type);
  if (/^(Custom|AWS::CloudFormation|AWS::SSM)::/.test(type)) return openHole(`${label}.${attribute}`);
  const opaque = identityHole(`${label}.${attribute}`);
  if (!naming) {
    return attribute === 'Arn' ? `arn:${pseudo('Partition')}:${serviceOfType(type)}:${opaque}` : opaque;
  }

  const [nameProperty, arn, ref = 'NAME'] = naming;
  const start = NO_STACK_IN_NAME.includes(type) ? '' : `${pseudo('StackName')}-`.slice(0, KEPT_OF_STACK_NAME);
  const madeUp = (type === TYPES.bucket ? start.toLowerCase() : start) + nameHole(label);
  const values: Record<string, unknown> = {
    NAME: (physicalId && nameIn(physicalId)) ?? property(nameProperty) ?? madeUp,
    PATH: property('Path') ?? '/',
    REGION: pseudo('Region'),
    ACCOUNT: pseudo('AccountId'),
  };
  const fill = (form: string): string => form.replace(/NAME|PATH|REGION|ACCOUNT|ARN/g, (key) => String(values[key]));
  values.ARN = `arn:${pseudo('Partition')}:${fill(arn)}`;
  if (attribute === 'Ref' || attribute === 'QueueUrl') return fill(ref);
  if (attribute === 'StreamArn') return fill(`ARN/stream/${nameHole(label)}`);
  if (attribute.endsWith('Arn')) return fill('ARN');
  return /^(Queue|Topic|)Name$|^(Key|Api)Id$/.test(attribute) ? fill('NAME') : opaque;
}
