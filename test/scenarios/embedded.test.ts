import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { METRIC_NAMESPACE } from '../../lib/store/telemetry.ts';
import { type Embedded, startEmbedded } from './embedded.ts';
import { leaveUnstarted, rarePaths } from './rare-paths.ts';
import { describeScenarios } from './table.ts';

let world: Embedded;
beforeAll(async () => {
  world = await startEmbedded('catalog/support');
});
afterAll(() => world?.close());

// First, while the sweeper has little else to look at.
describe('after a fault', () => {
  for (const [title, scenario] of Object.entries(rarePaths)) it(title, () => scenario(world));
});

describeScenarios(() => world);

describe('all of the above', () => {
  it('passes the scheduled verifier, as does a request that has yet to start', async () => {
    await leaveUnstarted(world, await world.person());
    const { status, system, recent, whole } = await world.invoke('Verifier', {});
    const results = [system, recent.checks, whole.checks].flatMap(Object.values);
    expect(results.flatMap(({ problems }) => problems)).toEqual([]);
    expect([status, whole.finished]).toEqual(['pass', true]);
  });

  it('made no call that IAM would deny, and left no grant unused', async () => {
    expect(await world.audit()).toEqual({ missing: [], unused: [] });
  });

  it('wrote each of our metrics that an alarm watches, under the same dimensions', async () => {
    const { template } = world.stack;
    const seriesOf = (name, dimensions, service) => `${name} by ${dimensions.toSorted()} of ${service}`;
    const written = (await world.logs())
      .split('\n')
      .filter((line) => line.includes('"_aws"'))
      .map((line) => JSON.parse(line))
      .flatMap(({ _aws, service }) => _aws.CloudWatchMetrics.map((group) => ({ ...group, service })))
      .filter(({ Namespace }) => Namespace === METRIC_NAMESPACE)
      .flatMap(({ Metrics, Dimensions, service }) => Metrics.map(({ Name }) => seriesOf(Name, Dimensions[0], service)));
    const watched = template
      .idsOf('AWS::CloudWatch::Alarm')
      .map((id) => template.properties(id))
      .filter(({ Namespace }) => Namespace === METRIC_NAMESPACE)
      .map(({ MetricName, Dimensions }) => {
        const values = Object.fromEntries(Dimensions.map(({ Name, Value }) => [Name, Value]));
        return seriesOf(MetricName, Object.keys(values), values.service);
      });

    expect(watched).toContain('Outcomes by service,status of support-local');
    expect(watched.filter((series) => !written.includes(series))).toEqual([]);
  });
});
