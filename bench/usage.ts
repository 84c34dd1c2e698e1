import { setTimeout as sleep } from 'node:timers/promises';
import { meterInto, type Units } from './dynamo-units.ts';
import { sum } from './figures.ts';
import type { Rig } from './rig.ts';

/** What the emulators can't show. docs/performance.md lists these. */
export const ASSUMED = {
  modelMs: 1000,
  /** Each AWS call is held up this long, for the network and a slower CPU. */
  awsCallMs: 15,
  bytesPerToken: 2.5,
  /** The provider's own preamble about tools. */
  toolPreambleTokens: 500,
  outputTokens: 80,
  /** Lambda's START, END and REPORT lines. */
  logBytesPerInvocation: 500,
  /** Five events from Step Functions. */
  logBytesPerState: 3000,
};

/** What some work uses of each thing that AWS bills for. */
export interface Usage extends Units {
  calls: number;
  transitions: number;
  invocations: number;
  lambdaSeconds: number;
  gbSeconds: number;
  kmsCalls: number;
  messages: number;
  logBytes: number;
}

/** Runs some work on the stack, and counts what it used. */
export async function usageOf(rig: Rig, work: () => Promise<unknown>): Promise<Usage> {
  const { gateway, functions, template, stepFunctions } = rig.stack;
  const units: Units = { readUnits: 0, writeUnits: 0 };
  const runs: { id: string; ms: number }[] = [];
  const [intercept, invoke, earlier] = [gateway.intercept, functions.invoke, stepFunctions.executions.size];
  const meter = meterInto(units, rig.stack);
  gateway.intercept = (call, proceed) => sleep(ASSUMED.awsCallMs).then(() => meter(call, proceed));
  functions.invoke = async (id, event) => {
    const started = performance.now();
    return invoke.call(functions, id, event).finally(() => runs.push({ id, ms: performance.now() - started }));
  };
  const { aws, logs } = await rig.watch(work);
  [gateway.intercept, functions.invoke] = [intercept, invoke];

  const gbOf = (id: string): number => template.properties<{ MemorySize: number }>(id).MemorySize / 1024;
  const states = [...stepFunctions.executions.values()].slice(earlier).map(({ path }) => path.length);
  return {
    ...units,
    calls: aws.length,
    // AWS's pricing examples count the start and the end as well.
    transitions: sum(states) + 2 * states.length,
    invocations: runs.length,
    lambdaSeconds: sum(runs.map(({ ms }) => ms)) / 1000,
    gbSeconds: sum(runs.map(({ id, ms }) => ms * gbOf(id))) / 1000,
    kmsCalls: aws.filter(({ service }) => service === 'kms').length,
    messages: aws.filter(({ operation }) => operation === 'SendMessage').length,
    logBytes:
      Buffer.byteLength(logs.join('\n')) +
      runs.length * ASSUMED.logBytesPerInvocation +
      sum(states) * ASSUMED.logBytesPerState,
  };
}

/** Each usage times its weight, added up. */
export function weighted(...terms: readonly (readonly [number, Usage])[]): Usage {
  const names = Object.keys(terms[0]?.[1] ?? {}) as (keyof Usage)[];
  const totals = names.map((name) => [name, sum(terms.map(([weight, usage]) => weight * usage[name]))]);
  return Object.fromEntries(totals);
}
