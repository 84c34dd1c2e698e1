import {
  type ApiGatewayV2Client,
  GetAuthorizersCommand,
  GetIntegrationsCommand,
  GetRoutesCommand,
  GetStagesCommand,
} from '@aws-sdk/client-apigatewayv2';
import type { Resource } from '../../proof/inventory.ts';
import { TYPES } from '../../proof/names.ts';
import { at, list } from '../../proof/template.ts';
import { fail, type Observation, pass } from '../report.ts';
import type { Sources } from '../sources.ts';
import { type Deployed, isAsDeployed } from './deployed.ts';

interface Page {
  readonly Items?: readonly object[];
  readonly NextToken?: string;
}

/** A kind of thing in an HTTP API. API Gateway and CloudFormation give its fields the same names. */
interface Kind {
  readonly noun: string;
  readonly type: string;
  read(client: ApiGatewayV2Client, input: { ApiId: string; NextToken?: string }): Promise<Page>;
  liveName(item: object): unknown;
  deployedName(resource: Resource): unknown;
  /** The fields that decide who gets in, and to which function. */
  readonly fields: readonly string[];
}

const KINDS: readonly Kind[] = [
  {
    noun: 'route',
    type: TYPES.route,
    read: (client, input) => client.send(new GetRoutesCommand(input)),
    liveName: (item) => at(item, 'RouteKey'),
    deployedName: ({ properties }) => properties.RouteKey,
    fields: ['AuthorizationType', 'AuthorizerId', 'AuthorizationScopes', 'Target'],
  },
  {
    noun: 'authorizer',
    type: TYPES.authorizer,
    read: (client, input) => client.send(new GetAuthorizersCommand(input)),
    liveName: (item) => at(item, 'AuthorizerId'),
    deployedName: ({ ref }) => ref,
    fields: [
      'AuthorizerType',
      'JwtConfiguration.Issuer',
      'JwtConfiguration.Audience',
      'IdentitySource',
      'AuthorizerUri',
    ],
  },
  {
    noun: 'integration',
    type: TYPES.integration,
    read: (client, input) => client.send(new GetIntegrationsCommand(input)),
    liveName: (item) => at(item, 'IntegrationId'),
    deployedName: ({ ref }) => ref,
    fields: ['IntegrationType', 'IntegrationUri', 'CredentialsArn'],
  },
  {
    noun: 'stage',
    type: 'AWS::ApiGatewayV2::Stage',
    read: (client, input) => client.send(new GetStagesCommand(input)),
    liveName: (item) => at(item, 'StageName'),
    deployedName: ({ properties }) => properties.StageName,
    // Without this, a stage serves an earlier snapshot in place of the routes that were read.
    fields: ['AutoDeploy'],
  },
];

/** A field's values. API Gateway gives "NONE" or an empty list for one that the template leaves out. */
const valuesOf = (item: unknown, field: string): unknown[] =>
  list(at(item, ...field.split('.'))).filter((value) => value !== 'NONE' && value !== '');

async function readAll(client: ApiGatewayV2Client, kind: Kind, ApiId: string): Promise<object[]> {
  const items: object[] = [];
  let NextToken: string | undefined;
  do {
    const page = await kind.read(client, { ApiId, NextToken });
    items.push(...(page.Items ?? []));
    NextToken = page.NextToken;
  } while (NextToken);
  return items;
}

function compare(kind: Kind, live: readonly object[], deployed: readonly Resource[]): Observation[] {
  const names = new Set([...live.map(kind.liveName), ...deployed.map(kind.deployedName)]);
  return [...names].map((name) => {
    const now = live.find((it) => kind.liveName(it) === name);
    const then = deployed.find((it) => kind.deployedName(it) === name);
    if (!then) return fail(`the ${kind.noun} ${name} was not deployed`);
    if (!now) return fail(`the ${kind.noun} ${name} is gone`);
    const changed = kind.fields.find((field) => {
      const [is, was] = [valuesOf(now, field), valuesOf(then.properties, field)];
      return is.length !== was.length || !is.every((value) => was.some((it) => isAsDeployed(value, it)));
    });
    return changed
      ? fail(`the ${changed} of the ${kind.noun} ${name} is not as it was deployed`)
      : pass(`${kind.noun}s`);
  });
}

/** Holds the routes, authorizers, integrations and stages of each of the selector's HTTP APIs to the template. */
export async function checkApis({ apiGateway }: Sources, deployed: Deployed): Promise<Observation[]> {
  const findings: Observation[] = [];
  for (const { ref } of deployed.parts.apis.map((id) => deployed.resource(id))) {
    for (const kind of KINDS) {
      const ours = deployed.resources.filter(({ type, properties }) => type === kind.type && properties.ApiId === ref);
      findings.push(...compare(kind, await readAll(apiGateway, kind, ref), ours));
    }
  }
  return findings;
}
