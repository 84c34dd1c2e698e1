import { describe, expect, it } from 'vitest';
import { RULES } from '../../../lib/proof/findings.ts';
import { listSelectors } from '../../../lib/proof/parts.ts';
import { prove } from '../../../lib/proof/prove.ts';
import { allow, document, lambda, ref, resource } from '../resources.ts';
import { casesOf, stacksAfter } from '../template.ts';

const MODEL = 'bedrock:InvokeModel';
const selector = 'Shop/StateMachine';

describe('selector-found', () => {
  const lacks = (part) => `fail: The ${part} that the steps are pointed at is not in the templates.`;
  const unpinned = "fail: No state machine pins Release of Shop, or its manifest can't be read.";
  it.each([
    ['fails a missing ledger', (t) => delete t.resources.Ledger, lacks('ledger')],
    ['fails a missing catalog table', (t) => delete t.resources.Catalog, lacks('catalog table')],
    ['fails a missing key', (t) => delete t.resources.SigningKey, lacks('signing key')],
    ['fails a manifest with no actions', (t) => delete t.manifest.actions, unpinned],
    [
      'fails a state machine that pins no release',
      (t) => {
        for (const name of ['Decode', 'Validate']) delete t.states[name].Parameters;
      },
      unpinned,
    ],
  ])('%s', casesOf('selector-found'));

  it('fails templates with no selector', () => {
    expect(prove([{ name: 'Empty', template: {} }])).toEqual([
      { rule: 'selector-found', selector: '', verdict: 'fail', message: expect.stringContaining('hold no selector') },
    ]);
  });

  it('proves each state machine that pins the release, however its definition is written', () => {
    const stacks = stacksAfter((t) => {
      const Definition = JSON.parse(JSON.stringify(t.definition).replace(/\$\{Release.ReleaseId\}/g, `\${id}`));
      Definition.States.Decode.Next = 'Decode';
      const DefinitionSubstitutions = { id: { 'Fn::GetAtt': 'Release.ReleaseId' } };
      t.add({
        CopyStateMachine0A1B2C3D: resource('StepFunctions::StateMachine', { Definition, DefinitionSubstitutions }),
      });
    });
    expect(prove(stacks, ['no-cycle'])).toMatchObject([
      { selector, verdict: 'pass' },
      { selector: 'Shop/Copy', verdict: 'fail', resource: 'CopyStateMachine0A1B2C3D' },
    ]);
  });
});

describe('a written exception', () => {
  const RULE = 'action-calls-no-model';
  const proved = (id, reasons) =>
    prove(
      stacksAfter((t) => {
        t.grant('Lookup', allow(MODEL));
        t.except(id, reasons);
      }),
      [RULE],
    );

  it('keeps the finding, with its reason', () => {
    expect(proved('Lookup', { [RULE]: 'It translates.' })).toMatchObject([
      { verdict: 'excepted', reason: 'It translates.', resource: 'Lookup', message: expect.stringContaining('Extra') },
    ]);
  });

  it.each([
    ['for another function', 'Change', { [RULE]: 'Meant.' }],
    ['for another rule', 'Lookup', { 'bounded-access': 'Meant.' }],
    ['with a blank reason', 'Lookup', { [RULE]: ' ' }],
    ['with a reason that is no text', 'Lookup', { [RULE]: true }],
  ])('counts for nothing %s', (_what, id, reasons) => {
    expect(proved(id, reasons)).toMatchObject([{ verdict: 'fail', exception: RULE }]);
  });

  it('to bounded-access answers a gap under any rule', () => {
    const stacks = stacksAfter((t) => {
      t.grant('Lookup', allow('ecs:RunTask'));
      t.except('Lookup', { 'bounded-access': 'It prints a label.' });
    });
    expect(prove(stacks, [RULE])).toMatchObject([{ verdict: 'excepted', exception: 'bounded-access' }]);
  });
});

describe('a grant from another stack', () => {
  const policy = (role) => ({
    Far: resource('IAM::Policy', { Roles: [role], PolicyDocument: document(allow(MODEL)) }),
  });
  const found = /^fail: The action lookup_order can call a model: statement 1 of Far allows/;
  it.each([
    [
      'is found through an export',
      (t) => {
        t.more.Outputs = { Role: { Value: ref('LookupRole'), Export: { Name: 'role' } } };
        t.others.push({ name: 'Other', template: { Resources: policy({ 'Fn::ImportValue': 'role' }) } });
      },
      found,
    ],
    [
      'is found in a nested stack',
      (t) => {
        t.add({ Child: resource('CloudFormation::Stack', { Parameters: { Given: ref('LookupRole') } }) });
        t.stack = { nested: { Child: { name: 'Shop-Child', template: { Resources: policy(ref('Given')) } } } };
      },
      found,
    ],
    [
      'is no concern if it is for a role with the same logical id',
      (t) =>
        t.others.push({ name: 'Shop', template: { Resources: { ...lambda('Lookup'), ...policy(ref('LookupRole')) } } }),
    ],
  ])('%s', casesOf('action-calls-no-model'));
});

describe("a selector's parts", () => {
  it('are found by their place and access', () => {
    const [parts] = listSelectors(stacksAfter((t) => t.add(lambda('Unrelated'))));
    expect(parts).toMatchObject({
      name: selector,
      release: 'Release',
      stateMachine: 'StateMachine',
      stateMachineRole: 'StateMachineRole',
      validate: { id: 'Validate', role: 'ValidateRole' },
      apis: ['Gateway'],
      queues: ['Outcomes', 'EmailTicketsDeadLetters', 'Tickets'],
      actions: { lookup_order: { id: 'Lookup' }, change_address: { id: 'Change' } },
    });
    expect(
      parts.functions
        .map(({ id }) => id)
        .sort()
        .join(' '),
    ).toBe('Api Change Decode Hold Intake Lookup Record Validate');
  });

  it('are left out where they are missing', () => {
    const missing = ['Ledger', 'Catalog', 'SigningKey', 'StateMachineRole', 'LookupRole'];
    const [parts] = listSelectors(stacksAfter((t) => missing.map((id) => delete t.resources[id])));
    expect([parts.stateMachineRole, parts.actions.lookup_order]).toEqual([undefined, { id: 'Lookup' }]);
  });
});

it('passes every rule for the untouched template', () => {
  const passes = Object.entries(RULES).map(([rule, message]) => ({ rule, selector, verdict: 'pass', message }));
  expect(prove(stacksAfter())).toEqual(passes);
});
