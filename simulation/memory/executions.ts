import type { ExecutionStatus } from '@aws-sdk/client-sfn';
import type { Executions } from '../../lib/store/executions.ts';
import { namedError } from './clock.ts';
import { type Network, reliableNetwork } from './network.ts';

/** Step Functions' bookkeeping: one run for each name, its status, and the task tokens that runs wait on. */
export class MemoryExecutions implements Executions {
  readonly statuses = new Map<string, ExecutionStatus>();
  readonly #waits = new Map<string, (approved: boolean | 'ask_next') => void>();

  constructor(
    readonly run: (requestId: string) => Promise<void>,
    readonly network: Network = reliableNetwork,
  ) {}

  start(requestId: string): Promise<void> {
    return this.network('executions.start', () => {
      if (this.statuses.has(requestId)) return;
      this.statuses.set(requestId, 'RUNNING');
      this.run(requestId).then(
        () => this.end(requestId, 'SUCCEEDED'),
        () => this.end(requestId, 'FAILED'),
      );
    });
  }

  status(requestId: string): Promise<ExecutionStatus | undefined> {
    return this.network('executions.status', () => this.statuses.get(requestId));
  }

  resume(taskToken: string, approved: boolean | 'ask_next'): Promise<void> {
    return this.network('executions.resume', () => this.#waits.get(taskToken)?.(approved));
  }

  /** Ends a run that has not ended. A function that it called goes on. */
  end(requestId: string, status: ExecutionStatus): void {
    if (this.statuses.get(requestId) === 'RUNNING') this.statuses.set(requestId, status);
  }

  /** Hands out a new task token, and waits for its answer. */
  waitForToken(handOut: (token: string) => Promise<unknown>): Promise<void> {
    return new Promise((resolve, reject) => {
      const token = `token-${this.#waits.size}`;
      this.#waits.set(token, (approved) =>
        approved === true ? resolve() : reject(namedError(approved ? 'NextApprover' : 'ApprovalDenied')),
      );
      handOut(token).catch(reject);
    });
  }
}
