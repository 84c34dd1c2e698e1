// Writes to catalog/retail by email while `dev` serves it: npm run mail [-- ADDRESS]

import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { plain } from '../lib/cli/terminal.ts';
import { DevState } from '../lib/local/state.ts';
import { LocalTemplate } from '../lib/local/template.ts';
import { compose, MailProgram, type Received, SHOP_ADDRESS } from './mail-program.ts';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const WAIT_MS = 15_000;

const dev = await new DevState('catalog/retail').running();
if (!dev) {
  console.error(
    'dev is not serving the shop. Start it in another terminal: npx action-selector dev --catalog catalog/retail',
  );
  process.exit(2);
}
const program = new MailProgram(new LocalTemplate(dev.assembly, `http://127.0.0.1:${dev.port}`));
const from = process.argv[2] ?? 'ana@example.com';
const seen = new Set((await program.received()).map(({ messageId }) => messageId));
let last: Received | undefined;

/** Prints what has come, and says whether anything had. */
async function fetchMail(): Promise<boolean> {
  const fresh = (await program.received()).filter(
    ({ messageId, to }) => !seen.has(messageId) && to.includes(from.toLowerCase()),
  );
  for (const mail of fresh) {
    seen.add(mail.messageId);
    last = mail;
    const lines = [
      `From: ${SHOP_ADDRESS}`,
      `Reply-To: ${mail.replyTo}`,
      `Subject: ${mail.subject}`,
      '',
      ...mail.text.split('\n'),
    ];
    console.log(`\n${lines.map((line) => `  | ${plain(line)}`).join('\n')}\n`);
  }
  return fresh.length > 0;
}

console.log(`You are ${from}. Each line is a mail to ${SHOP_ADDRESS}, in reply to its last.`);
console.log('An empty line looks for new mail, "new" starts another thread, and Ctrl-D stops.');
const input = createInterface({ input: process.stdin, output: process.stdout });
const lines = input[Symbol.asyncIterator]();
for (;;) {
  process.stdout.write('> ');
  const { value: text, done } = await lines.next();
  if (done) break;
  if (text.trim() === 'new') last = undefined;
  else if (!text.trim()) await fetchMail();
  else {
    await program.deliver(compose({ from, text, replyingTo: last }));
    const until = Date.now() + WAIT_MS;
    while (!(await fetchMail())) {
      if (Date.now() > until) {
        console.log('No answer so far. Only an address on file gets one: catalog/retail/shop/users.json has them.');
        break;
      }
      await sleep(200);
    }
  }
}
