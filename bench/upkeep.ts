// What the sweeper and the verifier use of their time and of the quotas, at a steady load.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import pMap from 'p-map';
import { percent } from '../lib/eval/summary.ts';
import { expire, LOOK_AT_WAIT_EVERY_MS, type SweepServices, sweep } from '../lib/steps/sweep.ts';
import { EXPIRIES_AT_ONCE } from '../lib/steps/sweeper.ts';
import { type Item, SHARDS } from '../lib/store/layout.ts';
import { connectBasics, connectDelivery } from '../lib/store/services.ts';
import { Audit, startAudit } from '../lib/verifier/audit.ts';
import { seal } from '../lib/verifier/checkpoints.ts';
import { CALLS_A_SECOND } from '../lib/verifier/execution-list.ts';
import { WHOLE_LEDGER_MS_A_ROUND } from '../lib/verifier/scheduled.ts';
import { ALL_TIME } from '../lib/verifier/timeline.ts';
import { readUnits } from './dynamo-units.ts';
import { cpuMs, fixed, printTable, type Row, sum } from './figures.ts';
import { History } from './history.ts';
import { REQUESTS } from './loopback-model.ts';
import type { Rig } from './rig.ts';
import { ASSUMED, usageOf } from './usage.ts';

const [A_SECOND, WAITING, AUDITED, REPLAYS] = [100, 10_000, 10_000, 6000];

/** Each second, in the smallest Regions. A new table takes these many units. */
const QUOTAS = { reads: 12_000, writes: 4000, describe: 10, list: 2 };

const row = (name: string, used: number, limit: number): Row => [name, fixed(used, 1), limit, percent(used / limit)];

/**
 * The milliseconds of CPU and of running that an expiry takes, among as many others as the sweeper runs at once. The
 * emulator answers each call once, and that is then replayed with a delay, so the SDK still signs and parses.
 */
async function timeOfExpiry(services: SweepServices, rig: Rig, requestId: string): Promise<[number, number]> {
  const { clientConfig, deployment } = rig.stack.services;
  const real = new DynamoDBClient({ ...clientConfig }).config.requestHandler;
  const answers = new Map<string, object>();
  async function handle(request: { headers: Record<string, string> }): Promise<object> {
    const call = `${request.headers['x-amz-target']} ${request.headers['content-length']}`;
    if (!answers.has(call)) {
      const { response } = await real.handle(request as never, {});
      answers.set(call, { response: Object.assign(response, { body: await buffer(response.body) }) });
    }
    return sleep(ASSUMED.awsCallMs, answers.get(call) as object);
  }
  const replaying = { ...clientConfig, requestHandler: { handle } };
  const { ledger } = connectBasics(deployment, replaying);
  const once = async (): Promise<void> =>
    expire({ ...services, ledger }, requestId, await ledger.readAll({ requestId }));
  await once();
  const [cpuBefore, started] = [cpuMs(), performance.now()];
  await pMap(Array(REPLAYS).keys(), once, { concurrency: SHARDS.length * EXPIRIES_AT_ONCE });
  return [(cpuMs() - cpuBefore) / REPLAYS, (performance.now() - started) / REPLAYS];
}

async function sweeperRows(rig: Rig): Promise<Row[]> {
  const { services: stack } = rig.stack;
  const services = {
    ...stack,
    ...connectDelivery(stack.deployment, stack.clientConfig),
    mode: 'live',
    verboseHistory: false,
  } as const;
  const [ended, timed] = [
    await rig.post({ text: REQUESTS.lookup.text }),
    await rig.post({ text: REQUESTS.lookup.text }),
  ];
  const { requestId: waiting } = (await rig.stack.send(REQUESTS.change.text)).outcome;
  await rig.expect(waiting, 'awaiting_approval');
  const expiry = await usageOf(rig, async () =>
    expire(services, ended, await stack.ledger.readAll({ requestId: ended })),
  );
  const look = await usageOf(rig, () => sweep(services, waiting));
  const [cpu, running] = await timeOfExpiry(services, rig, timed);

  const looksASecond = WAITING / (LOOK_AT_WAIT_EVERY_MS / 1000);
  const each = (name: 'calls' | 'readUnits' | 'writeUnits'): number =>
    A_SECOND * expiry[name] + looksASecond * look[name];
  const secondsAMinute = (msAnExpiry: number): number => (60 * each('calls') * msAnExpiry) / expiry.calls / 1000;
  return [
    row('Sweeper: seconds of CPU a minute', secondsAMinute(cpu), 60),
    row('Sweeper: seconds of running a minute', secondsAMinute(running), 60),
    row('Sweeper: read units a second', each('readUnits'), QUOTAS.reads),
    row('Sweeper: write units a second', each('writeUnits'), QUOTAS.writes),
    row('Sweeper: DescribeExecution a second', looksASecond, QUOTAS.describe),
  ];
}

/** Signs and audits new requests, as each round does. That work doesn't depend on what the ledger held before. */
async function verifierRows(rig: Rig): Promise<Row[]> {
  const history = await History.of(rig.stack.services, await rig.post({ text: REQUESTS.lookup.text }), AUDITED);
  const dir = mkdtempSync(join(tmpdir(), 'action-selector-'));
  const sources = history.sources(dir);
  const { client } = sources.ledger;
  const send = client.send.bind(client) as (
    command: unknown,
  ) => Promise<{ Items?: Item[]; Responses?: Record<string, Item[]> }>;
  let units = 0;
  Object.assign(client, {
    async send(command: { input: { RequestItems?: Record<string, { Keys: Item[] }> } }): Promise<unknown> {
      const [answer] = await Promise.all([send(command), sleep(ASSUMED.awsCallMs)]);
      const [asked = [], found = []] = [
        Object.values(command.input.RequestItems ?? {})[0]?.Keys,
        Object.values(answer.Responses ?? {})[0],
      ];
      units += answer.Items ? readUnits(answer.Items) : sum(asked.map((_, at) => readUnits([found[at]], true)));
      return JSON.parse(JSON.stringify(answer));
    },
  });
  const [started, cpuBefore] = [performance.now(), cpuMs()];
  await seal(sources, () => true);
  const state = await startAudit(sources, ALL_TIME);
  await new Audit(sources, state).run();
  const [wall, cpu] = [performance.now() - started, cpuMs() - cpuBefore];
  rmSync(dir, { recursive: true });
  if (state.results.replay?.passed['decisions replayed'] !== AUDITED)
    throw new Error('The audit did not pass every request.');

  const minutes = (ms: number): number => ((ms * A_SECOND * 3600) / AUDITED + WHOLE_LEDGER_MS_A_ROUND) / 60_000;
  return [
    row('Verifier: minutes of CPU an hour', minutes(cpu), 60),
    row('Verifier: minutes of running an hour', minutes(wall), 60),
    row('Verifier: read units a second, while it runs', (1000 * units) / wall, QUOTAS.reads),
    row('Verifier: ListExecutions a second, while it runs', (1000 * history.pagesListed) / wall, QUOTAS.list),
    row('Verifier: DescribeExecution a second, at most', CALLS_A_SECOND.describe, QUOTAS.describe),
  ];
}

export async function printUpkeep(rig: Rig): Promise<void> {
  const title = `At ${A_SECOND} requests a second, with ${fixed(WAITING)} waiting`;
  printTable([[title, 'Used', 'Of', 'Share'], ...(await sweeperRows(rig)), ...(await verifierRows(rig))]);
}
