import type { Context } from 'aws-lambda';
import { settings } from '../lib/settings.ts';
import { sweepDue } from '../lib/steps/sweep.ts';
import { connectBasics, connectCatalog, connectDelivery, connectExecutions } from '../lib/store/services.ts';

const STOP_WITH_MS_LEFT = 10_000;

const { mode, verboseHistory, release } = settings;
const services = {
  ...connectBasics(settings),
  ...connectDelivery(settings),
  executions: connectExecutions(settings),
  catalog: connectCatalog(settings),
  release,
  mode,
  verboseHistory,
};

export const handler = (_event: unknown, context: Context): Promise<void> =>
  sweepDue(services, () => context.getRemainingTimeInMillis() >= STOP_WITH_MS_LEFT);
