import type { Model } from '../model/model.ts';
import { explainAwsError } from './target.ts';
import { plain, warn } from './terminal.ts';

export interface ModelOptions {
  readonly model: string;
  readonly modelUrl?: string;
}

export interface ChosenModel {
  /** Shapes the Converse request, and is what the ledger names. */
  readonly id: string;
  readonly ask: Model;
}

const BEDROCK_FIXES: Record<string, string> = {
  AccessDeniedException: 'No access to this model. Allow bedrock:InvokeModel and enable the model: see docs/deploy.md.',
  DailyQuotaSpent: "The account's tokens for the day are spent. Ask for more in Service Quotas, or use another model.",
  ResourceNotFoundException: 'Bedrock does not serve this model to this account. Check the id and the first-use form.',
};

/** The model behind `--model` and `--model-url`. Only a Bedrock id uses the caller's AWS credentials. */
export async function chooseModel({ model, modelUrl }: ModelOptions): Promise<ChosenModel> {
  if (modelUrl) {
    const { openAiCompatibleModel } = await import('../local/model/openai-compatible.ts');
    return { id: model, ask: openAiCompatibleModel(modelUrl) };
  }
  if (model === 'local') {
    const { loadEmbeddedModel } = await import('../local/model/embedded.ts');
    return { id: model, ask: await loadEmbeddedModel() };
  }
  // A laptop has no instance role, and looking for one would contact the metadata address.
  process.env.AWS_EC2_METADATA_DISABLED ??= 'true';
  const { bedrockModel } = await import('../model/bedrock.ts');
  return { id: model, ask: bedrockModel() };
}

/** The cause and the fix in one line, if the error is one of set-up, which no later request will get past. */
export function whyModelUnusable(error: Error): string | undefined {
  if (error.name === 'UsageError') return error.message;
  const fix = BEDROCK_FIXES[error.name];
  return fix ? `${fix} (${error.name}: ${error.message})` : explainAwsError(error);
}

/** Says once why the model fails, and keeps Decode from retrying a failure that only the user can mend. */
export function explainingFailures(model: Model): Model {
  const said = new Set<string>();
  return (request) =>
    model(request).catch((error: Error) => {
      const unusable = whyModelUnusable(error);
      const line = unusable ? `error: ${unusable}` : `The model call failed: ${error.name}: ${error.message}`;
      if (!said.has(line)) warn(plain(line));
      said.add(line);
      throw unusable ? Object.assign(new Error(unusable), { name: 'AccessDeniedException' }) : error;
    });
}
