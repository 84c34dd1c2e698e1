import type { ConverseResponse } from '@aws-sdk/client-bedrock-runtime';
import { configure } from 'safe-stable-stringify';
import type { Proposal } from '../core/request.ts';

/** Far more than the token cap allows, and far less than a ledger entry holds. */
const MAX_CALLS_BYTES = 64_000;

/** No parameter is nested nearly this deep. What is deeper is cut, so that it can't overflow the stack. */
const stringify = configure({ deterministic: false, maximumDepth: 32 });

export interface Usage {
  /** Not counting cached tokens. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheWriteTokens: number;
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const countOf = (value: unknown): number => (Number.isSafeInteger(value) ? (value as number) : 0);

/** Keeps the tool calls as written, and drops the rest. No reply may make it throw, or the model would be asked again. */
export function proposalOf(reply: ConverseResponse): Proposal {
  const calls = [reply.output?.message?.content]
    .flat()
    .flatMap((block) => (block?.toolUse ? [{ name: textOf(block.toolUse.name), input: block.toolUse.input }] : []));
  const json = stringify(calls, withPlainNumbers) as string;
  if (Buffer.byteLength(json) > MAX_CALLS_BYTES) return { kind: 'answer', stopReason: 'oversized', calls: [] };
  return { kind: 'answer', stopReason: textOf(reply.stopReason).slice(0, 64), calls: JSON.parse(json) };
}

/** On Node 24 the SDK gives a number that a double can't hold exactly as a BigInt, or in a class of its own. */
function withPlainNumbers(_key: string, value: unknown): unknown {
  const isInstance =
    value instanceof Object && !Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype;
  return isInstance || typeof value === 'bigint' ? Number(value) : value;
}

export function usageOf({ usage }: ConverseResponse): Usage {
  return {
    inputTokens: countOf(usage?.inputTokens),
    outputTokens: countOf(usage?.outputTokens),
    cacheReadTokens: countOf(usage?.cacheReadInputTokens),
    cacheWriteTokens: countOf(usage?.cacheWriteInputTokens),
  };
}
