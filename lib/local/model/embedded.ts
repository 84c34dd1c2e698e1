import { randomUUID } from 'node:crypto';
import type { ToolUseBlock } from '@aws-sdk/client-bedrock-runtime';
import { NO_ACTION } from '../../core/manifest.ts';
import type { Model } from '../../model/model.ts';
import { choose } from './chooser.ts';
import { type Classifier, fitClassifier } from './classifier.ts';
import { loadEncoder } from './encoder.ts';
import { readPrompt, type Tool } from './prompt.ts';
import { fillValues } from './values/fill.ts';
import { fillPicks } from './values/picks.ts';

// Each combination of roles is offered its own set of tools.
const MAX_TOOL_SETS = 32;

/** What is worked out once for a set of tools. */
interface Learned {
  readonly classify: Classifier;
  readonly tokens: number;
}

/** Loads a small pretrained model that answers Decode's request on this machine, and knows a catalog only from it. */
export async function loadEmbeddedModel(): Promise<Model> {
  const encoder = await loadEncoder();
  const toolSets = new Map<string, Promise<Learned>>();

  function learn(tools: readonly Tool[]): Promise<Learned> {
    const key = JSON.stringify(tools);
    const known = toolSets.get(key);
    if (known) return known;

    if (toolSets.size >= MAX_TOOL_SETS) toolSets.clear();
    const learned = fitClassifier(encoder, tools).then((classify) => ({ classify, tokens: encoder.countTokens(key) }));
    toolSets.set(key, learned);
    return learned;
  }

  return async (request) => {
    const started = performance.now();
    const { text, clock, tools } = readPrompt(request);
    const { classify, tokens } = await learn(tools);
    const choice = await choose(classify, text);
    const call =
      typeof choice === 'string'
        ? { name: NO_ACTION, input: { reason: choice } }
        : {
            name: choice.name,
            input: { ...fillPicks(choice, text), ...(await fillValues(choice.properties, text, clock)) },
          };

    const toolUse = { toolUseId: randomUUID(), ...call } as ToolUseBlock;
    const inputTokens = tokens + encoder.countTokens(text);
    const outputTokens = encoder.countTokens(JSON.stringify(call));
    return {
      output: { message: { role: 'assistant', content: [{ toolUse }] } },
      stopReason: 'tool_use',
      usage: { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens },
      metrics: { latencyMs: Math.round(performance.now() - started) },
    };
  };
}
