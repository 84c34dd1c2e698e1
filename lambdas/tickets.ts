import { takeTickets } from '../lib/intake/queue/consume.ts';
import { settings } from '../lib/settings.ts';
import { connectBasics, connectExecutions, connectQueues } from '../lib/store/services.ts';

const { intake, queueSource } = settings;

export const handler = takeTickets.bind(null, {
  ...connectBasics(settings),
  executions: connectExecutions(settings),
  sqs: connectQueues(),
  intake,
  queueSource,
});
