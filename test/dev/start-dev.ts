import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SQSClient } from '@aws-sdk/client-sqs';
import { DevServer } from '../../lib/local/dev-server.ts';
import { ScriptedModel } from '../../lib/local/scripted-model.ts';
import { DevState } from '../../lib/local/state.ts';
import { synthesize } from '../../lib/local/synthesize.ts';
import { issueToken } from '../../lib/local/tokens.ts';

/** The server that `dev` runs, with a scripted model and a state folder of its own. */
export async function startDev(catalog = 'catalog/support') {
  const state = Object.assign(new DevState(catalog), { dir: mkdtempSync(join(tmpdir(), 'dev-state-')) });
  const model = new ScriptedModel();
  const serving = { assembly: await synthesize({ catalog }), model: model.ask, retryPauseMs: 0 };

  const dev = {
    model,
    serving,
    state,
    async start(port = 0) {
      dev.server = new DevServer(state, ['http://localhost:5173']);
      await dev.server.listen(port);
      dev.stack = await dev.server.serve(serving);
      dev.sqs = new SQSClient(dev.stack.services.clientConfig);
    },
    /** Calls the API: a GET, or a POST if there is a body. */
    async call(subject, role, path, body?) {
      const token = await issueToken(state.tokenKey(), { subject, roles: [role] });
      const headers = { authorization: `Bearer ${token}`, prefer: 'wait=25' };
      const method = body ? 'POST' : 'GET';
      return (await fetch(dev.server.url + path, { method, headers, body: JSON.stringify(body) })).json();
    },
    async close() {
      await dev.server.close();
      rmSync(state.dir, { recursive: true });
    },
  };
  await dev.start();
  return dev;
}

export const ADDRESS = {
  orderId: 'ORD-10002',
  street: '12 Elm Street',
  city: 'Salem',
  postalCode: '97301',
  country: 'US',
};
export const MOVE = 'Please deliver ORD-10002 to 12 Elm Street, Salem, 97301, US instead';
