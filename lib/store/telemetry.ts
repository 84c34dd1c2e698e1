import { Metrics } from '@aws-lambda-powertools/metrics';

export const METRIC_NAMESPACE = 'ActionSelector';

/** Every metric has the dimension `service`. `Outcomes` also has `status`, and `Reasons` has `reason`. */
export const METRIC_UNITS = {
  Outcomes: 'Count',
  Reasons: 'Count',
  SharedLimitReached: 'Count',
  Latency: 'Milliseconds',
  InputTokens: 'Count',
  OutputTokens: 'Count',
  Tokens: 'Count',
  ModelLatency: 'Milliseconds',
  RecoveryLag: 'Seconds',
  ExpiryLag: 'Seconds',
  ResultsLost: 'Count',
  ReleaseDaysLeft: 'Count',
  VerifierFailed: 'Count',
  VerifierConcluded: 'Count',
  OldestCheckDays: 'Count',
} as const;

export type MetricName = keyof typeof METRIC_UNITS;

/** Structured logs. They carry the request's id, and never its text or values. */
export type Log = Record<'info' | 'warn' | 'error', (message: string, details: Record<string, unknown>) => void>;

/** Writes metrics to the log, from where CloudWatch reads them. */
export function measure(values: Partial<Record<MetricName, number>>, dimensions: Record<string, string> = {}): void {
  const metrics = new Metrics({ namespace: METRIC_NAMESPACE });
  for (const [name, value] of Object.entries(dimensions)) metrics.addDimension(name, value);
  for (const [name, value] of Object.entries(values)) metrics.addMetric(name, METRIC_UNITS[name as MetricName], value);
  metrics.publishStoredMetrics();
}
