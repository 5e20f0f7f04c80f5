import fs from 'node:fs';
import ExcelJS from 'exceljs';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  downloadFrom,
  expectAccessible,
  findBrowser,
  launchBrowser,
  openPage,
  textOf,
  textsOf,
} from '../../support/browser.ts';
import { MINIMAL_CONFIG, projectWith } from '../../support/cli.ts';
import { startServer } from '../../support/servers.ts';

const refunds = (days) => `# Refunds\n\nAsk the shop.\n\n## Window\n\nA refund is given within ${days} days.\n`;
const prices = (kettle) => `item,price\nkettle,${kettle}\ntoaster,35\n`;
const rules = (text) => `${MINIMAL_CONFIG}rules:\n  - ${text}\n`;

const executable = findBrowser();

describe.skipIf(!executable)('Studio in Chromium', { timeout: 300_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser(executable);
  });
  afterAll(() => browser?.close());

  async function studio(files) {
    const project = projectWith(files);
    const server = await startServer(project, ['dev']);
    const page = await openPage(browser, server.url);
    const button = (name) => page.getByRole('button', { name, exact: true });
    const link = (name) => page.getByRole('link', { name, exact: true }).first();
    return { project, server, page, button, link };
  }

  test('an edit is rebuilt, compared, rolled back and built again, with no reload', async () => {
    const { project, server, page, button, link } = await studio({
      'refunds.md': refunds(30),
      'prices.csv': prices(20),
      'photo.bin': Buffer.from([0, 1, 2, 0]),
      'lore.test.yaml':
        'tests:\n  - name: the window\n    search: refund 30\n    expect:\n      sources: [refunds.md]\n',
    });
    const card = (name) => page.getByRole('region', { name });
    const [dialog, status] = [page.getByRole('dialog'), page.locator('.active-build')];
    const paths = [];
    page.on('request', (request) => paths.push(new URL(request.url()).pathname));
    await page.goto('/');
    await textOf(card('Context tests')).toContain('1 passed');
    await textOf(card('Warnings and skipped files')).toContain('photo.bin');
    await textOf(card('Next plan')).toContain('Nothing to build');
    await expectAccessible(page);

    await page.getByRole('link', { name: /^refunds.md/ }).click();
    await textOf(card('Text')).toContain('within 30 days');
    project.write({
      'refunds.md': refunds(14),
      'prices.csv': prices(25),
      'lore.yaml': rules('{ match: refunds.md, authority: 80 }'),
    });
    await textOf(card('Text')).toContain('within 14 days');
    await textOf(page.getByRole('complementary')).toMatch(/80\s+from lore.yaml, rule 1[\s\S]+Changed[\s\S]+Added/);
    await expectAccessible(page);

    await link('Versions').click();
    await page.getByLabel('From').selectOption(server.buildId);
    await expect.poll(() => paths).toContain('/v1/diff');
    await textsOf(page.locator('.file').filter({ hasText: 'refunds.md' }).locator('.section-head, del, ins')).toEqual([
      'Refunds › Window',
      '30',
      '14',
    ]);
    await textOf(page.locator('.file tbody')).toMatch(/2\s+kettle\s+20 → 25/);
    await textOf(card('Rules and settings')).toMatch(/refunds.md authority\s+50 → 80/);
    await expectAccessible(page);

    await link('Objects').click();
    const links = page.getByRole('navigation', { name: 'Links of this object' });
    await links.getByRole('link', { name: /tree/ }).click();
    await links.getByRole('link', { name: /refunds.md/ }).click();
    await links.getByRole('link', { name: /document/ }).click();
    await links.getByRole('link', { name: /Refunds/ }).click();
    await textOf(links).toMatch(/Ask the shop.\s+\w{8}\s+shared\s+node\s+Window\s+\w{8}\s+new/);
    await expectAccessible(page);

    await page.getByRole('navigation', { name: 'Builds' }).getByRole('link').last().click();
    await button('Roll back to this…').click();
    await textOf(dialog).toContain('2 files changed');
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    expect((await server.api.describeBuild()).pinned).toBe(false);
    await button('Roll back to this…').click();
    await button('Roll back').click();
    await textOf(status).toMatch(new RegExp(`Pinned\\s+${server.buildId.slice(0, 17)}`));
    expect(await server.api.describeBuild()).toMatchObject({ buildId: server.buildId, pinned: true });

    await button('Pack…').click();
    const archive = await downloadFrom(button('Pack and download'));
    project.lore('pack', '--output', project.home);
    expect(archive.bytes).toEqual(fs.readFileSync(`${project.home}/${archive.name}`));

    await link('Overview').click();
    await textOf(card('Next plan')).toContain('2 files changed');
    project.write({ 'delivery.md': '# Delivery\n' });
    await textOf(card('Next plan')).toContain('delivery.md');
    await button('Review and build…').click();
    await button('Build').click();
    await textOf(status).toContain('Up to date');
    expect(await server.found('delivery')).toEqual(['delivery.md']);

    project.write({ 'lore.yaml': 'version: [' });
    await textOf(card('Next plan')).toMatch(/last good build is served[\s\S]+lore.yaml/);
    server.child.kill('SIGINT');
    await textOf(status).toContain('Disconnected');
  });

  test('answers are explained, and each citation opens at its passage', async () => {
    const sections = Array.from({ length: 90 }, (_, at) => `## Part ${at}\n\nIt concerns topic${at}.\n`);
    const orders = Array.from({ length: 250 }, (_, at) => `${at + 1},${at === 2 ? '=1+1' : `buyer${at + 1}`}\n`);
    const { project, server, page, button, link } = await studio({
      'lore.yaml': rules('{ match: refunds.md, supersedes: [old.md] }'),
      'refunds.md': refunds(30),
      'old.md': '# Old refunds\n\nNo refund is ever given.\n',
      'guides/100% #1?.md': `# Guide\n\n${sections.join('\n')}`,
      'page.html': '<h1>Page</h1><p>First.</p><h2>Gulls</h2><p>They steal chips.</p>',
      'orders.csv': `id,buyer\n${orders.join('')}`,
    });
    const cited = page.locator('[data-cited]');
    async function openFirstHit(query, citation) {
      await link('Playground').click();
      await page.getByLabel('Query').fill(query);
      await page.keyboard.press('Enter');
      await page.getByRole('link', { name: citation }).first().click();
    }
    await page.goto('/playground');
    await openFirstHit('topic77', 'guides/100% #1?.md:');
    await textsOf(cited).toEqual(['Part 77', 'It concerns topic77.']);
    await page.reload();
    await textsOf(cited).toEqual(['Part 77', 'It concerns topic77.']);
    expect((await cited.last().boundingBox()).y).toBeLessThan(400);
    await openFirstHit('chips', 'page.html');
    await textsOf(cited).toEqual(['Gulls', 'They steal chips.']);
    await openFirstHit('buyer200', 'orders.csv, A201:B201');
    await textOf(cited).toMatch(/201\s+200\s+buyer200/);

    await textOf(page.getByRole('treeitem', { name: /old.md/ })).toContain('superseded');
    await page.getByRole('tree').press('End');
    await page.keyboard.press('Enter');
    await textOf(page.getByRole('heading', { level: 1 })).toBe('Refunds');

    await page.goto('/playground?mode=context&q=When+is+a+refund+given&budget=3000');
    const answer = page.getByRole('region', { name: 'Answer' });
    await textOf(answer).toMatch(/It matches the task[\s\S]+Left out\s+Superseded 1[\s\S]+old.md/);
    const spent = await page.locator('.legend b').allInnerTexts();
    expect(spent.reduce((sum, text) => sum + Number(text.replace(',', '')), 0)).toBe(3000);
    const exported = project.lore('export', 'When is a refund given', '--budget', '3000', '--profile', 'agent');
    expect(String((await downloadFrom(button('Download Markdown'))).bytes)).toBe(exported);
    await button('Copy').click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(exported);
    await expectAccessible(page);

    project.write({ 'refunds.md': refunds(14) });
    await textOf(answer).toContain('14 days');
    await link('Search').click();
    await page.getByLabel('Side by side with').selectOption(server.buildId);
    await textOf(page.locator('.answer').nth(1)).toMatch(/text differs[\s\S]+30 days/);
    await textOf(page.locator('.answer').nth(0)).toMatch(/text differs[\s\S]+14 days/);
    await expectAccessible(page);

    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Go to' }).fill('tables');
    await page.keyboard.press('Enter');
    await button('Last rows').click();
    await textOf(page.locator('.pane-foot')).toMatch(/orders.csv, A202:B251\s+201–250 of 250 rows/);
    await expectAccessible(page);
    await link('Schema').click();
    await textOf(page.locator('tbody')).toMatch(/id\s+integer\s+100%\s+250\s+1\s+250/);
    const typed = Promise.withResolvers();
    await page.route('**/query', (route) => typed.promise.then(() => route.continue()), { times: 1 });
    await link('SQL').click();
    await page.getByRole('textbox', { name: 'SQL' }).fill('DROP TABLE orders');
    typed.resolve();
    await textOf(page.locator('.pager')).toContain('of 100 rows');
    expect(await page.getByRole('textbox', { name: 'SQL' }).inputValue()).toBe('DROP TABLE orders');
    await button('Run').click();
    await textOf(page.getByRole('alert')).toContain('LORE_E_SQL_REFUSED');
    await page.getByRole('textbox', { name: 'SQL' }).fill('SELECT buyer FROM orders WHERE id = 3');
    await page.keyboard.press('Control+Enter');
    await textsOf(page.getByRole('cell', { name: '=1+1' })).toEqual(['=1+1']);
    await textOf(page.locator('.pager')).toBe('1–1 of 1 rows');
    expect(String((await downloadFrom(button('Download CSV'))).bytes)).toBe("\ufeffbuyer\n'=1+1\n");
    const workbook = await new ExcelJS.Workbook().xlsx.load((await downloadFrom(button('Download Excel'))).bytes);
    expect(workbook.getWorksheet('Result').getCell('A2').value).toBe('=1+1');
    await expectAccessible(page);

    await link('Diagnostics').click();
    await textOf(page.getByRole('region', { name: 'Doctor' })).toContain('with FTS5');
    await expectAccessible(page);
  });

  test('the text of a source stays text', async () => {
    const { page, server, project } = await studio({ 'start.md': '# Start\n' });
    const markup = [
      '---\nmodelWritten: true\n---',
      '# <img src=x onerror="window.ran=1">',
      '<script>window.ran = 1</script>',
      `![chart](${server.url}/wanted.png) <iframe src="${server.url}/wanted"></iframe>`,
      '[run](javascript:window.ran=1) [data](data:text/html,x) [far](//localhost/x) [near](start.md) &copy;',
      'See [the terms][Our  Terms], [script], [fenced], [constructor] and ![plot][].',
      `${'>'.repeat(2000)} deep`,
      '## Links',
      '```\n[fenced]: fenced.md\n```',
      `[our terms]: terms.md\n[plot]: ${server.url}/wanted.png\n[script]: javascript:window.ran=1`,
    ];
    project.write({ 'markup.md': markup.join('\n\n') });
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto('/sources/markup.md');
    const text = page.getByRole('region', { name: 'Text' });
    await textOf(text).toMatch(/<img src=x onerror[\s\S]+<script>window.ran = 1<\/script>[\s\S]+©[\s\S]+deep/);
    expect(await text.locator('img, script, iframe').count()).toBe(0);
    expect(await text.locator('a').evaluateAll((links) => links.map((link) => link.pathname))).toEqual([
      '/sources/start.md',
      '/sources/terms.md',
    ]);
    await textOf(text).toMatch(/See the terms, \[script\], \[fenced\], \[constructor\] and\s+plot\s*\./);
    await textOf(page.locator('.pane-head')).toContain('model-written');
    await textOf(page.getByRole('treeitem', { name: /markup.md/ })).toContain('model-written');
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    await page.getByRole('link', { name: 'near' }).click();
    await textOf(page.getByRole('heading', { level: 1 })).toBe('Start');
    project.write({ 'start.md': null });
    await textOf(page.getByRole('main')).toContain('This build has no file start.md');
    expect(requests.filter((url) => /wanted|\/x$/.test(url))).toEqual([]);
  });
});
