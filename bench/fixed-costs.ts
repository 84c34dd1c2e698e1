import { REASONS } from '../lib/core/outcome.ts';
import { METRIC_UNITS } from '../lib/store/telemetry.ts';
import { fixed, printTable, sum } from './figures.ts';
import { type Item, itemsOf, PRICES, totalOf } from './prices.ts';
import type { Rig } from './rig.ts';
import { usageOf, weighted } from './usage.ts';

const MINUTES_A_MONTH = 730 * 60;
const MINUTES: Readonly<Record<string, number>> = { minute: 1, hour: 60, day: 1440 };

interface RuleProperties {
  readonly ScheduleExpression?: string;
  readonly Targets: readonly { readonly Arn: string }[];
}

/** What each scheduled function costs when it finds nothing to do. */
async function scheduledRuns(rig: Rig): Promise<Item[]> {
  const { template, functions } = rig.stack;
  const items: Item[] = [];
  for (const rule of template.idsOf('AWS::Events::Rule')) {
    const { ScheduleExpression = '', Targets } = template.properties<RuleProperties>(rule);
    const [, count, unit = ''] = /^rate\((\d+) (minute|hour|day)/.exec(ScheduleExpression) ?? [];
    if (!count) continue;
    const id = Targets[0]?.Arn.split(':').at(-1) ?? '';
    const usage = await usageOf(rig, () => functions.invoke(id, {}));
    const name = /^Selector(\w+?)Function/.exec(id)?.[1];
    const runs = MINUTES_A_MONTH / (Number(count) * (MINUTES[unit] ?? Number.NaN));
    // The verifier works once an hour, and its other calls find that there is nothing to do.
    const working = name === 'Verifier' ? MINUTES_A_MONTH / 60 : runs;
    const idle = await usageOf(rig, () => functions.invoke(id, { source: 'aws.events' }));
    items.push([`${name} runs`, runs, totalOf(itemsOf(weighted([working / runs, usage], [1 - working / runs, idle])))]);
  }
  return items;
}

/** What one stack costs a month whatever its traffic, from the resources in its template. */
export async function printFixedCosts(rig: Rig): Promise<void> {
  const { template } = rig.stack;
  const alarmMetrics = template.idsOf('AWS::CloudWatch::Alarm').map((id) => {
    const { Metrics } = template.properties<{ Metrics?: { MetricStat?: object }[] }>(id);
    return Metrics?.filter(({ MetricStat }) => MetricStat).length ?? 1;
  });
  // `Outcomes` and `Reasons` are one metric for each status and each reason.
  const metrics =
    Object.keys(METRIC_UNITS).length - 2 + Object.keys(REASONS).length + Object.values(REASONS).flat().length;
  const items: Item[] = [
    ['KMS keys', template.idsOf('AWS::KMS::Key').length, PRICES.keyMonth],
    ['Metrics that alarms watch', sum(alarmMetrics), PRICES.alarmMetricMonth],
    ['Dashboards', template.idsOf('AWS::CloudWatch::Dashboard').length, PRICES.dashboardMonth],
    ['Custom metrics, if every one is written every hour', metrics, PRICES.metricMonth],
    ...(await scheduledRuns(rig)),
  ];
  printTable([
    ['Item', 'Count', 'A month'],
    ...items.map((item) => [item[0], item[1], `$${fixed(totalOf([item]), 2)}`]),
    ['**Total**', '', `**$${fixed(totalOf(items), 2)}**`],
  ]);
}
