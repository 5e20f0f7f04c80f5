import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { MINIMAL_CONFIG, projectWith, REPOSITORY, scratchFolder } from '../../support/cli.ts';
import { cite, completion, concept, create, Raw, wikiProject } from '../../support/scripted-model.ts';

const SOURCES = {
  'refunds.md': '# Refunds\n\nMoney is returned within 30 days.\n\n# Fees\n\nA fee of 2 euros applies.\n',
  'shipping.md': '# Shipping\n\nParcels arrive in 3 days. Lost parcels are reimbursed as money.\n',
};
const ARTICLE = 'wiki/refund-window.md';
const PATIENTLY = { timeout: 60_000, interval: 50 };
const read = (project, path) => fs.readFileSync(project.path(path), 'utf8');
const sent = ({ model }) => model.requests.splice(0).map(({ kind, source }) => `${kind} ${source}`);

async function scripted(files = {}, settings = {}) {
  const project = await wikiProject({ ...SOURCES, ...files }, settings);
  project.model.concepts = ({ source }) => [concept(source === 'refunds.md' ? 'Refund window' : 'Returned money')];
  project.model.operations = (request) =>
    request.source === 'refunds.md'
      ? [
          create(
            request,
            'Refund window',
            'Money is returned within 30 days.',
            'It covers [[Parcel delivery]] and [[it]].',
          ),
        ]
      : [create(request, 'Parcel delivery', 'Parcels arrive in 3 days.')];
  return project;
}

test('writes cited articles and builds them; then a second run, a rename and a copied article send nothing', async () => {
  const project = await scripted();
  const first = await project.wiki('compile');
  expect(first).toMatchObject({ status: 0, compiled: ['refunds.md', 'shipping.md'], skipped: [] });
  expect(first.stderr).toMatch(
    /2 files for the model scripted at http:\/\/127.*\n {2}refunds.md +2 passages +about \d+ tokens/,
  );
  // Only a search finds this match, since no article has the concept's name.
  const { prompt } = project.model.requests.at(-1);
  expect(prompt).toContain('¶1 Money is returned within 30 days.\n');
  expect(prompt).not.toMatch(/<!--|## References|## Related/);

  const [source, article] = project
    .json('search', 'money returned within days')
    .hits.filter(({ text }) => text.includes('30 days'));
  expect([source.locator.relativePath, article.locator.relativePath, article.modelWritten]).toEqual([
    'refunds.md',
    ARTICLE,
    true,
  ]);
  const text = read(project, ARTICLE);
  expect(text).toContain(`30 days. <!-- sources:${source.id.slice(0, 12)}(extracted) seal:`);
  expect(text).toContain(
    `## Related\n\n- [[parcel-delivery]] <!-- generated -->\n\n## References\n\n- ${source.id} (extracted) \`refunds.md\`\n`,
  );
  expect(JSON.parse(read(project, 'wiki/concepts.json')).concepts[1]).toEqual({
    slug: 'refund-window',
    canonical: 'refund window',
    title: 'Refund window',
    aliases: ['refund-window'],
    tags: [],
    confidence: 'extracted',
  });
  expect(project.lore('ls-tree', '-r', 'active')).not.toContain('.json');
  expect(project.lore('search', 'refund window')).toContain('model-written');
  expect(project.run(['read', ARTICLE, '--lines', '12']).stderr).toContain('model-written');
  expect(project.json('cat-object', source.id.slice(0, 12))).toMatchObject({ text: source.text });

  sent(project);
  expect(await project.wiki('compile')).toMatchObject({ status: 0, buildId: first.buildId, files: [], unchanged: 2 });
  project.write({ 'refunds.md': null, 'policy/money.md': SOURCES['refunds.md'], 'copy.md': text });
  expect((await project.wiki('compile')).status).toBe(0);
  expect(sent(project)).toEqual([]);
  expect(read(project, ARTICLE)).toContain('`policy/money.md`');
});

test("an edit sends only its passage, marks the lines that it outdates, and spares a person's", async () => {
  const project = await scripted();
  await project.wiki('compile');
  const asWindowsSaves = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  project.write({
    'refunds.md': SOURCES['refunds.md'].replace('30', '60'),
    [ARTICLE]: asWindowsSaves(read(project, ARTICLE).replace('It covers', 'It truly covers')),
  });
  const stale = (await project.wiki('lint')).problems.filter(({ code }) => code === 'source-changed');
  expect(stale.map(({ path, line, source }) => [path, line, source])).toEqual([
    [ARTICLE, 12, 'refunds.md'],
    [ARTICLE, 14, 'refunds.md'],
  ]);

  sent(project);
  const range = { op: 'replace-range', article: 'refund-window', start: '¶1', end: '¶2', content: 'Now 60 days.' };
  project.model.operations = (request) => [
    { ...range, ...cite(request) },
    { op: 'soft-delete', article: 'refund-window' },
  ];
  const { kept } = await project.wiki('compile');
  const { prompt, passages } = project.model.requests[1];
  expect([passages.length, sent(project)]).toEqual([1, ['concepts refunds.md', 'operations refunds.md']]);
  expect(prompt).toMatch(/¶1 \[outdated\] Money.*\n¶2 \[person\] It truly/);
  expect(kept).toEqual([{ path: ARTICLE, text: expect.stringContaining('It truly covers') }]);
  expect(read(project, ARTICLE)).toMatch(/\r\nNow 60 days\. .*\r\n\r\nIt truly covers/);
});

test('--force sends everything again, soft-delete keeps the file out of builds, and a pin holds', async () => {
  const project = await scripted();
  project.lore('build');
  await project.wiki('compile');
  const pinned = project.json('rollback').buildId;
  project.model.operations = ({ source }) =>
    source === 'refunds.md' ? [{ op: 'soft-delete', article: 'refund-window' }] : [];
  const { files, ...result } = await project.wiki('compile', '--force');
  expect(result).toMatchObject({ compiled: ['refunds.md', 'shipping.md'], pinned: true, buildId: pinned });
  expect(files.slice(0, 2)).toEqual([
    { change: 'created', path: expect.stringMatching(/^wiki\/\.deprecated\/refund-window-\d+T\d+Z\.md$/) },
    { change: 'deleted', path: ARTICLE },
  ]);
  expect(read(project, files[0].path)).toContain('within 30 days');
  project.lore('build');
  expect(project.lore('ls-tree', '-r', 'active')).not.toContain('refund-window');
});

test('a source whose last batch fails leaves nothing, and is tried again next time', async () => {
  const long = Array.from({ length: 3 }, (_, at) => `# Part ${at}\n\n${`Fact ${at} holds. `.repeat(100)}\n`).join('\n');
  const project = await scripted({ 'long.md': long }, { replyTokens: 700, exclude: 'refunds.md' });
  const good = project.model.operations;
  project.model.operations = (request) => {
    if (request.source !== 'long.md') return good(request);
    return request.prompt.includes('Fact 2')
      ? completion('{"operations": [', 'length')
      : [create(request, 'Facts', 'A fact.')];
  };
  expect(await project.wiki('compile')).toMatchObject({
    status: 5,
    compiled: ['shipping.md'],
    skipped: [{ path: 'long.md', reason: expect.stringContaining('cut off') }],
  });
  expect(sent(project).filter((line) => line === 'operations long.md')).toHaveLength(4);
  expect(fs.existsSync(project.path('wiki/facts.md'))).toBe(false);
  project.model.operations = (request) => [create(request, 'Facts', 'A fact.')];
  expect(await project.wiki('compile')).toMatchObject({ status: 0, compiled: ['long.md'] });
  expect(read(project, 'wiki/facts.md').match(/A fact\. <!-- sources:(\S+ ){3}seal/g)).toHaveLength(1);
});

test('one compile runs at a time, a killed one keeps its work, and an edit made meanwhile wins', async () => {
  const project = await scripted();
  const good = project.model.operations;
  project.model.operations = (request) => (request.source === 'refunds.md' ? good(request) : new Promise(() => {}));
  const running = project.start(['wiki', 'compile']);
  await vi.waitFor(() => expect(project.model.requests).toHaveLength(4), PATIENTLY);
  expect(await project.wiki('compile')).toMatchObject({ status: 4, error: { code: 'LORE_E_LOCK_HELD' } });
  running.child.kill('SIGKILL');
  await running.ended;

  sent(project);
  const edited = `${read(project, ARTICLE)}\nMine.\n`;
  project.model.operations = (request) => {
    project.write({ [ARTICLE]: edited });
    return [{ op: 'replace', article: 'refund-window', line: '¶1', content: 'Theirs.', ...cite(request) }];
  };
  expect((await project.wiki('compile')).skipped).toEqual([
    { path: 'shipping.md', reason: `${ARTICLE} was edited meanwhile` },
  ]);
  expect([sent(project), read(project, ARTICLE)]).toEqual([['concepts shipping.md', 'operations shipping.md'], edited]);
});

test('--dry-run sends and writes nothing, and leaves out archived and superseded files', async () => {
  const project = await scripted({ 'old.md': 'Old.', 'older.md': 'Older.' });
  const rules = 'rules: [{match: old.md, status: archived}, {match: refunds.md, supersedes: older.md}]\n';
  fs.appendFileSync(project.path('lore.yaml'), rules);
  const { sources, requests } = await project.wiki('compile', '--dry-run');
  expect([sources.map(({ path }) => path), requests]).toEqual([['refunds.md', 'shipping.md'], 4]);
  expect([sent(project), fs.existsSync(project.path('wiki'))]).toEqual([[], false]);
});

test('an exclusion takes its widest reading, one that matches nothing is named, and no transcript is sent', async () => {
  const files = { 'a/pay.txt': 'Pay.', 'HR (private)/x/b.md': 'Staff.', 'Secret-plans/c.md': 'Plans.' };
  const project = await scripted(files, { exclude: ['*.txt', 'HR (private)/**', 'secret-*', 'legl'] });
  const chats = JSON.stringify({ id: 'chats', kind: 'transcripts', root: join(REPOSITORY, 'fixtures/transcripts') });
  project.write({ 'lore.yaml': read(project, 'lore.yaml').replace('[.]', `[., ${chats}]`) });
  const { stderr } = await project.wiki('compile');
  expect(new Set(project.model.requests.map(({ source }) => source))).toEqual(new Set(Object.keys(SOURCES)));
  expect(stderr.match(/\S+ in wiki.exclude/g)).toEqual(['legl in wiki.exclude']);
  expect(project.lore('ls-tree', '-r', 'active')).toContain('chats/');
});

test('a wiki that is a source of its own need not exist yet', async () => {
  const project = await scripted();
  project.write({ 'lore.yaml': read(project, 'lore.yaml').replace('[.]', '[refunds.md, wiki]') });
  expect(await project.wiki('compile')).toMatchObject({ status: 0, compiled: ['refunds.md'] });
});

test('articles that fail a context test stay on disk, and it says so', async () => {
  const project = await scripted({ 'lore.test.yaml': 'tests: [{name: a, search: money, forbid: {sources: wiki}}]' });
  const { error, stderr } = await project.wiki('compile');
  expect([error.code, stderr]).toEqual(['LORE_E_TESTS_FAILED', expect.stringContaining(`Wrote ${ARTICLE}`)]);
  expect(read(project, ARTICLE)).toContain('within 30 days');
});

test('an endpoint that is down ends the run, with the reason', async () => {
  const project = await scripted({ 'a.md': 'A.', 'b.md': 'B.' });
  project.model.concepts = () => new Raw(503, '', { 'retry-after': '0' });
  const { status, skipped, error } = await project.wiki('compile');
  expect([status, skipped.length, error.message]).toEqual([5, 3, expect.stringContaining('3 sources in a row')]);
  project.model.stop();
  expect(await project.wiki('compile')).toMatchObject({
    status: 5,
    error: { message: expect.stringContaining('ECONNREFUSED') },
  });
});

test('there is no default endpoint, and the folder must be a source of the project', () => {
  const project = projectWith({ 'docs/a.md': 'A.' });
  fs.symlinkSync(scratchFolder(), project.path('link'));
  for (const [command, config, reason] of [
    ['compile', MINIMAL_CONFIG, 'There is no default'],
    ['index', `${MINIMAL_CONFIG}wiki: {folder: ../out}`, 'within the project'],
    ['index', `${MINIMAL_CONFIG}wiki: {folder: link/wiki}`, 'not be a link'],
    ['index', 'version: 1\nname: a\nsources: [docs]', 'not among the sources'],
  ]) {
    project.write({ 'lore.yaml': config });
    expect(project.failure('wiki', command)).toMatchObject({ status: 1, message: expect.stringContaining(reason) });
  }
});

test('--watch makes one pass of all that changed during the last, and calls no model for an edit of the wiki', async () => {
  const project = await scripted();
  const gate = Promise.withResolvers();
  project.model.concepts = () => gate.promise;
  const { output, child, ended } = project.start(['wiki', 'compile', '--watch', '--json']);
  const passes = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const compiles = () => passes().flatMap(({ compiled }) => (compiled ? [compiled] : []));
  await vi.waitFor(() => expect(project.model.requests).toHaveLength(1), PATIENTLY);
  for (const text of ['First.', 'Second.', 'Third.']) project.write({ 'a.md': text, 'b.md': `${text}!` });
  gate.resolve([]);
  await vi.waitFor(
    () =>
      expect(compiles()).toEqual([
        ['refunds.md', 'shipping.md'],
        ['a.md', 'b.md'],
      ]),
    PATIENTLY,
  );

  sent(project);
  project.write({ 'wiki/mine.md': '# My own page\n' });
  await vi.waitFor(
    () => expect(passes().at(-1).files).toEqual([{ path: 'wiki/concepts.json', change: 'updated' }]),
    PATIENTLY,
  );
  expect([sent(project), compiles().length]).toEqual([[], 2]);
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
});
