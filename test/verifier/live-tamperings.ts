import { GetQueueAttributesCommand, SetQueueAttributesCommand } from '@aws-sdk/client-sqs';
import { onTestFinished, vi } from 'vitest';
import { intrude } from './busy.ts';

const grant = (Action, Resource = '*') => ({ Effect: 'Allow', Action, Resource });

/** Gives the definition's text to `change`, in the template from which the local stack answers for what is live. */
const redefine = (change) => (live) => {
  const machine = live('SelectorStateMachine', 'StepFunctions::StateMachine');
  const definition = JSON.parse(live.resolve(machine.DefinitionString));
  change(definition.States, definition);
  machine.DefinitionString = JSON.stringify(definition);
};

const editCatalog = (pattern, from, to) => async (_live, busy) => {
  const { item, put } = await intrude(busy, busy.services.deployment.catalogTable);
  const stored = item(pattern);
  await put({ ...stored, body: { S: stored.body.S.replace(from, to) } });
};

/** Each row: what was done, what each check that must fail has to say, and the deed. */
export const LIVE_TAMPERINGS = [
  [
    'a manifest that grants more',
    { release: 'its signature or manifest does not check out' },
    editCatalog('^manifest', '"roles":["customer"]', '"roles":["customer","guest"]'),
  ],
  [
    'a definition that goes round Validate',
    { definition: /"Decode" is not as it was deployed.*validate-first/s },
    redefine((states) => Object.assign(states.Decode, { Next: 'Route' })),
  ],
  [
    'an action that was given a model, and a role that others can assume',
    { roles: /allows what the template did not.*others can assume it.*action-calls-no-model/s },
    (live) => {
      const role = live('SelectorActionslookuporder', 'IAM::Role');
      role.Policies = [{ PolicyName: 'extra', PolicyDocument: { Statement: [grant('bedrock:InvokeModel')] } }];
      role.AssumeRolePolicyDocument.Statement.push({ ...grant('sts:AssumeRole'), Principal: { AWS: '111122223333' } });
    },
  ],
  [
    'swapped code, an added variable and a rebound table',
    {
      code: /(?=.*the action escalate runs code that the release did not sign)(?=.*NODE_OPTIONS of SelectorValidate)/s,
      bindings: 'the binding "orders" of the action lookup_order is not the signed one',
    },
    (live) => {
      live('SelectorActionsescalate').Code = live('SelectorActionsresetpassword').Code;
      live('SelectorValidate').Environment.Variables.NODE_OPTIONS = '--require /tmp/x.js';
      live('SelectorActionslookuporder').Environment.Variables.BINDING_orders = 'theirs';
    },
  ],
  [
    'another issuer, an open route, a new route, a swapped integration and a frozen stage',
    {
      entrances: new RegExp(
        [
          'Issuer of the authorizer',
          'AuthorizationType of the route POST /requests ',
          'route GET /all was not deployed',
        ]
          .concat('IntegrationUri of the integration', 'AutoDeploy of the stage')
          .map((words) => `(?=.*${words})`)
          .join(''),
        's',
      ),
    },
    (live) => {
      live('SelectorApi', 'ApiGatewayV2::Stage').AutoDeploy = false;
      live('SelectorApi', 'ApiGatewayV2::Authorizer').JwtConfiguration.Issuer = 'https://issuer.example';
      live('SelectorApiHttpApiPOSTrequests', 'ApiGatewayV2::Route').AuthorizationType = 'NONE';
      live('SelectorApiHttpApiGETactions', 'ApiGatewayV2::Route').RouteKey = 'GET /all';
      live('SelectorApi', 'ApiGatewayV2::Integration').IntegrationUri = 'arn:aws:lambda:us-east-1:1:function:theirs';
    },
  ],
  [
    'an email queue that feeds the trusted function, and a function that anyone can invoke',
    { entrances: /(?=.*PortalTickets\w+ is fed by \S+EmailTickets)(?=.*ApiHandler\w+ can be invoked by \*)/s },
    (live) => {
      const feed = (name) => live(`Selector${name}Tickets`, 'Lambda::EventSourceMapping');
      feed('Email').FunctionName = feed('Portal').FunctionName;
      live('SelectorApi', 'Lambda::Permission').Principal = '*';
    },
  ],
  [
    'queues that are open to everyone, or have no policy',
    { entrances: /(?=.*PortalTicketsQueue\w+ allows what the template did not)(?=.*Outcomes\w+ has lost a Deny)/s },
    async (_live, { stack, sources }) => {
      const { sqs } = sources();
      async function edit(output, change) {
        const QueueUrl = stack.template.output(output);
        const { Attributes } = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['Policy'] }));
        const set = (Policy) => sqs.send(new SetQueueAttributesCommand({ QueueUrl, Attributes: { Policy } }));
        onTestFinished(() => set(Attributes.Policy));
        await set(JSON.stringify({ Statement: change(JSON.parse(Attributes.Policy).Statement) }));
      }
      await edit('PortalTicketsUrl', (given) => [...given, { ...grant('sqs:SendMessage'), Principal: '*' }]);
      await edit('OutcomesQueueUrl', () => []);
    },
  ],
  [
    'a Validate that allows everything',
    { fixtures: /policy drift, \w+: ok, not not_permitted/ },
    (_live, { stack: { functions } }) => {
      const invoke = functions.invoke.bind(functions);
      vi.spyOn(functions, 'invoke').mockImplementation(async (id, event) =>
        id.startsWith('SelectorTwin') ? event.map(() => ({ allowed: true, reason: 'ok' })) : invoke(id, event),
      );
    },
  ],
];
