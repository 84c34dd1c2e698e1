import type { AwsCall } from '../../lib/local/gateway.ts';
import { ACCOUNT, nameIn, REGION } from '../../lib/local/template.ts';

/** What IAM is asked to allow. */
export interface IamRequest {
  readonly action: string;
  readonly resource: string;
  readonly context?: Record<string, string | string[]>;
}

const arn = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
const S3_ACTIONS = { GET: 'GetObject', HEAD: 'GetObject', PUT: 'PutObject', DELETE: 'DeleteObject' };
const KEYWORDS = /^(SET|REMOVE|ADD|DELETE|AND|OR|NOT|BETWEEN|IN)$/i;

/** The top-level attributes that a call names, in its key, its item and its expressions. */
function attributesOf({ Key, Item, ExpressionAttributeNames: names = {}, ...input }) {
  const expressions = Object.entries(input).flatMap(([name, text]) => (name.endsWith('Expression') ? text : []));
  const words = expressions.join(' ').match(/(?<![:.\w])#?\w+\b(?!\s*\()/g) ?? [];
  const named = words.filter((word) => !KEYWORDS.test(word)).map((word) => names[word] ?? word);
  return [...new Set([...Object.keys({ ...Key, ...Item }), ...named])];
}

function dynamoRequests({ operation, input }, template): IamRequest[] {
  const request = (table, keys, verb = operation) => {
    const { AttributeName } = template.properties(table).KeySchema.find(({ KeyType }) => KeyType === 'HASH');
    const leadingKeys = keys.map((key) => key[AttributeName]?.S ?? key.S);
    return {
      action: `dynamodb:${verb}`,
      resource: arn('dynamodb', `table/${table}${input.IndexName ? `/index/${input.IndexName}` : ''}`),
      context: { 'dynamodb:LeadingKeys': leadingKeys, 'dynamodb:Attributes': attributesOf(input) },
    };
  };
  const { RequestItems, TableName, Key, Item, KeyConditionExpression, ExpressionAttributeValues } = input;
  if (RequestItems) return Object.entries(RequestItems).map(([table, { Keys }]) => request(table, Keys));
  const queried = KeyConditionExpression && ExpressionAttributeValues[/ = (:\w+)/.exec(KeyConditionExpression)[1]];
  const keys = [Key ?? Item ?? queried ?? []].flat();
  // Whoever loses a ledger slot reads the entry that won, and a test rarely loses every race.
  const mayLose = Item?.digest && input.ConditionExpression;
  return [request(TableName, keys), ...(mayLose ? [request(TableName, keys, 'BatchGetItem')] : [])];
}

/** Bedrock authorizes a call to a global profile against the profile, the project and the model under two names. */
function bedrockRequests(modelId): IamRequest[] {
  const [action, profile] = ['bedrock:InvokeModel', arn('bedrock', `inference-profile/${modelId}`)];
  const models = [REGION, ''].map((region) => ({
    action,
    resource: `arn:aws:bedrock:${region}::foundation-model/${modelId.replace(/^global\./, '')}`,
    context: { 'bedrock:InferenceProfileArn': profile },
  }));
  return [{ action, resource: profile }, { action, resource: arn('bedrock', 'project/default') }, ...models];
}

/** The checks that AWS would make of one call. A call that this doesn't know fails the audit. */
export function iamRequestsOf(call: AwsCall, template): IamRequest[] {
  const { service, operation, input } = call;
  const on = (resource, verb = operation) => [{ action: `${service}:${verb}`, resource }];
  switch (service) {
    case 'dynamodb':
      return dynamoRequests(call, template);
    case 'bedrock':
      return bedrockRequests(input.modelId);
    case 'sqs':
      return on(arn('sqs', nameIn(input.QueueUrl)));
    case 'sns':
      return on(input.TopicArn);
    case 'ses': {
      const from = JSON.parse(input.body).FromEmailAddress;
      const resource = arn('ses', `identity/${from.split('@')[1]}`);
      return [{ action: 'ses:SendEmail', resource, context: { 'ses:FromAddress': from } }];
    }
    case 'kms':
      return on(input.KeyId);
    case 'secretsmanager':
      return on(input.SecretId);
    case 's3':
      return on(`arn:aws:s3:::${decodeURIComponent(input.path.slice(1))}`, S3_ACTIONS[operation]);
    case 'states':
      return on(input.executionArn ?? input.stateMachineArn ?? '*');
    case 'cloudformation':
      return on(input.StackName);
    case 'iam':
      return on(input.PolicyArn ?? `arn:aws:iam::${ACCOUNT}:role/${input.RoleName}`);
    case 'apigateway':
      return on(`arn:aws:apigateway:${REGION}::${input.path.replace('/v2', '')}`);
    case 'lambda': {
      if (input.path.includes('/event-source-mappings')) return on('*', 'ListEventSourceMappings');
      const read = input.path.endsWith('/policy') ? 'GetPolicy' : 'GetFunction';
      const resource = arn('lambda', `function:${input.path.split('/')[3]}`);
      const { Tags = [] } = template.properties(input.path.split('/')[3]);
      const context = Object.fromEntries(Tags.map(({ Key, Value }) => [`aws:ResourceTag/${Key}`, Value]));
      return [{ action: `lambda:${operation === 'GET' ? read : 'InvokeFunction'}`, resource, context }];
    }
    default:
      throw new Error(`The audit does not know ${service} ${operation}. Add it to iam-requests.ts.`);
  }
}
