import type { Handler } from 'aws-lambda';
import type { Webhook } from '../lib/catalog/webhook.ts';
import { takeEvents } from '../lib/intake/webhook.ts';
import { readBindings, readIntake, settings } from '../lib/settings.ts';
import { connectBasics, connectExecutions, connectQueues } from '../lib/store/services.ts';

/** Makes the handler of a webhook's queue. */
export function wrap(webhook: Webhook, role: string): Handler {
  const { eventsQueue, deadLetterQueue } = settings;
  const services = { ...connectBasics(settings), executions: connectExecutions(settings), sqs: connectQueues() };
  return takeEvents.bind(null, {
    ...services,
    webhook,
    role,
    bindings: readBindings(),
    intake: readIntake(),
    eventsQueue,
    deadLetterQueue,
  });
}
