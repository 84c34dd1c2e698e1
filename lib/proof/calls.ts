// The IAM actions that the rules look for, by what they let a role do.

const of = (service: string, names: string): string[] => names.split(' ').map((name) => `${service}:${name}`);

/** Models that can call tools or read data of their own. */
export const CALL_AGENT = [
  ...of('bedrock', 'InvokeAgent InvokeInlineAgent InvokeFlow StartFlowExecution Retrieve*'),
  ...of('bedrock-agentcore', 'Invoke*'),
  ...of('lex', 'Recognize* StartConversation'),
  ...of('qbusiness', 'Chat*'),
];
export const CALL_MODEL = [
  ...of('bedrock', 'InvokeModel Invoke* Converse* Rerank CreateModelInvocationJob'),
  ...of('bedrock-mantle', 'CreateInference'),
  ...of('sagemaker', 'InvokeEndpoint* CreateTransformJob'),
  ...CALL_AGENT,
];

export const INVOKE = of('lambda', 'InvokeFunction InvokeAsync InvokeFunctionUrl');
export const START = of('states', 'StartExecution StartSyncExecution');
export const REDRIVE = of('states', 'RedriveExecution');
export const ANSWER_TASK = of('states', 'SendTaskSuccess SendTaskFailure');
export const ASSUME = of('sts', 'AssumeRole');
export const CALL_API = of('execute-api', 'Invoke');
export const PUT_EVENTS = of('events', 'PutEvents');
export const RUN_JOB = [
  ...of('batch', 'SubmitJob'),
  ...of('codebuild', 'StartBuild*'),
  ...of('codepipeline', 'StartPipelineExecution'),
  ...of('ecs', 'RunTask StartTask ExecuteCommand'),
  ...of('glue', 'StartJobRun'),
  ...of('ssm', 'SendCommand StartSession StartAutomationExecution'),
];

// Whoever can change a resource's policy can give itself the rest.
export const SEND = of('sqs', 'SendMessage SetQueueAttributes AddPermission');
export const PUBLISH = of('sns', 'Publish SetTopicAttributes AddPermission');
export const SIGN = of('kms', 'Sign CreateGrant PutKeyPolicy');
export const PUT_OBJECT = of('s3', 'PutObject DeleteObject PutBucketPolicy');
export const PUT_RECORD = of('kinesis', 'PutRecord*');

export const RECEIVE = of('sqs', 'ReceiveMessage');
export const READ_ITEMS = of('dynamodb', 'GetItem BatchGetItem Query');
export const READ_TABLE = of('dynamodb', 'Scan PartiQLSelect GetRecords ExportTableToPointInTime');
export const WRITE_ITEMS = of(
  'dynamodb',
  'PutItem UpdateItem DeleteItem BatchWriteItem PartiQLInsert PartiQLUpdate PartiQLDelete',
);
export const CHANGE_TABLE = of('dynamodb', 'DeleteTable UpdateTable UpdateTimeToLive PutResourcePolicy');

export const READ_DATA = [
  ...READ_ITEMS,
  ...READ_TABLE,
  ...of('kinesis', 'GetRecords'),
  ...of('logs', 'GetLogEvents FilterLogEvents StartQuery StartLiveTail'),
  ...of('rds-data', '*Statement'),
  ...of('s3', 'GetObject* ListBucket*'),
  ...of('secretsmanager', '*GetSecretValue'),
  ...RECEIVE,
  ...of('ssm', 'GetParameter*'),
  ...of('states', 'DescribeExecution GetExecutionHistory'),
];

/** Changes who may do what, which code runs, or what feeds what. */
export const ESCALATE = [
  ...of('iam', 'Put*Policy Attach*Policy Detach*Policy Delete*Policy CreatePolicyVersion SetDefaultPolicyVersion'),
  ...of('iam', 'UpdateAssumeRolePolicy PassRole CreateAccessKey CreateLoginProfile UpdateLoginProfile AddUserToGroup'),
  ...of('lambda', 'UpdateFunction* UpdateAlias AddPermission CreateFunctionUrlConfig'),
  ...of('lambda', 'CreateEventSourceMapping UpdateEventSourceMapping'),
  ...of('states', 'UpdateStateMachine*'),
  ...of('cloudformation', 'UpdateStack ExecuteChangeSet'),
  ...of('apigateway', 'POST PUT PATCH'),
  ...of('events', 'PutTargets'),
  ...of('sns', 'Subscribe'),
];
