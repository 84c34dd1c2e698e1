import { isDeepStrictEqual } from 'node:util';
import { alwaysWaits, widestApproval } from '../../core/approvals.ts';
import { own } from '../../core/manifest.ts';
import { fail, type Objection, unknown } from '../findings.ts';
import { callOf, type Edge, type State, waitsForToken } from '../graph.ts';
import type { Branch, Selector } from '../selectors.ts';
import { at, list } from '../template.ts';

const PLAIN_TYPES: readonly unknown[] = ['Task', 'Choice', 'Pass', 'Wait', 'Succeed', 'Fail'];

const actionTasks = (selector: Selector): State[] => selector.tasksOf(...selector.actions.values());
const lookupTasks = (selector: Selector): State[] => selector.tasksOf(...selector.lookups.values());

/** Those of the states that can still be reached once the gates are shut. */
function bypassing({ graph }: Selector, states: State[], isGate: (edge: Edge) => boolean): State[] {
  return graph.from([graph.start], (edge) => !isGate(edge)).filter((state) => states.includes(state));
}

export function noCycle({ graph }: Selector): Objection[] {
  const looping = graph.states.filter((state) => graph.after(state).includes(state));
  const loose = graph.states.flatMap((state) => graph.edgesFrom(state)).filter(({ to }) => !graph.has(to));
  return [
    ...(looping.length > 0 ? [fail(`These states can run again: ${looping.map(quote).join(', ')}.`)] : []),
    ...loose.map(({ from, to }) => unknown(`${quote(from)} leads to ${to}, which names no state.`)),
  ];
}

export function oneDecodeOneAction(selector: Selector): Objection[] {
  const { graph, decode } = selector;
  const [decodes, actions] = [selector.tasksOf(decode), actionTasks(selector)];
  const following = (firsts: State[], seconds: State[], what: string): Objection[] =>
    firsts.flatMap((first) => {
      const second = graph.after(first).find((state) => seconds.includes(state));
      return second ? [fail(`${quote(second)} can run ${what} after ${quote(first)}.`)] : [];
    });
  return [
    ...graph.states
      .filter(({ type }) => !PLAIN_TYPES.includes(type))
      .map((state) => fail(`${quote(state)} is a ${state.type} state, which can run any number of tasks.`)),
    ...following(decodes, decodes, 'a second decode'),
    ...following(actions, actions, 'a second action'),
    // What they return would be in the model's reach.
    ...following([...actions, ...lookupTasks(selector)], decodes, 'a decode'),
  ];
}

const OUTPUT_FIELDS = ['ResultPath', 'ResultSelector', 'OutputPath'];

function reshaping(state: State | undefined, fields: readonly string[]): Objection[] {
  return fields
    .filter((field) => state?.fields[field] !== undefined)
    .map((field) => fail(`${quote(state as State)} has ${field}, so the route may not be Validate's.`));
}

export function validateFirst(selector: Selector): Objection[] {
  const { choice, release } = selector;
  const validations = selector.tasksOf(selector.validate);
  const isGate = ({ from, to, caught }: Edge): boolean => validations.includes(from) && !caught && to === choice?.name;
  return [
    ...bypassing(selector, [...actionTasks(selector), ...lookupTasks(selector)], isGate).map((state) =>
      fail(`${quote(state)} can run without Validate having passed its answer straight to the Choice.`),
    ),
    ...validations
      .filter((state) => at(callOf(state).payload, 'release') !== release.attribute('ReleaseId'))
      .map((state) => fail(`${quote(state)} is not pinned to the release ${release.id}.`)),
    ...validations.flatMap((state) => reshaping(state, OUTPUT_FIELDS)),
    ...[choice, ...selector.branches.map(({ gate }) => gate)].flatMap((state) => reshaping(state, ['InputPath'])),
  ];
}

export function checkFirst(selector: Selector): Objection[] {
  return selector.branches
    .filter(({ id }) => own(selector.manifest.actions, id)?.lookup)
    .flatMap((branch) => unchecked(selector, branch));
}

function unchecked(selector: Selector, { id, lookup, check, gate, wait, task }: Branch): Objection[] {
  const [looking, checking] = [selector.functionOf(lookup), selector.functionOf(check)];
  const isCheck = checking && selector.writes(checking, 'check') && !selector.writes(checking, 'outcome');
  if (!looking || !selector.writes(looking, 'lookup', id) || !isCheck)
    return [fail(`The branch of ${id} doesn't start with its lookup and Check.`)];
  const isGate = ({ from, to, caught }: Edge): boolean => from === check && !caught && to === gate?.name;
  const guarded = [...(wait ? [wait] : []), ...selector.tasksOf(selector.functionOf(task))];
  return [
    ...bypassing(selector, guarded, isGate).map((state) =>
      fail(`${quote(state)} can run without Check having passed its answer straight to a Choice.`),
    ),
    ...reshaping(check, OUTPUT_FIELDS),
    ...(lookup?.fields.ResultPath === null ? [] : [fail(`The output of the lookup of ${id} is passed on.`)]),
  ];
}

const isRoutedTo = (id: string): object[] =>
  [{ IsPresent: true }, { StringEquals: id }].map((test) => ({ Variable: '$.route', ...test }));

/** The rule with which a branch's own Choice skips a wait: the decision allowed the action, and asked for none. */
const skipsWait = (id: string, Next: unknown): object => ({
  And: [...isRoutedTo(id), { Not: { Variable: '$.waits', IsPresent: true } }],
  Next,
});

/** Whether a branch's own Choice does nothing but go on with its action, skip its wait, or end as Route's default does. */
function isPlainGate({ choice }: Selector, { id, gate, task }: Branch): boolean {
  const isPlain = (rule: unknown): boolean =>
    isDeepStrictEqual(rule, skipsWait(id, task?.name)) ||
    isDeepStrictEqual(rule, { And: isRoutedTo(id), Next: at(rule, 'Next') });
  return gate?.fields.Default === choice?.fields.Default && list(gate?.fields.Choices).every(isPlain);
}

export function approvalFirst(selector: Selector): Objection[] {
  const isWait = (state: State): boolean => {
    const fn = selector.functionOf(state);
    return waitsForToken(state) && fn !== undefined && selector.writes(fn, 'hold');
  };
  const unwaited = ({ id, gate, task }: Branch): State[] => {
    const action = own(selector.manifest.actions, id);
    if (!action || !widestApproval(selector.manifest, action)) return [];
    const toTask = list(gate?.fields.Choices).filter((rule) => at(rule, 'Next') === task?.name);
    const maySkip = !alwaysWaits(action) && toTask.every((rule) => isDeepStrictEqual(rule, skipsWait(id, task?.name)));
    const isGate = ({ from, to, caught }: Edge): boolean =>
      !caught && (isWait(from) || (maySkip && from === gate && to === task?.name));
    return bypassing(selector, selector.tasksOf(selector.actions.get(id)), isGate);
  };
  return selector.branches
    .flatMap(unwaited)
    .map((state) => fail(`${quote(state)} can run without an answered wait for its approval.`));
}

export function catalogBranches(selector: Selector): Objection[] {
  const { graph, choice, branches, manifest, actions } = selector;
  const objections: string[] = [];
  for (const id of Object.keys(manifest.actions)) {
    const count = branches.filter((branch) => branch.id === id).length;
    if (count !== 1) objections.push(`The action ${id} has ${count} branches.`);
  }
  for (const { rule, id, task } of branches) {
    const [Next, fn] = [at(rule, 'Next'), selector.functionOf(task)];
    const branch = `The branch to "${Next}"`;
    if (!isDeepStrictEqual(rule, { And: isRoutedTo(id), Next }))
      objections.push(`${branch} is no plain test of $.route.`);
    else if (!Object.hasOwn(manifest.actions, id)) objections.push(`${branch} is for ${id}, which the catalog lacks.`);
    else if (!fn || !selector.writes(fn, 'result', id))
      objections.push(`${branch} doesn't lead to the function of ${id}.`);
    else
      for (const state of bypassing(selector, selector.tasksOf(fn), ({ from, to }) => from === choice && to === Next))
        objections.push(`${quote(state)} can run without its branch being taken.`);
    if (Next === choice?.fields.Default) objections.push(`${branch} is also the default.`);
  }
  const ofLookups = branches.flatMap(({ lookup, check }) => [selector.functionOf(lookup), selector.functionOf(check)]);
  const known = [selector.decode, selector.validate, ...actions.values(), ...ofLookups];
  const choices = [choice, ...branches.filter((branch) => isPlainGate(selector, branch)).map(({ gate }) => gate)];
  for (const state of graph.states) {
    const fn = selector.functionOf(state);
    if (state.type === 'Choice' && !choices.includes(state)) objections.push(`${quote(state)} is a second Choice.`);
    if (fn && !known.includes(fn) && !selector.writes(fn, 'hold') && !selector.writes(fn, 'outcome'))
      objections.push(`${quote(state)} calls ${fn.id}, which is neither a step nor an action of the catalog.`);
  }
  return objections.map((message) => fail(message));
}

export function fixedFunctions(selector: Selector): Objection[] {
  const { graph } = selector;
  const holders = [graph.definition, ...graph.states.map(({ fields }) => fields)];
  const jsonata = holders.some((holder) => at(holder, 'QueryLanguage') === 'JSONata');
  const unnamed = graph.from([graph.start]).filter((state) => state.type === 'Task' && !selector.functionOf(state));
  return [
    ...(jsonata ? [unknown('The definition uses JSONata, whose expressions are not read.')] : []),
    ...unnamed.map((state) => {
      const { target } = callOf(state);
      const what = target ? `calls ${target}, which is no function in the templates` : 'takes its function from data';
      return fail(`${quote(state)} ${what}.`);
    }),
  ];
}

const quote = ({ name }: State): string => `"${name}"`;
