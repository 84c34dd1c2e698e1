import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Assembly } from './synthesize.ts';

export const ACCOUNT = '000000000000';
export const REGION = 'us-east-1';

interface Resource {
  readonly Type: string;
  readonly Properties?: Record<string, unknown>;
}

/** What `Ref` and `Fn::GetAtt` give for one resource. */
type Attributes = Readonly<Record<string, string>>;

const arn = (service: string, resource: string): string => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

const PSEUDO: Attributes = {
  'AWS::AccountId': ACCOUNT,
  'AWS::Region': REGION,
  'AWS::Partition': 'aws',
  'AWS::URLSuffix': 'localhost',
  'AWS::StackName': 'Local',
  'AWS::StackId': arn('cloudformation', 'stack/Local/local'),
};

/** A synthesized template, with its references resolved to the local engines. Resources are named by logical id. */
export class LocalTemplate {
  readonly resources: Readonly<Record<string, Resource>>;
  /** The attributes of custom resources, once they have run. */
  readonly answers = new Map<string, Attributes>();
  readonly #outputs: Readonly<Record<string, { Value: unknown }>>;

  constructor(
    readonly assembly: Assembly,
    readonly endpoint: string,
  ) {
    const template = JSON.parse(readFileSync(join(assembly.dir, assembly.templateFile), 'utf8'));
    this.resources = template.Resources;
    this.#outputs = template.Outputs;
  }

  idsOf(type: string): string[] {
    return Object.keys(this.resources).filter((id) => this.resources[id]?.Type === type);
  }

  properties<T>(id: string): T {
    return this.resolve(this.resources[id]?.Properties ?? {}) as T;
  }

  /** An output of the selector, such as `OutcomesQueueUrl`. */
  output(name: string): string {
    return this.resolve(this.#outputs[`Selector${name}`]?.Value) as string;
  }

  /** Every output, named as for `output`. */
  outputs(): [string, string][] {
    return Object.keys(this.#outputs)
      .map((key) => key.replace(/^Selector/, ''))
      .map((name) => [name, String(this.output(name))]);
  }

  attributes(id: string): Attributes {
    const { Type, Properties } = this.resources[id] ?? {};
    switch (Type) {
      case 'AWS::DynamoDB::Table':
      case 'AWS::DynamoDB::GlobalTable':
        return { Ref: id, Arn: arn('dynamodb', `table/${id}`) };
      case 'AWS::SQS::Queue': {
        const QueueName = id.slice(-75) + (Properties?.FifoQueue ? '.fifo' : '');
        return { Ref: `${this.endpoint}/${ACCOUNT}/${QueueName}`, QueueName, Arn: arn('sqs', QueueName) };
      }
      case 'AWS::SNS::Topic':
        return { Ref: arn('sns', id), TopicArn: arn('sns', id), TopicName: id };
      case 'AWS::S3::Bucket': {
        const name = id.slice(-63).toLowerCase();
        return { Ref: name, Arn: `arn:aws:s3:::${name}` };
      }
      case 'AWS::SecretsManager::Secret':
        return { Ref: arn('secretsmanager', `secret:${id}`) };
      case 'AWS::IAM::Role':
        return { Ref: id, Arn: `arn:aws:iam::${ACCOUNT}:role/${id}` };
      case 'AWS::IAM::ManagedPolicy':
        return { Ref: `arn:aws:iam::${ACCOUNT}:policy/${id}` };
      case 'AWS::Logs::LogGroup':
        return { Ref: id, Arn: arn('logs', `log-group:${id}:*`) };
      case 'AWS::Cognito::UserPool':
        return { Ref: id, Arn: arn('cognito-idp', `userpool/${id}`) };
      case 'AWS::CloudWatch::Alarm':
        return { Ref: id, Arn: arn('cloudwatch', `alarm:${id}`) };
      case 'AWS::Events::Rule':
        return { Ref: id, Arn: arn('events', `rule/${id}`) };
      case 'AWS::KMS::Key':
        return { Ref: id, Arn: arn('kms', `key/${id}`) };
      case 'AWS::Lambda::Function':
        return { Ref: id, Arn: arn('lambda', `function:${id}`) };
      case 'AWS::StepFunctions::StateMachine':
        return { Ref: arn('states', `stateMachine:${id}`), Arn: arn('states', `stateMachine:${id}`), Name: id };
      default:
        return this.answers.get(id) ?? { Ref: PSEUDO[id] ?? id, Arn: arn('local', id) };
    }
  }

  resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.resolve(item));
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([key, inner]) => [key, this.resolve(inner)] as const);
    const [key, argument] = entries[0] ?? [];
    const [first, second] = Array.isArray(argument) ? argument : [];
    switch (entries.length === 1 && key) {
      case 'Ref':
        return this.attributes(String(argument)).Ref;
      case 'Fn::GetAtt':
        return this.attributes(first)[second] ?? `${first}.${second}`;
      case 'Fn::Join':
        return second.join(first);
      case 'Fn::Split':
        return second.split(first);
      case 'Fn::Select':
        return second[first];
      default:
        return Object.fromEntries(entries);
    }
  }
}

/** The last part of an ARN, which here is a logical id. */
export function nameIn(resourceArn: string): string {
  return resourceArn.split(/[:/]/).at(-1) ?? '';
}
