import { execSync } from 'node:child_process';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';

/** Starts the browser that CHROMIUM names, or else the `chromium` on PATH. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** A new window. `complaints` gets every script error, policy violation and request to any other origin. */
export async function openWindow(browser, origins, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, ...options });
  page.setDefaultTimeout(60_000);
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /Security Policy|Trusted/.test(message.text()) && complaints.push(message.text()));
  const isForeign = (url) => /^http/.test(url) && !origins.includes(new URL(url).origin);
  page.on('request', (request) => isForeign(request.url()) && complaints.push(request.url()));
  return {
    page,
    complaints,
    region: (name) => page.getByRole('region', { name }),
    button: (name) => page.getByRole('button', { name, exact: true }),
    shows: (status) => page.locator('.reply .badge').getByText(status, { exact: true }).waitFor(),
    checks: (state) =>
      page.getByRole('region', { name: 'Checks' }).locator(`li[data-state="${state}"] > code`).allTextContents(),
    async tabTo(locator) {
      await locator.waitFor();
      for (let presses = 0; presses < 80; presses++) {
        await page.keyboard.press('Tab');
        if (await locator.evaluate((element) => element === document.activeElement))
          // An approval's buttons are dead at first.
          return expect.poll(() => locator.isEnabled(), { timeout: 30_000 }).toBe(true);
      }
      throw new Error(`Tab never reaches ${locator}.`);
    },
    /** Two clicks on one spot, whatever has come to lie there. */
    async clickTwice(locator) {
      await locator.click({ trial: true });
      const { x, y, width, height } = await locator.boundingBox();
      await page.mouse.click(x + width / 2, y + height / 2);
      await page.waitForTimeout(350);
      await page.mouse.click(x + width / 2, y + height / 2);
    },
    /** What axe finds, and whether the page is wider than its window. */
    async faults() {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate('axe.run({ preload: false })');
      const isTooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
      return [
        ...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)),
        ...(isTooWide ? ['too wide'] : []),
      ];
    },
  };
}

export async function openPlayground(browser, url, options = {}) {
  const ui = await openWindow(browser, [url], options);
  const { page, shows } = ui;
  await page.goto(url);
  const outcome = ui.region('Outcome');
  return {
    ...ui,
    outcome,
    async ask(text, status) {
      await page.getByRole('textbox', { name: 'Request' }).fill(text);
      const answer = page.waitForResponse(`${url}/playground/run`);
      await page.keyboard.press('Enter');
      await outcome.getByText((await (await answer).json()).requestId).waitFor();
      await page.getByRole('button', { name: 'Send', exact: true }).waitFor();
      await shows(status);
    },
    /** The states that are drawn as taken. */
    path: () => outcome.locator('g.taken text').allTextContents(),
  };
}
