import { type FunctionConfiguration, GetFunctionCommand } from '@aws-sdk/client-lambda';
import pMap from 'p-map';
import { own } from '../../core/manifest.ts';
import type { Bindings, Release } from '../../core/release.ts';
import type { FunctionPart } from '../../proof/parts.ts';
import { at, entries, list } from '../../proof/template.ts';
import { BINDING_PREFIX } from '../../store/deployment.ts';
import { fail, firstFailure, type Observation, pass, unknown } from '../report.ts';
import type { Sources } from '../sources.ts';
import { type Deployed, isAsDeployed } from './deployed.ts';

/** Each function's live settings, by logical id. */
export type LiveFunctions = ReadonlyMap<string, FunctionConfiguration>;

/** Reads every function of the selector, by the template's account and by the signed release's. */
export async function readFunctions({ lambda }: Sources, deployed: Deployed, release: Release): Promise<LiveFunctions> {
  const ids = new Set([...deployed.parts.functions.map(({ id }) => id), ...Object.keys(release.functions)]);
  const read = async (id: string): Promise<[string, FunctionConfiguration]> => {
    const { Configuration = {} } = await lambda.send(
      new GetFunctionCommand({ FunctionName: deployed.resource(id).ref }),
    );
    return [id, Configuration];
  };
  return new Map(await pMap(ids, read, { concurrency: 4 }));
}

const isBinding = (name: string): boolean => name.startsWith(BINDING_PREFIX);

/** A layer, a handler or a variable such as NODE_OPTIONS changes what runs as surely as the code does. */
export function checkCode(
  live: LiveFunctions,
  deployed: Deployed,
  release: Release,
  dryRunName: string,
): Observation[] {
  const { actions, lookups, validate } = deployed.parts;
  const actionOf = new Map(Object.entries(actions).map(([action, { id }]) => [id, action]));
  const lookupOf = new Map(Object.entries(lookups).map(([action, { id }]) => [id, `the lookup of ${action}`]));

  const findings = [...live].map(([id, { CodeSha256, Handler, Role, Layers = [], Environment }]) => {
    const action = actionOf.get(id);
    const name = action ? `the action ${action}` : (lookupOf.get(id) ?? id);
    if (!CodeSha256 || Environment?.Error)
      return unknown(`the code's digest or the variables of ${name} can't be read`);
    const signed = action ? own(release.actions, action)?.code : own(release.functions, id);
    const { properties } = deployed.resource(id);
    const [now, then] = [Environment?.Variables ?? {}, at(properties, 'Environment', 'Variables')];
    const changed = [...Object.keys(now), ...entries(then).map(([variable]) => variable)]
      .filter((variable) => !((action || lookupOf.has(id)) && isBinding(variable)))
      .find((variable) => !isAsDeployed(now[variable], at(then, variable)));
    return firstFailure(
      [
        [CodeSha256 !== signed, `${name} runs code that the release did not sign`],
        [Handler !== properties.Handler, `${name} starts at another handler than was deployed`],
        [
          !isAsDeployed(
            Layers.map(({ Arn }) => Arn),
            list(properties.Layers),
          ),
          `${name} has other layers than were deployed`,
        ],
        [!isAsDeployed(Role, properties.Role), `${name} runs under another role than was deployed`],
        [changed, `the variable ${changed} of ${name} is not as it was deployed`],
      ],
      'functions',
    );
  });
  const dryRun = [...live.values()].find(({ FunctionName }) => FunctionName === dryRunName);
  const isSameCode = dryRun && dryRun.CodeSha256 === live.get(validate?.id ?? '')?.CodeSha256;
  return isSameCode ? findings : [...findings, fail("Validate's dry run does not run Validate's code")];
}

export function checkBindings(live: LiveFunctions, { parts }: Deployed, release: Release): Observation[] {
  const compare = (whose: string, fn: FunctionPart | undefined, signed: Bindings = {}): Observation[] => {
    const { Variables, Error: unread } = live.get(fn?.id ?? '')?.Environment ?? {};
    if (!Variables || unread) return [unknown(`the variables of ${whose} can't be read`)];
    const bound = Object.keys(Variables).flatMap((name) => (isBinding(name) ? name.slice(BINDING_PREFIX.length) : []));
    return [...new Set([...Object.keys(signed), ...bound])].map((name) =>
      Variables[BINDING_PREFIX + name] === own(signed, name)
        ? pass('bindings')
        : fail(`the binding "${name}" of ${whose} is not the signed one`),
    );
  };
  return Object.entries(release.actions).flatMap(([id, { bindings, lookupBindings }]) => {
    const lookup = own(parts.lookups, id);
    return [
      ...compare(`the action ${id}`, own(parts.actions, id), bindings),
      ...(lookup || lookupBindings ? compare(`the lookup of ${id}`, lookup, lookupBindings) : []),
    ];
  });
}
