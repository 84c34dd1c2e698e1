import { own } from '../core/manifest.ts';

const LOGGING = ['logs:CreateLogGroup', 'logs:CreateLogStream', 'logs:PutLogEvents'];
const TRACING = ['xray:Put*', 'xray:GetSampling*'];
const NETWORKING = ['ec2:*NetworkInterface*', 'ec2:DescribeSubnets', 'ec2:*PrivateIpAddresses'];

/** What any function may need in order to run. */
export const HOUSEKEEPING = [...LOGGING, ...TRACING, ...NETWORKING];

/** AWS's policies that allow no more than this. */
const WHOLE: Readonly<Record<string, readonly string[]>> = {
  AdministratorAccess: ['*'],
  AWSLambdaBasicExecutionRole: LOGGING,
  AWSLambdaVPCAccessExecutionRole: [...LOGGING, ...NETWORKING],
  AWSXRayDaemonWriteAccess: TRACING,
  AWSXrayWriteOnlyAccess: TRACING,
  CloudWatchLambdaInsightsExecutionRolePolicy: LOGGING,
};

/** AWS's policies that allow at least this. */
const IN_PART: Readonly<Record<string, readonly string[]>> = {
  AmazonBedrockFullAccess: ['bedrock:*'],
  AmazonDynamoDBFullAccess: ['dynamodb:*'],
  AmazonDynamoDBReadOnlyAccess: ['dynamodb:GetItem', 'dynamodb:Scan'],
  AmazonSNSFullAccess: ['sns:*'],
  AmazonSQSFullAccess: ['sqs:*'],
  AWSLambda_FullAccess: ['lambda:*'],
  AWSLambdaRole: ['lambda:InvokeFunction'],
  AWSStepFunctionsFullAccess: ['states:*'],
  IAMFullAccess: ['iam:*'],
  PowerUserAccess: ['bedrock:*', 'dynamodb:*', 'lambda:*', 'sqs:*', 'states:*'],
  ReadOnlyAccess: ['dynamodb:GetItem', 'dynamodb:Scan'],
};

/** What a policy outside the templates is known to allow on every resource, and whether that is all of it. */
export function knownPolicy(arn: string): { actions: readonly string[]; whole: boolean } {
  const name = /:iam::aws:policy\/(?:service-role\/)?(\w+)$/.exec(arn)?.[1] ?? '';
  const whole = own(WHOLE, name);
  return { actions: whole ?? own(IN_PART, name) ?? [], whole: whole !== undefined };
}
