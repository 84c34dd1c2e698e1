export { type Action, type ActionContext, defineAction, FailedBeforeEffect } from './catalog/action.ts';
export { type Catalog, defineCatalog } from './catalog/catalog.ts';
export { closed, free, fromCaller, fromFact, type Param, path, period, quoted } from './catalog/params.ts';
export { date, dateTime, duration, money, phone, time, url } from './catalog/value-params.ts';
export {
  type Delivery,
  defineWebhook,
  RetryLater,
  type Webhook,
  type WebhookContext,
  type WebhookRequest,
} from './catalog/webhook.ts';
export type { Reader } from './core/locales.ts';
export type { Period } from './core/manifest.ts';
export type { Wording } from './core/messages.ts';
export type { Outcome, Reason, Status } from './core/outcome.ts';
export { formatMoney } from './core/values/money.ts';
