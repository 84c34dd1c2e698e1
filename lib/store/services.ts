// The one way to make services. A function takes only those that it needs, which keeps the others out of its bundle.

import { inspect } from 'node:util';
import { Logger } from '@aws-lambda-powertools/logger';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { KMSClient } from '@aws-sdk/client-kms';
import { SFNClient } from '@aws-sdk/client-sfn';
import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { Outcome } from '../core/outcome.ts';
import { DynamoCatalogStore } from './catalog-table.ts';
import type { Deployment } from './deployment.ts';
import { DynamoLedger } from './dynamo-ledger.ts';
import { type Executions, StepFunctionsExecutions } from './executions.ts';
import type { Ledger } from './ledger.ts';
import { type CatalogStore, Releases } from './releases.ts';
import { SigningKey } from './signing.ts';
import { type Log, measure } from './telemetry.ts';

/** What any AWS client needs to reach a selector. Left empty, the SDK's usual settings apply. */
export interface ClientConfig {
  readonly endpoint?: string;
  readonly region?: string;
  readonly credentials?: { readonly accessKeyId: string; readonly secretAccessKey: string };
}

/** What every step is given. Its clock is the ledger's. */
export interface Basics<L extends Ledger = Ledger> {
  readonly ledger: L;
  readonly log: Log;
}

/** What it takes to deliver an outcome, and to know when its content expires. */
export interface Delivering {
  sendOutcome(outcome: Outcome): Promise<void>;
  readonly measure: typeof measure;
  readonly retentionSeconds: number;
}

/** Tells approvers that a request waits. It travels by email or chat, so the text and the values stay behind the API. */
export type Notice = Readonly<Record<'requestId' | 'catalog' | 'action' | 'by' | 'expiresAt', string>>;

/** No line can make it throw, as the logger does on an error whose causes form a loop. */
export function connectLog(): Log {
  const logger = new Logger();
  const write =
    (level: keyof Log): Log[keyof Log] =>
    (message, details) => {
      try {
        logger[level](message, details);
      } catch {
        logger[level](message, { details: inspect(details) });
      }
    };
  return { info: write('info'), warn: write('warn'), error: write('error') };
}

export function connectBasics(
  at: Pick<Deployment, 'ledgerTable'>,
  config: ClientConfig = {},
  now?: () => number,
): Basics<DynamoLedger> {
  return { ledger: new DynamoLedger(at.ledgerTable, new DynamoDBClient({ ...config }), now), log: connectLog() };
}

export function connectCatalog(at: Pick<Deployment, 'catalogTable'>, config: ClientConfig = {}): CatalogStore {
  return new DynamoCatalogStore(at.catalogTable, new DynamoDBClient({ ...config }));
}

export function connectKey(arn: string, config: ClientConfig = {}): SigningKey {
  return new SigningKey(arn, new KMSClient({ ...config }));
}

export function connectReleases(
  at: Pick<Deployment, 'catalogTable' | 'signingKey' | 'environment'>,
  config: ClientConfig = {},
): Releases {
  return new Releases(connectCatalog(at, config), connectKey(at.signingKey, config), at.environment);
}

export function connectExecutions(at: Pick<Deployment, 'stateMachine'>, config: ClientConfig = {}): Executions {
  return new StepFunctionsExecutions(at.stateMachine, new SFNClient({ ...config }));
}

/** A task token names its own run, so waking one needs no state machine. */
export const connectResume = (): Pick<Executions, 'resume'> => connectExecutions({ stateMachine: '' });

export const connectQueues = (config: ClientConfig = {}): SQSClient => new SQSClient({ ...config });

export function connectDelivery(
  at: Pick<Deployment, 'outcomesQueue' | 'retentionSeconds'>,
  config: ClientConfig = {},
): Delivering {
  const sqs = connectQueues(config);
  const sendOutcome = async (outcome: Outcome): Promise<void> => {
    // SQS refuses these two characters, and JSON leaves them unescaped.
    const MessageBody = JSON.stringify(outcome).replaceAll('\ufffe', '\\ufffe').replaceAll('\uffff', '\\uffff');
    await sqs.send(new SendMessageCommand({ QueueUrl: at.outcomesQueue, MessageBody }));
  };
  return { sendOutcome, measure, retentionSeconds: at.retentionSeconds };
}

export function connectNotices(TopicArn: string): (notice: Notice) => Promise<unknown> {
  const sns = new SNSClient();
  return (notice) =>
    sns.send(
      new PublishCommand({
        TopicArn,
        Subject: `Approval needed: ${notice.action}`,
        Message: JSON.stringify(notice),
        MessageAttributes: { by: { DataType: 'String', StringValue: notice.by } },
      }),
    );
}

/** One selector's parts, for code that runs outside it. */
export interface Services extends Basics<DynamoLedger> {
  readonly deployment: Deployment;
  readonly clientConfig: ClientConfig;
  readonly releases: Releases;
  readonly executions: Executions;
}

export function connect(deployment: Deployment, clientConfig: ClientConfig, now?: () => number): Services {
  return {
    deployment,
    clientConfig,
    ...connectBasics(deployment, clientConfig, now),
    releases: connectReleases(deployment, clientConfig),
    executions: connectExecutions(deployment, clientConfig),
  };
}
