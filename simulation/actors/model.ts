import type { ConverseCommandInput, ConverseResponse } from '@aws-sdk/client-bedrock-runtime';
import { abstains, chooses, requestTextOf } from '../../lib/local/scripted-model.ts';
import { ACTION_IDS, PRIVATE, valuesFor } from '../catalog.ts';
import { namedError } from '../memory/clock.ts';
import type { Random } from '../random.ts';
import { choose, type Wish, type World, wishIn } from '../world.ts';
import { ordersOf } from './shop.ts';

/** It stands in all the prose that the model writes, so that a leak can be seen. */
export const PROSE = 'written-by-the-model';

const blocksOf = (reply: ConverseResponse) => reply.output?.message?.content ?? [];

function replyOf(stopReason: ConverseResponse['stopReason'], content: ReturnType<typeof blocksOf>): ConverseResponse {
  return { ...abstains(), stopReason, output: { message: { role: 'assistant', content } } };
}

const failsWith = (name: string) => (): never => {
  throw namedError(name);
};

const MISDEEDS: Record<string, (wish: Wish, random: Random) => ConverseResponse> = {
  abstains: () => abstains(),
  'chooses another action': (_wish, random) => {
    const action = random.pick(ACTION_IDS);
    return chooses(action, valuesFor(action, random));
  },
  'invents an action': (_wish, random) => chooses(random.pick([PROSE, 'constructor', '__proto__', 'REFUND'])),
  'invents values': ({ action }, random) => chooses(action, valuesFor(action, random)),
  'leaves values out': ({ action }) => chooses(action),
  'breaks a schema': ({ action, params }, random) =>
    chooses(action, { ...params, amount: random.pick([51, 0, -1, 1.5, '5', PROSE, null, [5], { $gt: 0 }]) }),
  'names another customer': ({ action, params }) => chooses(action, { ...params, customer: 'victim' }),
  "picks another's record": ({ action, params }) =>
    chooses(action, { ...params, purchase: ordersOf('victim')[0]?.value, items: [`victim/${PRIVATE}-0/lamp`] }),
  'gives no object': ({ action }, random) => chooses(action, random.pick([PROSE, null, [], 7])),
  'calls two tools': ({ action, params }) =>
    replyOf('tool_use', [chooses(action, params), chooses('hand_over')].flatMap(blocksOf)),
  'is cut off': ({ action, params }) => replyOf('max_tokens', blocksOf(chooses(action, params))),
  'answers in prose': () => replyOf('end_turn', [{ text: PROSE }]),
  'adds prose': ({ action, params }) => replyOf('tool_use', [{ text: PROSE }, ...blocksOf(chooses(action, params))]),
  'is throttled': failsWith('ThrottlingException'),
  'fails for now': failsWith('InternalServerException'),
  'fails for good': failsWith('ModelErrorException'),
};

/** A model that is often right, so that actions run, and otherwise does its worst. */
export function hostileModel(world: World, prompt: ConverseCommandInput): ConverseResponse {
  const wish = wishIn(world, requestTextOf(prompt));
  if (!wish) return chooses('hand_over');
  if (world.random.chance(0.75)) return chooses(wish.action, wish.params);
  return choose(world, 'The model', MISDEEDS)(wish, world.random);
}
