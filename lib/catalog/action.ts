import type { Reader } from '../core/locales.ts';
import type { Effect } from '../core/manifest.ts';
import type { Param } from './params.ts';

export type Params = Readonly<Record<string, Param>>;

export type ValuesOf<P extends Params> = { [Name in keyof P]: P[Name] extends Param<infer T> ? T : never };

/** What a handler knows besides its parameters. */
export interface ActionContext {
  /** The same on every attempt at this request. Pass it to other services as their idempotency key. */
  readonly operationId: string;
  readonly requestId: string;
  /** The request as it arrived, to hand to a person. Nothing here is validated, so don't act on it. */
  readonly request: {
    readonly text: string;
    readonly subject: string;
    readonly verified: boolean;
    readonly ticketId?: string;
  };
  /** The signed value that the catalog's `resources.ts` bound to this name. */
  resource(name: string): string;
}

export interface Action<P extends Params = Params, Result = unknown> {
  /** Lower-case letters, digits and underscores. */
  readonly id: string;
  /** What the action does, written for the model. */
  readonly description: string;
  /** Requests that ask for this action. */
  readonly examples?: readonly string[];
  /** `read` and `idempotent` handlers are retried. A `once` handler never is. */
  readonly effect: Effect;
  readonly params: P;
  /** Holds the action until someone else in the role `by` approves it, or the `'requester'` confirms it. */
  readonly approval?: {
    readonly by: string;
    /** @default one day */
    readonly expiresInSeconds?: number;
  };
  /** Does the work. The result must be JSON, and no model ever sees it. */
  readonly handler: (params: ValuesOf<P>, context: ActionContext) => Result | Promise<Result>;
  /** The message for the requester, whose locale and zone come last. */
  readonly reply: (result: Result, params: ValuesOf<P>, reader: Reader) => string;
}

/** An action once it is declared. A test may call its `reply` with no reader. */
export type DeclaredAction<P extends Params, Result> = Action<P, Result> & {
  readonly reply: (result: Result, params: ValuesOf<P>) => string;
};

/** Declares an action. The handler's and the reply's types follow from `params`. */
export function defineAction<P extends Params, Result>(action: Action<P, Result>): DeclaredAction<P, Result> {
  return action as DeclaredAction<P, Result>;
}

/** Throw this from a handler that is sure it changed nothing. The outcome is then `failed`, not `outcome_unknown`. */
export class FailedBeforeEffect extends Error {
  override readonly name: string = 'FailedBeforeEffect';
}
