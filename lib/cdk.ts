export type { IActionFunction } from './infra/action-function.ts';
export { ActionSelector, type Resources } from './infra/action-selector.ts';
export { addSelectorStacks, type EnvironmentConfig, type SelectorStacksProps } from './infra/environments.ts';
export type { TicketQueueProps } from './infra/intake-queue.ts';
export type { ActionOptions, ActionSelectorProps, ApiProps, IssuerProps } from './infra/props.ts';
export type { TableKeys } from './infra/storage.ts';
export { allowException } from './infra/validation.ts';
export type { IWebhook, WebhookProps } from './infra/webhook.ts';
export type { ExceptableRule } from './proof/findings.ts';
