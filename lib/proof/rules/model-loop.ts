import { type Question, surest } from '../access.ts';
import * as calls from '../calls.ts';
import { fail, type Objection, unknown } from '../findings.ts';
import { type Resource, settingOf } from '../inventory.ts';
import { TYPES } from '../names.ts';
import { all, type Certainty } from '../patterns.ts';
import type { AccessPath } from '../reach.ts';
import type { Selector } from '../selectors.ts';
import { readPolicy } from '../statements.ts';
import { at, parseJson } from '../template.ts';
import { anywhere, on } from './forbid.ts';

/** One of the three things that together make a loop, and how an actor can do it. */
interface Leg {
  readonly certainty: Certainty;
  readonly steps: readonly string[];
}

/** Functions and state machines, and the roles of containers, instances, pipes and whatever else runs by itself. */
function programsBeside({ reach, machine, functions }: Selector): Resource[] {
  const { ofType } = reach.inventory;
  const runners = [TYPES.function, TYPES.machine].flatMap(ofType);
  const serviceRoles = ofType(TYPES.role).filter(
    (role) =>
      !runners.some((it) => reach.roleOf(it) === role) &&
      readPolicy(role.properties.AssumeRolePolicyDocument, role.id).statements.some(({ services }) => services),
  );
  // An administrator can change anything, this check included.
  const isAdministrator = (actor: Resource): boolean =>
    reach
      .permissionsOf(actor)
      .statements.some(({ effect, actions }) => effect === 'Allow' && !actions.not && actions.patterns.includes('*'));
  return [...runners, ...serviceRoles].filter(
    (it) => it !== machine && !functions.includes(it) && !isAdministrator(it),
  );
}

/** Where what an action or a lookup returned or sent can be read. */
function readsOfResults({ reach, functions, catalogCode, ledger }: Selector): Question[] {
  const isWritten = (queue: Resource): boolean =>
    functions.some((fn) => [settingOf(fn, 'OUTCOMES_QUEUE'), settingOf(fn, 'REPLIES_QUEUE')].includes(queue.ref)) ||
    catalogCode.some(([, fn]) => reach.ask(fn, on(queue, calls.SEND)).length > 0);
  return [
    ...reach.inventory
      .ofType(TYPES.queue)
      .filter(isWritten)
      .map((queue) => on(queue, calls.RECEIVE)),
    { ...on(ledger, calls.READ_ITEMS), keys: { like: '*' } },
    on(ledger, calls.READ_TABLE),
  ];
}

/** The API answers whoever calls it with the outcome. */
const isApi = (fn: Resource): boolean => at(parseJson(settingOf(fn, 'INTAKE')), 'source') === 'api';

/** Objects to a program of the team's that can show a model what came of one request, and then send the next. */
export function noModelLoop(selector: Selector): Objection[] {
  const { reach, machine, functions } = selector;
  const programs = programsBeside(selector);
  const asksModel = [anywhere(calls.CALL_MODEL)];
  const legs = (routes: readonly AccessPath[], questions: readonly Question[]): Leg[] =>
    routes.flatMap(({ actor, certainty, steps }) =>
      actor && actor !== machine && !functions.includes(actor)
        ? questions
            .flatMap((question) => reach.ask(actor, question))
            .map((it) => ({ certainty: all([certainty, it.certainty]), steps: [...steps, reach.describe(it)] }))
        : [],
    );
  // Most apps have no other caller of a model, and then there is no need to follow every program.
  const hasModel = [TYPES.role].flatMap(reach.inventory.ofType).some((role) => {
    const isOurs = functions.some((fn) => reach.roleOf(fn) === role);
    return !isOurs && asksModel.some((question) => reach.ask(role, question).length > 0);
  });
  if (!hasModel) return [];

  const readsResults = readsOfResults(selector);
  return programs.flatMap((program) => {
    const routes = reach.routesFrom(program, machine);
    const throughApi = routes.filter(({ actor }) => actor && functions.includes(actor) && isApi(actor));
    const [read] = surest([...legs(routes, readsResults), ...throughApi]);
    const [ask] = surest(legs(routes, asksModel));
    const [start] = surest(routes.filter(({ actor }) => actor === machine));
    if (!read || !ask || !start) return [];
    const isSure = all([read, ask, start].map(({ certainty }) => certainty)) === 'yes';
    const how = ({ steps }: Leg): string => steps.join(', then ');
    const deeds = `read results (${how(read)}), call a model (${how(ask)}) and start a request (${how(start)})`;
    return [(isSure ? fail : unknown)(`${program.id} ${isSure ? 'can' : 'may be able to'} ${deeds}.`, program)];
  });
}
