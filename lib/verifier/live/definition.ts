import { DescribeStateMachineCommand } from '@aws-sdk/client-sfn';
import { at, entries, parseJson } from '../../proof/template.ts';
import { fail, type Observation, pass } from '../report.ts';
import type { Sources } from '../sources.ts';
import { type Deployed, isAsDeployed } from './deployed.ts';

/** Holds the live state machine to the deployed one, state by state, and to `prove`. */
export async function checkDefinition({ sfn, deployment }: Sources, deployed: Deployed): Promise<Observation[]> {
  const machine = deployed.resource(deployed.parts.stateMachine);
  const live = await sfn.send(new DescribeStateMachineCommand({ stateMachineArn: deployment.stateMachine }));
  const [now, then] = [parseJson(live.definition), parseJson(machine.properties.DefinitionString)];

  const names = new Set([now, then].flatMap((definition) => entries(at(definition, 'States')).map(([name]) => name)));
  const states = [...names].map((name) =>
    isAsDeployed(at(now, 'States', name), at(then, 'States', name))
      ? pass('states as deployed')
      : fail(`the state "${name}" is not as it was deployed`),
  );
  const rest = (definition: unknown): object => ({ ...(definition as object), States: {} });
  const drift = [
    ...states,
    ...(isAsDeployed(rest(now), rest(then)) ? [] : [fail('the start or the timeout is not as it was deployed')]),
    ...(isAsDeployed(live.roleArn, machine.properties.RoleArn) ? [] : [fail(`it runs under ${live.roleArn}`)]),
  ];
  return [...drift, ...deployed.proveWith(drift, new Map([[machine.id, { DefinitionString: live.definition }]]))];
}
