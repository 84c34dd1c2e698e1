import { describe, it } from 'vitest';
import { allow, arn, document, lambda, ref, resource, sub } from '../resources.ts';
import { casesOf } from '../template.ts';

const MODEL = allow('bedrock:InvokeModel');
const READ = allow('sqs:ReceiveMessage', arn('Outcomes'));
const SEND = allow('sqs:SendMessage', arn('Tickets'));

const agent =
  (...statements) =>
  (t) =>
    t.add(lambda('Agent', ...statements));
const roleOf = (Principal) => (t) => {
  const { AgentRole } = lambda('Agent', MODEL, READ, SEND);
  AgentRole.Properties.AssumeRolePolicyDocument = document({ Action: 'sts:AssumeRole', Principal });
  t.add({ AgentRole });
};
const loops = (read) =>
  new RegExp(`^fail: Agent\\w* can read results \\(.*${read}.*\\), call a model .* start a request`);

describe('no-model-loop', () => {
  it.each([
    [
      'fails a function that reads outcomes, calls a model and writes tickets',
      agent(MODEL, READ, SEND),
      loops('Outcomes'),
    ],
    [
      'fails one that reads the ledger and starts the state machine',
      agent(MODEL, allow('dynamodb:Scan', arn('Ledger')), allow('states:StartExecution', ref('StateMachine'))),
      loops('Ledger'),
    ],
    [
      'fails one that calls the API, which answers with outcomes',
      agent(MODEL, allow('execute-api:Invoke', sub('arn:aws:execute-api:*:*:<Gateway>/*'))),
      loops('feeds Api'),
    ],
    [
      'fails one that reads what an action sends',
      (t) => {
        agent(MODEL, SEND, allow('sqs:ReceiveMessage', arn('Mail')))(t);
        t.add({ Mail: resource('SQS::Queue') });
        t.grant('Change', allow('sqs:SendMessage', arn('Mail')));
      },
      loops('Mail'),
    ],
    [
      'fails a loop that is spread over two functions and a queue',
      (t) =>
        t.add({
          ...lambda('Agent', READ, allow('sqs:SendMessage', arn('Work'))),
          ...lambda('Writer', MODEL, SEND),
          Work: resource('SQS::Queue'),
          Feed: resource('Lambda::EventSourceMapping', { EventSourceArn: arn('Work'), FunctionName: ref('Writer') }),
        }),
      loops('Outcomes'),
    ],
    ["fails a container's role", roleOf({ Service: 'ecs-tasks.amazonaws.com' }), loops('Outcomes')],
    [
      "can't judge a grant that may be for the ticket queue",
      agent(MODEL, READ, allow('sqs:SendMessage', ref('Which'))),
      /^unknown: Agent may be able to/,
    ],
    [
      'takes a reason',
      (t) => {
        agent(MODEL, READ, SEND)(t);
        t.except('Agent', { 'no-model-loop': 'The model sees only new tickets.' });
      },
      /^excepted/,
    ],
    ['passes a function with no model', agent(READ, SEND)],
    ['passes one that reads no result', agent(MODEL, SEND)],
    ['passes one that sends no request', agent(MODEL, READ)],
    ["passes a person's role", roleOf({ AWS: '1' })],
  ])('%s', casesOf('no-model-loop'));
});
