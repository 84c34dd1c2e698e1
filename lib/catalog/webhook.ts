import type { ActionContext } from './action.ts';

/** A call to a webhook's route. Anyone can send one. */
export interface Delivery {
  /** The exact bytes that were sent, which are what a signature covers. */
  readonly body: Buffer;
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | undefined>>;
}

export type WebhookContext = Pick<ActionContext, 'resource'>;

export interface WebhookRequest {
  /** A second request with this key and subject is dropped. */
  readonly key: string;
  readonly text: string;
  /** Who the sender says is asking. It counts as verified, and binds as the API's subject of that name would. */
  readonly subject: string;
  /** Values of the catalog's facts. They count as verified too, so take none from what a requester writes. */
  readonly facts: Readonly<Record<string, unknown>>;
}

/** Turns another service's calls into requests. `verify` and `toEvent` run while it waits, and `toRequest` later. */
export interface Webhook<Event = unknown> {
  /** Checks the signature. The route has no other authentication, and nothing else runs unless this gives true. */
  verify(delivery: Delivery, context: WebhookContext): boolean | Promise<boolean>;
  /** The JSON to queue, or nothing to ignore the delivery. A group's events reach `toRequest` one at a time. */
  toEvent(delivery: Delivery): { readonly event: Event; readonly group: string } | undefined;
  /** The request, or nothing to drop the event. If this throws, the event comes again: five times in all. */
  toRequest(event: Event, context: WebhookContext): Promise<WebhookRequest | undefined>;
}

/** Declares a webhook, for `addWebhook`. */
export function defineWebhook<Event>(webhook: Webhook<Event>): Webhook<Event> {
  return webhook;
}

/** Throw this from `toRequest` to say when the event should come again, as when a rate limit ends. It uses up no try. */
export class RetryLater extends Error {
  override readonly name: string = 'RetryLater';

  constructor(
    readonly seconds: number,
    options?: ErrorOptions,
  ) {
    super(`Try again in ${seconds} s.`, options);
  }
}
