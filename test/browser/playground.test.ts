import { createServer } from 'node:http';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from 'vitest';
import { CHECKS } from '../../lib/core/outcome.ts';
import { listen, stop } from '../../lib/local/loopback.ts';
import { chooses } from '../../lib/local/scripted-model.ts';
import { ADDRESS, MOVE, startDev } from '../dev/start-dev.ts';
import { launch, openPlayground } from './browser.ts';

const [LOOKUP, VAGUE] = ['Where is ORD-10001?', 'Where is my parcel?'];

let [dev, browser, ui] = [];
beforeAll(async () => {
  [dev, browser] = await Promise.all([startDev(), launch()]);
  dev.model.on(LOOKUP, chooses('lookup_order', { orderId: 'ORD-10001' }));
  dev.model.on(VAGUE, chooses('lookup_order'));
  dev.model.on(MOVE, chooses('change_address', ADDRESS));
});
afterAll(() => Promise.all([browser.close(), dev.close()]));
beforeEach(async () => {
  ui = await openPlayground(browser, dev.server.url);
});
afterEach(async () => {
  await ui.page.close();
  expect(ui.complaints).toEqual([]);
});

async function tabTo(locator) {
  await locator.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    await ui.page.keyboard.press('Tab');
    if (await locator.evaluate((element) => element === document.activeElement)) return;
  }
  throw new Error(`Tab never reaches ${locator}.`);
}

it('takes a request, its missing value and an approval by keyboard alone', async () => {
  const { page, outcome, shows } = ui;
  const text = dev.model.on(
    'Send it to 12 Elm Street, Salem, 97301, US',
    chooses('change_address', { ...ADDRESS, orderId: undefined }),
  );
  await tabTo(page.getByRole('textbox', { name: 'Request' }));
  await page.keyboard.type(`${text}\n`);
  await tabTo(outcome.getByLabel('orderId'));
  await page.keyboard.type('10002\n');
  await shows('awaiting_approval');
  expect(await page.locator(':focus').textContent()).toBe('Outcome');

  await tabTo(ui.button('Approve'));
  await page.keyboard.press('Enter');
  await outcome.getByText('Order ORD-10002 will go to 12 Elm Street').waitFor();
  await ui.region('Approvals').getByText('Nothing is waiting').waitFor();
  expect(await page.locator(':focus').textContent()).toBe('Outcome');
  expect(dev.model.timesAsked(text)).toBe(1);
});

it('shows the path, the proposal, each check and the reply', async () => {
  await ui.ask(LOOKUP, 'completed');
  expect(await ui.path()).toEqual(['Decode', 'Validate', 'Route', 'lookup_order', 'Record']);
  expect(await ui.region('Proposal').innerText()).toMatch(/lookup_order\s+orderId\s+"ORD-10001"/);
  expect(await ui.region('Bound by code').innerText()).toMatch(/customerId\s+"cust-1001"/);
  expect(await ui.checks('passed')).toEqual(CHECKS);
  expect(await ui.outcome.innerText()).toContain('Order ORD-10001 is shipped.');
});

it('asks as the caller that was picked, and shows the check that refused them', async () => {
  await ui.page.getByRole('combobox', { name: 'Role' }).selectOption('guest');
  await ui.ask(LOOKUP, 'rejected');
  expect(await ui.path()).toContain('No action runs');
  expect(await ui.checks('failed')).toEqual(['role']);
  expect(await ui.checks('not reached')).toEqual(CHECKS.slice(CHECKS.indexOf('role') + 1));
});

it('keeps the form after a value that does not fit', async () => {
  await ui.ask(VAGUE, 'needs_input');
  const field = ui.outcome.getByLabel('orderId');
  await field.fill('my shoes');
  await field.press('Enter');
  expect(await ui.outcome.getByRole('alert').innerText()).toContain('orderId does not fit');
  await field.fill('ORD-10001');
  await field.press('Enter');
  await ui.shows('completed');
});

it('lists an approval that came by the API, and draws its denial around the action', async () => {
  await dev.call('cust-1001', 'customer', '/requests', { text: MOVE });
  await ui.button('Deny').click();
  await ui.outcome.getByText('approval_denied').waitFor();
  await expect
    .poll(ui.path, { timeout: 30_000 })
    .toEqual(['Decode', 'Validate', 'Route', 'Await change_address approval', 'Record']);
});

it('shows markup as text, from the requester and from the model', async () => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  await ui.ask(dev.model.on(markup, chooses(markup, { [markup]: markup })), 'rejected');
  expect((await ui.region('Proposal').innerText()).split(markup)).toHaveLength(4);
  await ui.ask(dev.model.on(`${MOVE} ${markup}`, chooses('change_address', ADDRESS)), 'awaiting_approval');
  for (const name of ['Outcome', 'Approvals', 'Recent requests'])
    await ui.region(name).getByText(markup).first().waitFor();
  expect(await ui.page.locator('main img, main b').count()).toBe(0);
  await ui.button('Deny').click();
  await ui.shows('rejected');
});

it('shows who may ask for what, and what is revoked', async () => {
  const { store } = dev.stack.services.releases;
  const at = new Date().toISOString();
  await store.addRevocation({
    change: 'revoke',
    version: dev.stack.manifest.version,
    action: 'escalate',
    at,
    by: 'test',
  });
  const row = ui.region('Permissions').getByRole('row', { name: /^escalate revoked/ });
  await row.waitFor();
  expect(await row.getByRole('img').allTextContents()).toEqual(['–', '✓', '✓']);
  expect((await ui.page.getByRole('columnheader').allTextContents()).slice(1, 4)).toEqual([
    'agent',
    'customer',
    'guest',
  ]);
});

it.each([
  ['light', 1280],
  ['dark', 1280],
  ['light', 320],
])('passes axe and fits the window: %s, %i px', async (colorScheme, width) => {
  await ui.page.emulateMedia({ colorScheme });
  await ui.page.setViewportSize({ width, height: 800 });
  await ui.ask(MOVE, 'awaiting_approval');
  await ui.ask(dev.model.on(`${VAGUE} ${'x'.repeat(5000)}`, chooses('lookup_order')), 'needs_input');
  expect(await ui.accessibilityFaults()).toEqual([]);
  expect(await ui.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
});

it("lets another origin's page neither send a request nor frame the playground", async () => {
  const site = createServer((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<iframe src="${dev.server.url}"></iframe>`),
  );
  const page = await browser.newPage();
  await page.goto(await listen(site));
  const body = JSON.stringify({ text: 'From elsewhere', caller: { subject: 'cust-1001', roles: ['customer'] } });
  const send = ([url, body]) =>
    fetch(`${url}/playground/run`, { method: 'POST', mode: 'no-cors', body }).then(String, String);
  await page.evaluate(send, [dev.server.url, body]);
  expect(dev.model.timesAsked('From elsewhere')).toBe(0);
  expect(await page.frames()[1].title()).not.toContain('playground');
  await Promise.all([page.close(), stop(site)]);
});

it('says when the server is gone, and carries on when it is back', async () => {
  await ui.button('Send').waitFor();
  await dev.server.close();
  expect(await ui.page.getByRole('alert').innerText()).toContain('not answering');
  await dev.start(Number(new URL(dev.server.url).port));
  await ui.page.getByRole('alert').waitFor({ state: 'detached' });
  await ui.ask(LOOKUP, 'completed');
});
