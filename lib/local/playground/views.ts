// What the server sends to the page.
import { basename } from 'node:path';
import type { StateMachineDefinition } from 'aws-local-stepfunctions';
import type { SampleCaller } from '../../catalog/catalog.ts';
import type { Manifest } from '../../core/manifest.ts';
import type { Outcome } from '../../core/outcome.ts';
import type { Circumstances } from '../../core/release.ts';
import { currentOutcome, STATUS_SLOTS } from '../../core/status.ts';
import type { LocalStack } from '../stack.ts';

const RECENT_REQUESTS = 8;
const MAX_SUMMARY_LENGTH = 200;

export interface ReloadState {
  readonly isBusy: boolean;
  /** Why the catalog on disk is not the one being served. */
  readonly mistake?: string;
}

/** What changes only with a reload. */
export interface CatalogView {
  readonly manifest: Manifest;
  readonly sampleCaller: SampleCaller;
  readonly definition: StateMachineDefinition;
}

export interface RequestSummary extends Pick<Outcome, 'requestId' | 'status'> {
  /** Absent once it has been erased. */
  readonly text?: string;
}

/** What the page asks for again and again. */
export interface Overview {
  /** Differs after each reload. */
  readonly revision: string;
  readonly reload: ReloadState;
  readonly revoked?: Circumstances['revoked'];
  /** The newest first, by whichever way they came in. */
  readonly recent: readonly RequestSummary[];
}

export function catalogView({ manifest, template, stepFunctions }: LocalStack): CatalogView {
  return { manifest, sampleCaller: template.assembly.sampleCaller, definition: stepFunctions.engine.definition };
}

export async function overview(stack: LocalStack, reload: ReloadState): Promise<Overview> {
  const { ledger, releases, deployment } = stack.services;
  const summarize = async (requestId: string): Promise<RequestSummary[]> => {
    const entries = await ledger.read({ requestId }, STATUS_SLOTS);
    const status = currentOutcome(requestId, entries)?.status;
    return status ? [{ requestId, status, text: entries.request?.content?.text.slice(0, MAX_SUMMARY_LENGTH) }] : [];
  };
  const newest = [...stack.stepFunctions.executions.keys()].slice(-RECENT_REQUESTS).reverse();
  return {
    revision: basename(stack.template.assembly.dir),
    reload,
    revoked: (await releases.load(deployment.release, { upToDate: true }))?.revoked,
    recent: (await Promise.all(newest.map(summarize))).flat(),
  };
}
