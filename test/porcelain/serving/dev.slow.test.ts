import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { folderWith, MINIMAL_CONFIG, projectWith, writeFiles } from '../../support/cli.ts';
import { eventually, startServer } from '../../support/servers.ts';

/** With the periodic pass out of reach, only file events can explain a rebuild. */
const EVENTS_ONLY = { env: { LORE_REVALIDATE_INTERVAL_MS: '600000' } };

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

test('when the system gives no watches, it says so and finds changes by polling', async () => {
  const noWatches = `import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    fs.watch = () => { throw Object.assign(new Error('ENOSPC: no watch is left'), { code: 'ENOSPC' }); };
    syncBuiltinESMExports();`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(noWatches)}`;
  const project = projectWith({ 'a.md': '# Alpha\n' });
  const env = { NODE_OPTIONS, LORE_REVALIDATE_INTERVAL_MS: '100' };
  const { found, output } = await startServer(project, ['dev'], { env });
  expect(JSON.parse(fs.readFileSync(project.path('.lore/dev.json'))).watcher).toEqual({
    state: 'polling',
    reason: expect.stringContaining('ENOSPC'),
  });
  await eventually(() => output.stderr).toContain('found by polling');
  project.write({ 'a.md': null, 'new/b.md': '# Bravo\n' });
  await eventually(async () => [await found('alpha'), await found('bravo')]).toEqual([[], ['new/b.md']]);
});

test.skipIf(process.platform === 'win32')(
  'Ctrl-C during a rebuild leaves the last build active, and nothing to repair',
  async () => {
    const project = projectWith({ 'a.md': '# Alpha\n' });
    const { child, ended, buildId } = await startServer(project, ['dev'], EVENTS_ONLY);
    const lines = (file) =>
      Array.from({ length: 20_000 }, (_, n) => `## Part ${file} ${n}\n\nBerth ${n}.\n\n`).join('');
    project.write(Object.fromEntries([1, 2, 3].map((file) => [`${file}.md`, lines(file)])));
    const drafts = () => fs.readdirSync(project.path('.lore/tmp'));
    await expect.poll(drafts, { timeout: 120_000, interval: 5 }).not.toEqual([]);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/fail|error/i) });
    expect(project.json('status')).toMatchObject({ buildId, sourceState: 'dirty' });
    expect(fs.existsSync(project.path('.lore/dev.json'))).toBe(false);
    project.lore('fsck');
    project.write({ '1.md': '# Bravo\n', '2.md': null, '3.md': null });
    expect([project.json('build').parsed, drafts()]).toEqual([1, []]);
  },
);
