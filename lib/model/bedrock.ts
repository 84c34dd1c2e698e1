import { BedrockRuntimeClient, ConverseCommand, ModelErrorException } from '@aws-sdk/client-bedrock-runtime';
import { DAILY_QUOTA_SPENT, isDailyQuotaSpent } from './errors.ts';
import { MODEL_DEADLINE_SECONDS } from './families.ts';
import type { Model } from './model.ts';

/** Bedrock, asked once and within a deadline. The SDK's own retries would hide a second answer. */
export function bedrockModel(): Model {
  const client = new BedrockRuntimeClient({ maxAttempts: 1 });
  return (request) =>
    client
      .send(new ConverseCommand(request), { abortSignal: AbortSignal.timeout(MODEL_DEADLINE_SECONDS * 1000) })
      .catch((error) => {
        if (isDailyQuotaSpent(error)) throw Object.assign(error, { name: DAILY_QUOTA_SPENT });
        if (error?.$response?.statusCode !== 200) throw error;
        // The model has answered, so this must not pass for a network fault and be asked again.
        throw new ModelErrorException({ message: "The model's reply could not be read.", $metadata: {} });
      });
}
