import fs from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith, MINIMAL_CONFIG, projectWith } from '../../support/cli.ts';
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

test('with no build to fall back on, a failure ends it', () => {
  const project = projectWith({ 'broken.docx': 'PK\u0003\u0004 cut short' });
  expect(project.failure('dev', '--port', '0')).toMatchObject({ status: 2, code: 'LORE_E_PARSE_FAILED' });
  expect(project.failure('dev', 'absent')).toMatchObject({
    status: 1,
    message: expect.stringContaining('does not exist'),
  });
});

test('commands typed where it was started find its project below, and no other', async () => {
  const folder = folderWith({ 'context/a.md': '# Alpha\n', 'other/lore.yaml': MINIMAL_CONFIG });
  expect(folder.failure('plan')).toMatchObject({
    code: 'LORE_E_NO_PROJECT',
    remediation: expect.stringMatching(/--cwd: other\.$/),
  });
  const { api } = await startServer(folder, ['dev', './context']);
  expect(folder.json('status').buildId).toBe((await api.describeBuild()).buildId);

  folder.write({ 'deep/er/b.md': '# Bravo\n' });
  const later = await startServer(folder, ['dev', './deep/er']);
  expect(folder.json('status').buildId).toBe((await later.api.describeBuild()).buildId);
  folder.lore('remote', 'add', 'origin', folder.home);
  expect(fs.existsSync(folder.path('.lore'))).toBe(false);
});
