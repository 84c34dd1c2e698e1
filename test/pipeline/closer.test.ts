import { afterAll, beforeAll, expect, it } from 'vitest';
import { closeAll } from '../../lib/steps/close.ts';
import { auditCalls } from '../infra/iam-audit.ts';
import { type Effects, startEffects } from '../support/effects.ts';

let fx: Effects;
let stackStatus: string;
const calls = [];
beforeAll(async () => {
  fx = await startEffects();
  fx.intercept = (call, proceed) => {
    calls.push(call);
    return proceed();
  };
  const { services } = fx.stack.gateway;
  const real = services.get('cloudformation');
  services.set('cloudformation', { ...real, DescribeStacks: () => ({ Stacks: [{ StackStatus: stackStatus }] }) });
});
afterAll(() => fx.close());

const StackId = () => fx.stack.services.deployment.stack;
const tell = (RequestType, Roles?) =>
  fx.invoke('CloserFunction', { RequestType, StackId: StackId(), ResourceProperties: { Roles } });
const waiting = async (action) => (await fx.ask(action)).outcome.requestId;
const stateOf = async (requestId) => [
  (await fx.stack.runOf(requestId)).outcome.reason,
  fx.stack.stepFunctions.executions.get(requestId).status,
  fx.deliveriesOf(requestId).length,
];
const WAITING = ['approval_required', 'RUNNING', 0];

it('ends a request when a deploy takes away the role that it waits for, and no other', async () => {
  const [forBoss, forRequester] = [await waiting('approved'), await waiting('confirmed')];
  await tell('Update', ['user', 'boss', 'clerk']);
  expect(await stateOf(forBoss)).toEqual(WAITING);

  await tell('Update', ['user', 'chief']);
  expect([await stateOf(forBoss), await stateOf(forRequester)]).toEqual([['registry_mismatch', 'ABORTED', 1], WAITING]);
});

it('ends every wait in a teardown, but none when an upgrade is rolled back', async () => {
  const requestId = await waiting('approved');
  stackStatus = 'UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS';
  await tell('Delete');
  expect(await stateOf(requestId)).toEqual(WAITING);

  stackStatus = 'DELETE_IN_PROGRESS';
  await tell('Delete');
  expect([await stateOf(requestId), fx.effectsOf(requestId)]).toEqual([['stopped', 'ABORTED', 1], 0]);
  expect([...fx.stack.stepFunctions.executions.values()].filter(({ status }) => status === 'RUNNING')).toEqual([]);
});

it('gives other runs time to end, then stops even one that is no request', async () => {
  const done = [];
  const [stop, pause] = [async (name) => done.push(name), async (ms) => done.push(ms)];
  await closeAll({ running: async () => ['from-the-console'], stop, pause });
  expect(done).toEqual([30_000, 'from-the-console']);
});

it('is deleted after whatever can start a run, and before the state machine', () => {
  const { template } = fx.stack;
  const [closer] = template.idsOf('Custom::ActionSelectorRuns');
  const starters = template
    .idsOf('AWS::Lambda::Function')
    .filter((id) => template.properties(id).Environment.Variables.STATE_MACHINE && !id.startsWith('SelectorCloser'));
  expect(starters.length).toBeGreaterThan(2);
  for (const id of starters) expect(template.resources[id].DependsOn).toContain(closer);
});

it('made no call that IAM would deny', async () => {
  const own = calls.filter(({ caller }) => caller.startsWith('SelectorCloser'));
  expect(own.map(({ operation }) => operation)).toEqual(expect.arrayContaining(['StopExecution', 'DescribeStacks']));
  expect((await auditCalls(fx.stack.template, own)).missing).toEqual([]);
});
