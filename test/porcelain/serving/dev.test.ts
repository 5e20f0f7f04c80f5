import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { folderWith, MINIMAL_CONFIG, projectWith, writeFiles } from '../../support/cli.ts';
import { eventually, startServer } from '../../support/servers.ts';

/** With the periodic pass out of reach, only file events can explain a rebuild. */
const EVENTS_ONLY = { env: { LORE_REVALIDATE_INTERVAL_MS: '600000' } };

test('it makes a project of a folder, serves it, and leaves no receipt when stopped', async () => {
  const folder = folderWith({ 'my docs/a.md': '# Alpha\n' });
  const { found, output, child, ended, url, buildId } = await startServer(folder, ['dev', 'my docs']);
  expect(output.stderr).toContain('Created lore.yaml');
  expect(await found('alpha')).toEqual(['a.md']);
  expect(await (await fetch(`${url}/health`)).json()).toMatchObject({ status: 'ok', buildId, sourceState: 'clean' });
  const receipt = folder.path('my docs/.lore/dev.json');
  expect(JSON.parse(fs.readFileSync(receipt))).toMatchObject({ url, pid: child.pid, watcher: { state: 'watching' } });
  child.kill('SIGINT');
  if (process.platform !== 'win32') expect([(await ended).status, fs.existsSync(receipt)]).toEqual([0, false]);
});

test('it follows saves, moves, storms and settings, and ends at the build that a cold run makes', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n', 'old/b.md': '# Bravo\n' });
  const { found, api } = await startServer(project, ['dev'], EVENTS_ONLY);

  project.write({ 'a.md.tmp': '# Charlie\n' });
  fs.renameSync(project.path('a.md.tmp'), project.path('a.md'));
  await eventually(() => found('charlie')).toEqual(['a.md']);

  fs.renameSync(project.path('a.md'), project.path('a.md~'));
  project.write({ 'a.md': '# Delta\n', 'a.md~': null });
  await eventually(() => found('delta')).toEqual(['a.md']);

  fs.renameSync(project.path('old'), project.path('new'));
  await eventually(() => found('bravo')).toEqual(['new/b.md']);
  project.write({ 'new': null, 'new/b.md': '# Echo\n', 'brief.md': '# Brief\n' });
  project.write({ 'brief.md': null });
  await eventually(() => found('echo')).toEqual(['new/b.md']);

  project.write(
    Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`storm/${n % 7}/${n}.md`, `# Storm ${n}\n`])),
  );
  await eventually(() => found('storm')).toHaveLength(150);
  project.write({ '.loreignore': 'storm/\n' });
  await eventually(() => found('storm')).toEqual([]);
  project.write({ '.loreignore': 'storm/[1-6]/\n' });
  await eventually(() => found('storm')).toHaveLength(22);
  project.write({ 'storm/0/0.md': '# Foxtrot\n' });
  await eventually(() => found('foxtrot')).toEqual(['storm/0/0.md']);

  const outside = join(project.home, 'shared');
  writeFiles(outside, { 'c.md': '# Golf\n' });
  project.write({
    'lore.yaml': MINIMAL_CONFIG.replace('[.]', `[., { id: shared, root: ${JSON.stringify(outside)} }]`),
  });
  await eventually(() => found('golf')).toEqual(['shared/c.md']);
  writeFiles(outside, { 'c.md': '# Hotel\n' });
  await eventually(() => found('hotel')).toEqual(['shared/c.md']);

  const { buildId, sourceState } = await api.describeBuild();
  const cold = folderWith();
  fs.cpSync(project.root, cold.root, { recursive: true, filter: (path) => !path.endsWith('.lore') });
  expect([buildId, sourceState]).toEqual([cold.json('build').buildId, 'clean']);
});

test('a save that changes nothing makes no build, and a file written in pieces makes one', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  const { found, api } = await startServer(project, ['dev'], EVENTS_ONLY);
  project.write({ 'a.md': '# Alpha\n', 'node_modules/x/readme.md': '# Ignored\n' });
  for (let piece = 0; piece < 4; piece++) {
    fs.appendFileSync(project.path('large.txt'), `piece${piece} of a long text\n\n`.repeat(12_000));
    await sleep(40);
  }
  await eventually(() => found('piece3')).toContain('large.txt');
  expect((await api.listBuilds()).total).toBe(2);
});

test('a failed rebuild keeps the last build, says why, and mends itself', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  const { found, api, output, buildId } = await startServer(project, ['dev'], EVENTS_ONLY);
  const failure = async () => (await api.describeBuild()).notices?.[0].message ?? '';

  project.write({ 'broken.docx': 'PK\u0003\u0004 cut short', 'b.md': '# Bravo\n' });
  await eventually(failure).toContain('broken.docx');
  expect(await api.search({ query: 'alpha' })).toMatchObject({ buildId, sourceState: 'dirty', hits: [{}] });
  await eventually(() => output.stderr).toMatch(/stays active.*broken\.docx/s);
  project.write({ 'broken.docx': null });
  await eventually(() => found('bravo')).toEqual(['b.md']);

  project.write({ 'lore.yaml': 'sources: [' });
  await eventually(failure).toContain('lore.yaml');
  project.write({ 'c.md': '# Charlie\n', 'lore.yaml': MINIMAL_CONFIG });
  await eventually(() => found('charlie')).toEqual(['c.md']);
  expect(await failure()).toBe('');
});

test('a rollback reaches the next request, and holds against edits until the next build', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  const { found, api, output, buildId } = await startServer(project, ['dev'], EVENTS_ONLY);
  project.write({ 'a.md': '# Bravo\n' });
  await eventually(() => found('bravo')).toEqual(['a.md']);
  project.lore('rollback');
  expect(await api.describeBuild()).toMatchObject({ buildId, pinned: true, notices: [{ code: 'pinned' }] });
  await eventually(() => output.stderr).toContain('pinned');

  project.write({ 'a.md': '# Alpha\n' });
  await eventually(async () => (await api.describeBuild()).sourceState).toBe('clean');
  project.write({ 'a.md': '# Charlie\n' });
  await eventually(() => api.describeBuild()).toMatchObject({ buildId, sourceState: 'dirty' });
  project.lore('build');
  expect(await found('charlie')).toEqual(['a.md']);
  project.write({ 'a.md': '# Delta\n' });
  await eventually(() => found('delta')).toEqual(['a.md']);
});

test('the periodic pass finds what no event told', async () => {
  const project = projectWith({ 'a.md': '# Alpha\n' });
  // A write through a hard link in another folder raises no event in this one.
  const link = join(project.home, 'link.md');
  fs.linkSync(project.path('a.md'), link);
  const { found } = await startServer(project, ['dev'], { env: { LORE_REVALIDATE_INTERVAL_MS: '100' } });
  fs.writeFileSync(link, '# Bravo\n');
  await eventually(() => found('bravo')).toEqual(['a.md']);
});

test('with no build to fall back on, a failure ends it', () => {
  const project = projectWith({ 'broken.docx': 'PK\u0003\u0004 cut short' });
  expect(project.failure('dev', '--port', '0')).toMatchObject({ status: 2, code: 'LORE_E_PARSE_FAILED' });
  expect(project.failure('dev', 'absent')).toMatchObject({
    status: 1,
    message: expect.stringContaining('does not exist'),
  });
});
