import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const LAPTOP = { width: 1366, height: 768 };

/** `LORE_BROWSER`, or a Chromium on the PATH. With `LORE_REQUIRE_BROWSER=1`, having none is a failure. */
export function findBrowser() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found =
    process.env.LORE_BROWSER ||
    NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => fs.existsSync(path));
  if (found) return found;
  const message = 'There is no chromium on the PATH, and LORE_BROWSER names no browser';
  if (process.env.LORE_REQUIRE_BROWSER === '1') throw new Error(`${message}.`);
  process.stderr.write(`${message}, so Studio's browser tests are skipped.\n`);
  return undefined;
}

export const launchBrowser = (executablePath) =>
  chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });

/** A page of the server at `url`. The test fails if it throws, breaks its policy, or asks anything of another origin. */
export async function openPage(browser, url) {
  const context = await browser.newContext({ baseURL: url, viewport: LAPTOP });
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => new URL(request.url()).origin === url || faults.push(request.url()));
  await page.addInitScript(axe.source);
  page.setDefaultTimeout(40_000);
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export const textOf = (locator) => expect.poll(() => locator.innerText(), { timeout: 40_000, interval: 25 });

export const textsOf = (locator) => expect.poll(() => locator.allInnerTexts(), { timeout: 40_000, interval: 25 });

/** All of axe's rules in the light theme, and those about colour again in the dark. */
export async function expectAccessible(page) {
  await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.loading, [data-stale]'));
  const themes = { dark: { runOnly: ['color-contrast', 'link-in-text-block'] }, light: {} };
  for (const [colorScheme, rules] of Object.entries(themes)) {
    await page.emulateMedia({ colorScheme });
    const options = { ...rules, resultTypes: ['violations'], preload: false };
    const violations = await page.evaluate(async (given) => (await window.axe.run(given)).violations, options);
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, `${page.url()} in the ${colorScheme} theme`).toEqual([]);
  }
}

/** The name and the bytes of the file that clicking `button` saves. */
export async function downloadFrom(button) {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}
