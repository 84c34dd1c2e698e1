import type { Outcome } from '../core/outcome.ts';
import { answerApproval } from '../intake/http/approvals.ts';
import { LOCAL_ISSUER } from './issuer.ts';
import { type ModelAnswer, ScriptedModel } from './scripted-model.ts';
import { type Asker, LocalStack } from './stack.ts';
import { synthesize } from './synthesize.ts';

/** One request. Whatever it leaves out is taken from the catalog's sample caller. */
export interface TestRequest extends Asker {
  /** What the model answers: `chooses(...)`, `abstains()`, or any Converse reply or error. */
  readonly model: ModelAnswer;
}

/** A catalog's real state machine and bundles, running on sample data with a scripted model. */
export interface TestSelector {
  /** Follows a request until it ends, or waits for an approval. */
  run(text: string, request: TestRequest): Promise<Outcome>;
  /** Answers a waiting request as this person, and follows it to its end. It throws if they may not answer. */
  answer(requestId: string, answer: { subject: string; roles?: readonly string[]; approve: boolean }): Promise<Outcome>;
  /** Pass this to any AWS SDK client, to look at the local tables, queues and buckets. */
  readonly clientConfig: {
    endpoint?: string;
    region?: string;
    credentials?: { accessKeyId: string; secretAccessKey: string };
  };
  /** What `resources.ts` bound to an action under this name, such as a table's name. */
  resource(action: string, name: string): string;
  close(): Promise<void>;
}

/** Starts a catalog for tests. The first start after a change to it takes some seconds, to synthesize. */
export async function startSelector({ catalog }: { catalog: string }): Promise<TestSelector> {
  const model = new ScriptedModel();
  const stack = await LocalStack.start({
    assembly: await synthesize({ catalog }),
    model: model.ask,
    retryPauseMs: 0,
    onLog,
  });
  const { services } = stack;
  const signed = await services.releases.store.release(services.deployment.release);
  return {
    run: async (text, { model: answer, ...asker }) => (await stack.send(model.on(text, answer), asker)).outcome,
    async answer(requestId, { subject, roles = [], approve }) {
      const caller = { issuer: LOCAL_ISSUER, subject, roles, claims: {}, verified: true };
      await answerApproval(services, caller, requestId, { approve });
      await stack.stepFunctions.executions.get(requestId)?.ended();
      return (await stack.runOf(requestId)).outcome;
    },
    clientConfig: services.clientConfig,
    resource(action, name) {
      const value = signed?.release.actions[action]?.bindings[name];
      if (value === undefined) throw new Error(`Nothing is bound to the action ${action} as "${name}".`);
      return value;
    },
    close: stack.close,
  };
}

/** A handler's error would otherwise show only as a failed outcome. */
function onLog(_functionId: string, line: string): void {
  if (line.includes('"level":"ERROR"')) console.error(line);
}
