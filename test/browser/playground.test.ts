import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from 'vitest';
import { CHECKS } from '../../lib/core/outcome.ts';
import { listen, stop } from '../../lib/local/loopback.ts';
import { abstains, chooses } from '../../lib/local/scripted-model.ts';
import { ADDRESS, MOVE, startDev } from '../dev/start-dev.ts';
import { launch, openPlayground } from './browser.ts';

const [LOOKUP, VAGUE] = ['Where is ORD-10001?', 'Where is my parcel?'];
const WITH_NO_LOOKUP = CHECKS.filter((check) => !['lookup', 'picks'].includes(check));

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

it('takes a request, its missing value and an approval by keyboard alone', async () => {
  const { page, outcome, shows, tabTo } = ui;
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
  await outcome.getByText('Order ORD-10002 will go to 12 Elm Street').first().waitFor();
  await ui.region('Approvals').getByText('Nothing is waiting').waitFor();
  expect(await page.locator(':focus').textContent()).toBe('Outcome');
  expect(dev.model.timesAsked(text)).toBe(1);
});

it('shows the path, the proposal, each check and the reply', async () => {
  await ui.ask(LOOKUP, 'completed');
  expect(await ui.path()).toEqual(['Decode', 'Validate', 'Route', 'lookup_order', 'Record']);
  expect(await ui.region('Proposal').innerText()).toMatch(/lookup_order\s+orderId\s+"ORD-10001"/);
  expect(await ui.region('Bound by code').innerText()).toMatch(/customerId\s+"cust-1001"/);
  expect(await ui.checks('passed')).toEqual([...WITH_NO_LOOKUP, 'start', 'action run']);
  expect(await ui.outcome.innerText()).toContain('Order ORD-10001 is shipped.');
});

it('asks as the caller that was picked, and shows the check that refused them', async () => {
  await ui.page.getByRole('combobox', { name: 'Role' }).selectOption('guest');
  await ui.ask(LOOKUP, 'rejected');
  expect(await ui.path()).toContain('No action runs');
  expect(await ui.checks('failed')).toEqual(['role']);
  expect(await ui.checks('not reached')).toEqual(WITH_NO_LOOKUP.slice(CHECKS.indexOf('role') + 1));
});

it('keeps the form after a value that does not fit', async () => {
  await ui.ask(VAGUE, 'needs_input');
  const field = ui.outcome.getByLabel('orderId');
  await field.fill('my shoes');
  await field.press('Enter');
  expect(await ui.outcome.getByRole('alert').innerText()).toContain('ORD-12345');
  await field.fill('ORD-10001');
  await field.press('Enter');
  await ui.shows('completed');
});

it('lists an approval that came by the API, and draws its denial around the action', async () => {
  await dev.call('cust-1001', 'customer', '/requests', { text: MOVE });
  await ui.button('Deny').click();
  await ui.outcome.getByText('approval_denied').first().waitFor();
  await expect
    .poll(ui.path, { timeout: 30_000 })
    .toEqual(['Decode', 'Validate', 'Route', 'Await change_address approval', 'Record']);
});

it('takes two clicks on Approve or Send as one', async () => {
  const asked = [];
  for (const _ of [1, 2]) asked.push((await dev.call('cust-1001', 'customer', '/requests', { text: MOVE })).requestId);
  await expect.poll(() => ui.button('Approve').count(), { timeout: 30_000 }).toBe(2);
  await ui.clickTwice(ui.button('Approve').first());
  await ui.shows('completed');
  await ui.button('Deny').click();
  await ui.outcome.getByText(asked[1]).waitFor();
  await ui.shows('rejected');

  const text = dev.model.on('Track ORD-10001', chooses('lookup_order', { orderId: 'ORD-10001' }));
  await ui.page.getByRole('textbox', { name: 'Request' }).fill(text);
  await ui.clickTwice(ui.button('Send'));
  await ui.shows('completed');
  await ui.ask(VAGUE, 'needs_input');
  expect(dev.model.timesAsked(text)).toBe(1);
});

it('says which actions a guest was offered, and that the role may be why', async () => {
  await ui.page.getByRole('combobox', { name: 'Role' }).selectOption('guest');
  await ui.ask(dev.model.on('Has my order left?', abstains()), 'no_action');
  expect(await ui.outcome.innerText()).toMatch(
    /The role may be why: change_address, lookup_order, reset_password are closed to guest/,
  );
  expect(await ui.region('Proposal').innerText()).toContain('The model was offered escalate.');
});

it('keeps a half-filled form, says whose it is, and then links to its follow-up', async () => {
  const { page, outcome } = ui;
  const { requestId } = await dev.call('cust-1001', 'customer', '/requests', { text: VAGUE });
  await outcome.getByText(requestId).waitFor();
  await outcome.getByLabel('orderId').fill('10001');
  await dev.call('cust-1002', 'customer', '/requests', { text: dev.model.on('Meanwhile', abstains()) });
  await ui
    .region('Requests')
    .getByRole('link', { name: /Meanwhile.*cust-1002/ })
    .waitFor();
  await page.getByRole('combobox', { name: 'Role' }).selectOption('guest');
  await outcome.getByText('Sent as cust-1001, who made the request, and not as guest-1.').waitFor();
  await ui.button('Continue').click();
  await ui.shows('completed');

  await outcome.getByRole('link', { name: 'an earlier request' }).click();
  await page.reload();
  await ui.shows('needs_input');
  expect(await ui.button('Continue').count()).toBe(0);
  await outcome.getByRole('link', { name: 'See its follow-up' }).click();
  await ui.shows('completed');
});

it('reaches every request, page by page', async () => {
  for (let n = 0; n < 21; n++) await dev.stack.send(dev.model.on(`Number ${n}.`, chooses('no_such_action')));
  const list = ui.region('Requests');
  await list.getByLabel('Status').selectOption('rejected');
  await list.getByText('Number 20.').waitFor();
  await ui.button('Next page').click();
  await list.getByText('Number 0.').click();
  await ui.outcome.getByText('Number 0.').first().waitFor();
});

it("shows a model server's error, and suggests requests that fit the sample data", async () => {
  const error = Object.assign(new Error('The model llama9 is not installed.'), { name: 'ValidationException' });
  await ui.ask(dev.model.on('Anything', error), 'failed');
  expect(await ui.region('From the log').innerText()).toContain('llama9 is not installed');
  expect(await ui.page.getByRole('list', { name: 'Examples' }).innerText()).not.toMatch(/ORD-(?!1000[12])/);
});

it("keeps the checks' names clear of their descriptions in large text", async () => {
  await ui.ask(LOOKUP, 'completed');
  await ui.page.setViewportSize({ width: 400, height: 800 });
  const overflowing = await ui.page.evaluate(() => {
    document.documentElement.style.fontSize = '200%';
    const names = [...document.querySelectorAll('.checks code')];
    return names.filter(
      (name) =>
        name.scrollWidth > name.clientWidth ||
        name.getBoundingClientRect().right > name.nextElementSibling.getBoundingClientRect().left,
    ).length;
  });
  expect(overflowing).toBe(0);
  expect(await ui.faults()).toEqual([]);
});

it('shows markup as text, from the requester and from the model', async () => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  await ui.ask(dev.model.on(markup, chooses(markup, { [markup]: markup })), 'rejected');
  expect((await ui.region('Proposal').innerText()).split(markup)).toHaveLength(4);
  await ui.ask(dev.model.on(`${MOVE} ${markup}`, chooses('change_address', ADDRESS)), 'awaiting_approval');
  for (const name of ['Outcome', 'Approvals', 'Requests']) await ui.region(name).getByText(markup).first().waitFor();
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
  expect(await row.getByRole('img').allTextContents()).toEqual(['–', '–', '–']);
  const other = ui.region('Permissions').getByRole('row', { name: /^lookup_order/ });
  expect(await other.getByRole('img').allTextContents()).toEqual(['–', '✓', '–']);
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
  expect(await ui.faults()).toEqual([]);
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

it('stops showing a request that the state no longer has', async () => {
  await ui.ask(LOOKUP, 'completed');
  await dev.server.close();
  rmSync(dev.state.dir, { recursive: true });
  await dev.start(Number(new URL(dev.server.url).port));
  await ui.outcome.getByText('There is no request with this id').waitFor();
  await ui.region('Requests').getByText('None yet').waitFor();
  expect(await ui.outcome.innerText()).not.toContain(LOOKUP);
});
