// The time until each of Studio's pages shows its content, in a large project against a small one.
// Usage: npm run bench -- studio [FILES=2500] [ROWS=500000] [KB_PER_FILE=4]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { writeCorpus } from './corpus.mjs';
import { filesIn, LORE, printMachine, report, scratch, timed } from './harness.mjs';

const [files = 2500, rows = 500_000, kilobytes = 4] = process.argv.slice(2).map(Number);
const SMALL = { files: 25, rows: 500 };

/** For each view: its URL, and what is on the page once it has loaded. */
const viewsOf = (size, question) => ({
  overview: ['/', '.tile'],
  sources: ['/sources', '.passage'],
  search: [`/playground?q=${encodeURIComponent(question)}`, '.result'],
  context: [`/playground?mode=context&q=${encodeURIComponent(question)}`, '.legend'],
  diff: ['/versions', '.diff-line'],
  objects: ['/versions/objects', '.sharing'],
  'last rows': [`/tables/orders?start=${size.rows - 99}`, '.grid'],
  sql: [`/tables/orders?view=sql&sql=${encodeURIComponent('SELECT sum(total) FROM orders')}`, '.grid'],
});

/** First visits, so that the server has nothing cached. */
async function visit(browser, size) {
  const root = scratch();
  const [question] = writeCorpus(root, { files: size.files, kilobytes });
  const [edited] = filesIn(root);
  const orders = Array.from({ length: size.rows }, (_, at) => `${at + 1},region${at % 12},${(at * 37) % 1000}\n`);
  fs.writeFileSync(join(root, 'orders.csv'), `id,region,total\n${orders.join('')}`);
  const child = spawn(process.execPath, [LORE, 'dev', root, '--port', '0', '--json'], {
    env: { ...process.env, HOME: scratch() },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => child.kill());
  const { url } = JSON.parse((await once(child.stdout, 'data'))[0]);

  const page = await browser.newPage({ baseURL: url, viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(300_000);
  await page.goto('/playground');
  await page.waitForSelector('.active-build');
  fs.appendFileSync(edited, '\nOne more line.\n');
  await page.waitForSelector('.toast:not(:empty)');

  const results = {};
  for (const [name, [path, selector]] of Object.entries(viewsOf(size, question))) {
    const ms = await timed(1, async () => {
      await page.goto(path);
      await page.waitForSelector(selector);
    });
    results[name] = { ms, elements: await page.locator('*').count() };
  }
  await page.close();
  await Promise.all([once(child, 'exit'), child.kill()]);
  return results;
}

printMachine();
const browser = await chromium.launch({ executablePath: process.env.LORE_BROWSER ?? '/usr/bin/chromium' });
const small = await visit(browser, SMALL);
const large = await visit(browser, { files, rows });
await browser.close();
for (const [name, { ms, elements }] of Object.entries(large)) {
  report(`${name} (${elements} elements)`, ms, 'ms', { floor: small[name].ms, of: 'the small project' });
}
