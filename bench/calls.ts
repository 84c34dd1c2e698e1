import type { ConverseCommandInput } from '@aws-sdk/client-bedrock-runtime';
import type { Outcome } from '../lib/core/outcome.ts';
import { printTable, type Row } from './figures.ts';
import { REQUESTS } from './loopback-model.ts';
import { cacheableBytes, promptBytes } from './prompt-bytes.ts';
import type { Post, Rig } from './rig.ts';

/** Counts what each kind of request asks of the model, Step Functions and DynamoDB, once its functions are warm. */
export async function printCalls(rig: Rig): Promise<void> {
  const prompts: ConverseCommandInput[] = [];
  const { executions } = rig.stack.stepFunctions;
  const rows: Row[] = [['Request', 'Model calls', 'States', "DynamoDB round trips, besides the handler's own"]];

  async function count(name: string, status: Outcome['status'], body: object, post?: Post): Promise<string> {
    const before = executions.size;
    const { result: id, aws, model } = await rig.watch(() => rig.post(body, post));
    await rig.expect(id, status);
    prompts.push(...model.map(({ request }) => request));
    const states = executions.size > before ? (executions.get(id)?.path.length ?? 0) : 0;
    rows.push([
      name,
      model.length,
      states,
      aws.filter((call) => call.service === 'dynamodb' && rig.isOurs(call)).length,
    ]);
    return id;
  }

  const { lookup, reset, incomplete } = REQUESTS;
  rig.stack.functions.restart();
  for (const { text } of [lookup, reset]) await rig.post({ text });
  await count('An action that reads', 'completed', { text: lookup.text }, { key: 'twice' });
  await count('An action that writes', 'completed', { text: reset.text });
  await count('Out of scope', 'no_action', { text: 'Tell me a joke' });
  const id = await count('A value is missing', 'needs_input', { text: incomplete.text });
  await count('The follow-up with that value', 'completed', { params: lookup.params }, { id });
  await count('A duplicate', 'completed', { text: lookup.text }, { key: 'twice' });
  printTable(rows);

  const [first] = prompts as [ConverseCommandInput];
  const prefixes = new Set(prompts.map(({ toolConfig, system }) => JSON.stringify([toolConfig, system])));
  printTable([
    ['Prompts', 'Different prefixes', 'Bytes before the cache point', "Bytes after it, in the look-up's"],
    [prompts.length, prefixes.size, cacheableBytes(first), promptBytes(first) - cacheableBytes(first)],
  ]);
}
