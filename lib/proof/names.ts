import { own } from '../core/manifest.ts';
import { identityHole, nameHole, openHole } from './patterns.ts';

export const TYPES = {
  api: 'AWS::ApiGatewayV2::Api',
  bucket: 'AWS::S3::Bucket',
  bus: 'AWS::Events::EventBus',
  function: 'AWS::Lambda::Function',
  globalTable: 'AWS::DynamoDB::GlobalTable',
  key: 'AWS::KMS::Key',
  machine: 'AWS::StepFunctions::StateMachine',
  managedPolicy: 'AWS::IAM::ManagedPolicy',
  permission: 'AWS::Lambda::Permission',
  queue: 'AWS::SQS::Queue',
  release: 'Custom::ActionSelectorRelease',
  role: 'AWS::IAM::Role',
  rule: 'AWS::Events::Rule',
  stack: 'AWS::CloudFormation::Stack',
  table: 'AWS::DynamoDB::Table',
  topic: 'AWS::SNS::Topic',
} as const;

/** CloudFormation starts most names with the stack's, which it cuts short to fit. */
const KEPT_OF_STACK_NAME = 12;

/** For each type: the property that names it, its ARN after the partition, and what `Ref` gives if not the name. */
const NAMING: Readonly<Record<string, readonly [property: string, arn: string, ref?: string]>> = {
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
  [TYPES.table]: ['TableName', 'dynamodb:REGION:ACCOUNT:table/NAME'],
  [TYPES.topic]: ['TopicName', 'sns:REGION:ACCOUNT:NAME', 'ARN'],
};

const NO_STACK_IN_NAME: readonly string[] = [TYPES.api, TYPES.key, TYPES.machine];
const QUALIFIERS = ['AWS::Lambda::Alias', 'AWS::Lambda::Version'];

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
    const service = type.replace('StepFunctions', 'States').split('::')[1]?.toLowerCase();
    return attribute === 'Arn' ? `arn:${pseudo('Partition')}:${service}:${opaque}` : opaque;
  }

  const [nameProperty, arn, ref = 'NAME'] = naming;
  const start = NO_STACK_IN_NAME.includes(type) ? '' : `${pseudo('StackName')}-`.slice(0, KEPT_OF_STACK_NAME);
  const madeUp = (type === TYPES.bucket ? start.toLowerCase() : start) + nameHole(label);
  const values: Record<string, unknown> = {
    NAME: physicalId?.split(/[:/]/).at(-1) ?? property(nameProperty) ?? madeUp,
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
