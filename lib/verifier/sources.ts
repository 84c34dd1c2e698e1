import { ApiGatewayV2Client } from '@aws-sdk/client-apigatewayv2';
import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import { IAMClient } from '@aws-sdk/client-iam';
import { LambdaClient } from '@aws-sdk/client-lambda';
import { S3Client } from '@aws-sdk/client-s3';
import { SFNClient } from '@aws-sdk/client-sfn';
import { SQSClient } from '@aws-sdk/client-sqs';
import { connectKey, type Services } from '../store/services.ts';
import { Vault } from './vault.ts';

/** Everything that the verifier reads. */
export interface Sources extends Pick<Services, 'deployment' | 'ledger' | 'releases'> {
  readonly vault: Vault;
  readonly sfn: SFNClient;
  readonly lambda: LambdaClient;
  readonly apiGateway: ApiGatewayV2Client;
  readonly sqs: SQSClient;
  readonly iam: IAMClient;
  readonly cloudFormation: CloudFormationClient;
}

export function sourcesOf({ deployment, ledger, releases, clientConfig }: Services): Sources {
  // These APIs have low quotas, which the whole account shares.
  const config = { ...clientConfig, maxAttempts: 6 };
  const key = connectKey(deployment.checkpointKey, clientConfig);
  return {
    deployment,
    ledger,
    releases,
    vault: new Vault(deployment.checkpointBucket, key, new S3Client({ ...clientConfig })),
    sfn: new SFNClient({ ...config }),
    lambda: new LambdaClient({ ...config }),
    apiGateway: new ApiGatewayV2Client({ ...config }),
    sqs: new SQSClient({ ...config }),
    iam: new IAMClient({ ...config }),
    cloudFormation: new CloudFormationClient({ ...config }),
  };
}
