import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Duration } from 'aws-cdk-lib';
import { HttpMethod, type IHttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { expectKnownRole, Mistakes, matches } from '../catalog/mistakes.ts';
import { CatalogFunction, type IActionFunction } from './action-function.ts';
import { createHttpApi } from './api.ts';
import { bundleWrapped } from './bundles.ts';
import type { Core } from './core.ts';
import { INTAKE_TIMEOUT, IntakeQueue } from './intake-queue.ts';
import type { Machine } from './machine.ts';
import { intakeFiles } from './steps.ts';
import { acknowledge, allowException } from './validation.ts';

const REQUESTS_PER_SECOND = 50;

/** The most that SQS allows. It would count a wait as a try, so the reader does the counting. */
const MAX_RECEIVES = 1000;

export interface WebhookProps {
  /** The file, from the catalog's folder, whose default export is `defineWebhook({ ... })`. */
  readonly file: string;
  /** The route, such as `/webhooks/github`. It takes POST. */
  readonly path: string;
  /** The role of every request from this webhook. */
  readonly role: string;
}

/** A webhook's two functions, to grant them access and bind resources to them. */
export interface IWebhook {
  readonly url: string;
  /** Runs `verify` and `toEvent`. Anyone can make it run, so grant it only the signing secret. */
  readonly receiver: IActionFunction;
  /** Runs `toRequest`. */
  readonly reader: IActionFunction;
}

/** A public route, the FIFO queue behind it, and the function that turns the queue's events into requests. */
export class WebhookIntake extends IntakeQueue implements IWebhook {
  readonly api: IHttpApi;
  readonly url: string;
  readonly receiver: CatalogFunction;
  readonly reader: CatalogFunction;

  constructor(machine: Machine, id: string, props: WebhookProps) {
    const { core } = machine;
    super(core, id, { fifo: true }, MAX_RECEIVES);
    const file = checkedFile(core, id, props);
    const bundles = bundleWrapped({
      Receiver: { file, wrapper: 'webhook-receiver' },
      Reader: { file, wrapper: 'webhook-reader', argument: props.role },
    });
    const createFunction = (name: string, description: string, timeout: Duration): CatalogFunction => {
      const files = { 'index.js': bundles.get(name) as Uint8Array, ...intakeFiles(core.manifest) };
      const fn = new CatalogFunction(this, name, core, { description, timeout, files });
      fn.set('eventsQueue', this.queue.queueUrl);
      return fn;
    };

    // Senders commonly give up after 10 s.
    this.receiver = createFunction('Receiver', `Verifies and queues the deliveries of ${id}`, Duration.seconds(9));
    this.receiver.allow(['sqs:SendMessage'], [this.queue.queueArn]);
    this.reader = createFunction('Reader', `Turns the events of ${id} into requests`, INTAKE_TIMEOUT);
    // Its role is in its bundle. This is for `catalog audit`, which reads the template.
    this.reader.lambda.addEnvironment(
      'SOURCE',
      JSON.stringify({ role: props.role, file: props.file, path: props.path }),
    );
    machine.grantIntake(this.reader, `webhook:${id}`);
    core.ledger.grant(this.reader, { read: ['rate'] });
    this.reader.set('deadLetterQueue', this.deadLetterQueue.queueUrl);
    this.reader.allow(['sqs:SendMessage'], [this.deadLetterQueue.queueArn]);
    // In a batch, an event that has to wait would hold up those of other groups.
    this.feed(this.reader, 1);

    // An API of its own, so that strangers' calls can't use up the limit of signed-in callers.
    const api = createHttpApi(this, core, { apiName: `${core.service}-${id}` }, REQUESTS_PER_SECOND);
    const integration = new HttpLambdaIntegration('Receiver', this.receiver.lambda);
    const reason = `No authorizer sees the body. verify() in ${props.file} must accept its signature before anything is queued: review that code.`;
    for (const route of api.addRoutes({ path: props.path, methods: [HttpMethod.POST], integration })) {
      allowException(route, 'routes-authenticated', reason);
      acknowledge(route, 'AwsSolutions-APIG4', reason);
    }
    this.api = api;
    this.url = `${api.apiEndpoint}${props.path}`;
  }
}

function checkedFile({ catalog, manifest: { roles } }: Core, id: string, { file, path, role }: WebhookProps): string {
  const mistakes = new Mistakes();
  const expect = mistakes.in(`webhook ${id}`);
  const source = resolve(catalog.dir, file ?? 'webhook.ts');
  expectKnownRole(role, roles, 'role', expect);
  expect(matches(path, /^(\/[\w-]+)+$/), 'path', `"${path}" is not a fixed path such as /webhooks/github.`);
  expect(file && existsSync(source), 'file', `there is no ${source}. Name a file in the catalog's folder.`);
  mistakes.throwIfAny();
  return source;
}
