import type { StateMachineDefinition } from 'aws-local-stepfunctions';

/** A selector's definition, read as a switch statement. Each list holds states in the order that they run. */
export interface Shape {
  /** From the start to the Choice. */
  readonly trunk: readonly string[];
  /** One for each rule of the Choice, and last its default. */
  readonly branches: readonly (readonly string[])[];
  /** Where the branches meet, and on to the end. */
  readonly tail: readonly string[];
  /** The states that only an error leads to. */
  readonly failure: readonly string[];
}

export function shapeOf({ StartAt, States }: StateMachineDefinition): Shape {
  const chainFrom = (name?: string): string[] => {
    const state = name ? States[name] : undefined;
    if (!name || !state) return [];
    // A branch's own Choice can skip ahead, and its last rule takes the long way.
    const next = state.Type === 'Choice' ? state.Choices.at(-1)?.Next : 'Next' in state ? state.Next : undefined;
    return [name, ...chainFrom(next)];
  };
  const first = chainFrom(StartAt);
  const trunk = first.slice(0, first.findIndex((name) => States[name]?.Type === 'Choice') + 1);
  const choice = States[trunk.at(-1) ?? ''];
  const starts = choice?.Type === 'Choice' ? [...choice.Choices.map(({ Next }) => Next), choice.Default] : [];
  const chains = starts.map(chainFrom);
  const tail = chains[0]?.filter((name) => chains.every((chain) => chain.includes(name))) ?? [];

  const reached = new Set([...trunk, ...chains.flat()]);
  const errorChains = Object.keys(States)
    .filter((name) => !reached.has(name))
    .map(chainFrom);
  const [failure = []] = errorChains.sort((one, other) => other.length - one.length);
  return { trunk, branches: chains.map((chain) => chain.filter((name) => !tail.includes(name))), tail, failure };
}

/** At most `limit` branches in their order, among them the default and the one that the path took. */
export function fewerBranches({ branches, ...rest }: Shape, path: readonly string[], limit: number): Shape {
  const needed = branches.filter((branch) => branch === branches.at(-1) || branch.some((name) => path.includes(name)));
  const kept = [...new Set([...needed, ...branches])].slice(0, limit);
  return { ...rest, branches: branches.filter((branch) => kept.includes(branch)) };
}
