import { setTimeout as sleep } from 'node:timers/promises';
import {
  DescribeExecutionCommand,
  type ExecutionListItem,
  type ExecutionStatus,
  ListExecutionsCommand,
} from '@aws-sdk/client-sfn';
import { executionArn } from '../store/executions.ts';
import type { Sources } from './sources.ts';
import { type Span, timeAt, within } from './timeline.ts';

export interface Execution {
  readonly status?: ExecutionStatus;
  readonly startedAt: string;
  readonly stoppedAt?: string;
}

/** How far the list has been read. It is plain data, so that another invocation can go on from it. */
export interface ListPosition {
  token?: string;
  /** Every execution that stopped after this has been read. */
  reached: string;
  /** The executions that were read and that no request has taken yet, by name. */
  untaken: [string, Execution][];
}

/** Half of what the smallest regions refill, which leaves the rest to the sweeper and the console. */
export const CALLS_A_SECOND = { list: 1, describe: 5 } as const;

const PAGE_SIZE = 1000;

function executionOf({ status, startDate, stopDate }: Partial<ExecutionListItem>): Execution {
  return { status, startedAt: timeAt(Number(startDate)), stoppedAt: stopDate?.toISOString() };
}

/**
 * Step Functions' executions, read back in time in step with the ledger. The list costs a call for each thousand, so
 * an execution is asked for by name only when the list has not shown it.
 */
export class ExecutionList {
  readonly #untaken: Map<string, Execution>;
  readonly #nextCallAt = { list: 0, describe: 0 };
  #token?: string;
  #reached: string;

  constructor(
    readonly sources: Sources,
    readonly window: Span,
    { token, reached, untaken }: ListPosition,
  ) {
    [this.#token, this.#reached, this.#untaken] = [token, reached, new Map(untaken)];
  }

  get position(): ListPosition {
    return { token: this.#token, reached: this.#reached, untaken: [...this.#untaken] };
  }

  async readBackTo(time: string): Promise<void> {
    const { sfn, deployment } = this.sources;
    while (this.#reached >= time) {
      await this.#pace('list');
      const input = { stateMachineArn: deployment.stateMachine, maxResults: PAGE_SIZE, nextToken: this.#token };
      const { executions = [], nextToken } = await sfn.send(new ListExecutionsCommand(input));
      for (const item of executions) {
        const execution = executionOf(item);
        if (within(this.window, execution.startedAt)) this.#untaken.set(item.name ?? '', execution);
      }
      this.#token = nextToken;
      // The list is in order of stopping, so a running execution says nothing of how far it has got.
      this.#reached = nextToken ? (executions.at(-1)?.stopDate?.toISOString() ?? this.#reached) : '';
    }
  }

  take(requestId: string): Execution | undefined {
    const execution = this.#untaken.get(requestId);
    this.#untaken.delete(requestId);
    return execution;
  }

  /** The names of the untaken executions that started after this time. */
  untakenAfter(time: string): string[] {
    return [...this.#untaken].flatMap(([name, { startedAt }]) => (startedAt > time ? [name] : []));
  }

  async describe(requestId: string): Promise<Execution | undefined> {
    const { sfn, deployment } = this.sources;
    await this.#pace('describe');
    const input = { executionArn: executionArn(deployment.stateMachine, requestId) };
    return sfn.send(new DescribeExecutionCommand(input)).then(executionOf, (error: Error) => {
      if (error.name !== 'ExecutionDoesNotExist') throw error;
      return undefined;
    });
  }

  async #pace(call: keyof typeof CALLS_A_SECOND): Promise<void> {
    const wait = this.#nextCallAt[call] - performance.now();
    if (wait > 0) await sleep(wait);
    this.#nextCallAt[call] = performance.now() + 1000 / CALLS_A_SECOND[call];
  }
}
