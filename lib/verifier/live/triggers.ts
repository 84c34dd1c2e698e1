import {
  GetPolicyCommand,
  type LambdaClient,
  paginateListEventSourceMappings,
  ResourceNotFoundException,
} from '@aws-sdk/client-lambda';
import pMap from 'p-map';
import { type Resource, refersTo } from '../../proof/inventory.ts';
import { TYPES } from '../../proof/names.ts';
import type { FunctionPart } from '../../proof/parts.ts';
import { at, entries, list, parseJson } from '../../proof/template.ts';
import { fail, type Observation, pass } from '../report.ts';
import type { Sources } from '../sources.ts';
import { type Deployed, isAsDeployed } from './deployed.ts';

async function readStatements(client: LambdaClient, FunctionName: string): Promise<unknown[]> {
  try {
    return list(at(parseJson((await client.send(new GetPolicyCommand({ FunctionName }))).Policy), 'Statement'));
  } catch (error) {
    // This is how Lambda says that a function has no policy.
    if (error instanceof ResourceNotFoundException) return [];
    throw error;
  }
}

async function readEventSources(client: LambdaClient, FunctionName: string): Promise<unknown[]> {
  const sources: unknown[] = [];
  for await (const { EventSourceMappings = [] } of paginateListEventSourceMappings({ client }, { FunctionName })) {
    sources.push(...EventSourceMappings.map(({ EventSourceArn }) => EventSourceArn));
  }
  return sources;
}

/** Lambda turns an account's number into its root's ARN. */
const accountOr = (principal: unknown): string => String(principal).replace(/^arn:[^:]*:iam::(\d+):root$/, '$1');

function principalOf(statement: unknown): string {
  const principal = at(statement, 'Principal');
  return accountOr(at(principal, 'Service') ?? at(principal, 'AWS') ?? principal);
}

function isFrom(statement: unknown, { properties }: Resource): boolean {
  const conditions = entries(at(statement, 'Condition')).flatMap(([, byKey]) => entries(byKey));
  const [, sourceArn] = conditions.find(([key]) => key.toLowerCase() === 'aws:sourcearn') ?? [];
  return (
    isAsDeployed(principalOf(statement), accountOr(properties.Principal)) &&
    isAsDeployed(at(statement, 'Action'), properties.Action) &&
    isAsDeployed(sourceArn, properties.SourceArn)
  );
}

/** Fails any event source or permission that a function has and the template didn't give it. */
export async function checkTriggers({ lambda }: Sources, deployed: Deployed): Promise<Observation[]> {
  const check = async ({ id }: FunctionPart): Promise<Observation[]> => {
    const fn = deployed.resource(id);
    const given = (type: string): Resource[] =>
      deployed.resources.filter((it) => it.type === type && refersTo(it.properties.FunctionName, fn));
    const sources = (await readEventSources(lambda, fn.ref)).map((arn) =>
      given(TYPES.eventSource).some(({ properties }) => isAsDeployed(arn, properties.EventSourceArn))
        ? pass('event sources')
        : fail(`${id} is fed by ${arn}, which was not deployed`),
    );
    const permissions = (await readStatements(lambda, fn.ref)).map((statement) =>
      given(TYPES.permission).some((permission) => isFrom(statement, permission))
        ? pass("functions' permissions")
        : fail(`${id} can be invoked by ${principalOf(statement)} in a way that was not deployed`),
    );
    return [...sources, ...permissions];
  };
  // Lambda allows an account 15 such calls a second.
  return (await pMap(deployed.parts.functions, check, { concurrency: 1 })).flat();
}
