import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { freshnessOf } from '../../plumbing/freshness.ts';
import { Repository } from '../../plumbing/repository.ts';
import { buildProject } from '../../porcelain/lifecycle/build.ts';
import { projectWith } from '../support/cli.ts';

const CONFIG = 'version: 1\nname: test\nsources: [team/docs, one.md]\n';
const FILES = {
  'lore.yaml': CONFIG,
  'one.md': '# One',
  'team/docs/a.md': '# Alpha',
  'team/docs/photo': 'no extension',
  'team/docs/sub/b.md': '# Beta',
  'team/docs/sub/.gitignore': 'c.md\n',
  'team/docs/sub/c.md': '# Ignored',
};

afterEach(() => vi.restoreAllMocks());

/** A built project whose sources were compared once, when all its files seemed a minute old. */
async function compared() {
  const project = projectWith(FILES);
  const repository = new Repository(project.root, project.env);
  onTestFinished(() => repository.close());
  const { link } = await buildProject(repository);
  // File times tick coarsely, and the clock below hides how young these files are.
  await sleep(25);
  const later = Date.now() + 60_000;
  vi.spyOn(Date, 'now').mockReturnValue(later);
  const freshness = (options) => freshnessOf(repository, link, options);
  expect((await freshness()).sourceState).toBe('clean');
  return { project, repository, freshness };
}

test('while nothing changes, the last answer is given again without a survey', async () => {
  const { project, repository, freshness } = await compared();
  project.write({ 'team/docs/new.md': '# New' });
  const first = await freshness();
  const reading = vi.spyOn(repository, 'project');
  expect(await freshness()).toEqual(first);
  expect(first).toMatchObject({ sourceState: 'dirty', added: ['team/docs/new.md'] });
  expect(reading).not.toHaveBeenCalled();
  await freshness({ thorough: true });
  expect(reading).toHaveBeenCalledOnce();
});

const CHANGES = {
  'an edit that keeps the size and the time': ({ path, write }) => {
    const { atime, mtime } = fs.statSync(path('team/docs/a.md'));
    write({ 'team/docs/a.md': '# Omega' });
    fs.utimesSync(path('team/docs/a.md'), atime, mtime);
  },
  'an edit to a source that is one file': ({ write }) => write({ 'one.md': '# Two' }),
  'a new file': ({ write }) => write({ 'team/docs/sub/d.md': '# New' }),
  'a removed file': ({ write }) => write({ 'team/docs/sub/b.md': null }),
  'a removed source': ({ write }) => write({ 'team/docs': null }),
  'a folder in place of a file': ({ write }) => {
    write({ 'team/docs/photo': null });
    write({ 'team/docs/photo/e.md': '# Inside' });
  },
  'a link in place of a file': ({ path }) => {
    fs.renameSync(path('team/docs/a.md'), path('moved.md'));
    fs.symlinkSync(path('moved.md'), path('team/docs/a.md'));
  },
  'an edited ignore file': ({ write }) => write({ 'team/docs/sub/.gitignore': 'x.md\n' }),
  'a new ignore file above the source': ({ write }) => write({ 'team/.loreignore': 'a.md\n' }),
  'a new rule': ({ write }) => write({ 'lore.yaml': `${CONFIG}rules:\n  - { match: one.md, status: draft }\n` }),
};

test.each(Object.keys(CHANGES))('%s is noticed', async (name) => {
  const { project, freshness } = await compared();
  CHANGES[name](project);
  const found = await freshness();
  expect(found.sourceState).not.toBe('clean');
  expect(found).toEqual(await freshness({ thorough: true }));
});

test('a file too young for its times to be trusted is judged by its bytes', async () => {
  const { project, repository, freshness } = await compared();
  const file = project.path('team/docs/a.md');
  fs.utimesSync(file, new Date(Date.now()), new Date(Date.now()));
  await freshness();
  const reading = vi.spyOn(repository, 'project');
  expect((await freshness()).sourceState).toBe('clean');
  expect(reading).not.toHaveBeenCalled();

  // As on a file system whose clock has not ticked since.
  const stats = fs.lstatSync(file);
  fs.writeFileSync(file, '# Omega');
  for (const call of ['statSync', 'lstatSync']) {
    const real = fs[call];
    vi.spyOn(fs, call).mockImplementation((path, options) => (path === file ? stats : real(path, options)));
  }
  expect((await freshness()).changed).toEqual(['team/docs/a.md']);
});
