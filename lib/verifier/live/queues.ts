import { GetQueueAttributesCommand } from '@aws-sdk/client-sqs';
import pMap from 'p-map';
import type { Resource } from '../../proof/inventory.ts';
import { at, entries, list, parseJson, texts } from '../../proof/template.ts';
import { firstFailure, type Observation } from '../report.ts';
import type { Sources } from '../sources.ts';
import { type Deployed, isAsDeployed } from './deployed.ts';

/** A policy as single principals and actions, since SQS reorders lists and respells accounts. */
function clausesOf(document: unknown, effect: 'Allow' | 'Deny'): object[] {
  const statements = list(at(document, 'Statement')).filter((it) => at(it, 'Effect') === effect);
  return statements.flatMap((statement) => {
    const { Sid: _, Principal = { none: '' }, Action = '', ...rest } = statement as Record<string, unknown>;
    const principals = entries(Principal === '*' ? { AWS: '*' } : Principal).flatMap(([kind, names]) =>
      texts(names).map((name) => `${kind} ${name.replace(/^arn:[^:]*:iam::(\d+):root$/, '$1')}`),
    );
    return principals.flatMap((principal) =>
      texts(Action).map((action) => ({ ...rest, principal, action: action.toLowerCase() })),
    );
  });
}

function compare(queue: Resource, live: Partial<Record<string, string>>, deployed: Deployed): Observation {
  const given = deployed.resources
    .filter(({ type }) => /^AWS::SQS::Queue(Inline)?Policy$/.test(type))
    .filter(({ properties }) => texts(properties.Queues ?? properties.Queue).includes(queue.ref))
    .map(({ properties }) => properties.PolicyDocument);
  const now = (effect: 'Allow' | 'Deny'): object[] => clausesOf(parseJson(live.Policy), effect);
  const then = (effect: 'Allow' | 'Deny'): object[] => given.flatMap((document) => clausesOf(document, effect));
  const deadLetters = (policy: unknown): unknown => at(policy, 'deadLetterTargetArn');
  return firstFailure(
    [
      [
        now('Allow').some((clause) => !then('Allow').some((it) => isAsDeployed(clause, it))),
        `the policy of ${queue.id} allows what the template did not`,
      ],
      [
        then('Deny').some((clause) => !now('Deny').some((it) => isAsDeployed(it, clause))),
        `the policy of ${queue.id} has lost a Deny`,
      ],
      [
        !isAsDeployed(deadLetters(parseJson(live.RedrivePolicy)), deadLetters(queue.properties.RedrivePolicy)),
        `the dead letters of ${queue.id} go elsewhere than was deployed`,
      ],
    ],
    'queues',
  );
}

/** Holds who may use each queue, and where its dead letters go, to the template. */
export function checkQueues({ sqs }: Sources, deployed: Deployed): Promise<Observation[]> {
  const check = async (id: string): Promise<Observation> => {
    const queue = deployed.resource(id);
    const { Attributes = {} } = await sqs.send(
      new GetQueueAttributesCommand({ QueueUrl: queue.ref, AttributeNames: ['All'] }),
    );
    return compare(queue, Attributes, deployed);
  };
  return pMap(deployed.parts.queues, check, { concurrency: 4 });
}
