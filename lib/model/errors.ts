/** Our name for the throttling that lasts until the next day. */
export const DAILY_QUOTA_SPENT = 'DailyQuotaSpent';

const BUSY = ['ThrottlingException', 'ModelNotReadyException', 'ServiceUnavailableException'];
const FINAL = [
  'ModelErrorException',
  'ModelTimeoutException',
  'ValidationException',
  'AccessDeniedException',
  'ResourceNotFoundException',
  'AbortError',
  DAILY_QUOTA_SPENT,
  // A local model that is set up wrongly, or whose server is not running.
  'UsageError',
];

/** Bedrock tells a spent day from a busy minute only in the message. */
export function isDailyQuotaSpent({ name, message }: Error): boolean {
  return name === 'ThrottlingException' && /\bper[ -]day\b|\bdaily\b/i.test(message);
}

/**
 * `busy`: the model did not run, so wait for as long as it takes. `final`: asking again would fail again, or pay twice.
 * `passing`: a fault of the service or the network, worth a few more tries.
 */
export function kindOfModelError(error: Error): 'busy' | 'final' | 'passing' {
  if (isDailyQuotaSpent(error)) return 'final';
  if (BUSY.includes(error.name)) return 'busy';
  return FINAL.includes(error.name) ? 'final' : 'passing';
}
