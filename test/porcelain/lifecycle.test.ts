import fs from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith, MINIMAL_CONFIG, projectWith } from '../support/cli.ts';

const GUIDE = '# Guide\n\nWelcome.\n\n## Backups\n\nBackups are kept for 30 days.\n\n## Support\n\nWrite to us.\n';

test('init, build, search, edit, plan, build, diff and roll back', () => {
  const project = folderWith({ 'docs/guide.md': GUIDE, '.gitignore': 'tmp' });
  project.lore('init');
  project.lore('init');
  expect(fs.readFileSync(project.path('.gitignore'), 'utf8')).toBe('tmp\n.lore/\n');
  const planned = project.json('plan');
  expect(fs.existsSync(project.path('.lore'))).toBe(false);
  const first = project.json('build', '-m', 'First');
  expect(first).toMatchObject({ buildId: planned.to, parsed: 1, reused: 0 });

  const found = project.json('search', 'how long do we keep a backup?');
  expect(found).toMatchObject({ buildId: first.buildId, sourceState: 'clean' });
  const locator = { relativePath: 'docs/guide.md', headingPath: ['Guide', 'Backups'], lineStart: 5 };
  expect(found.hits[0].locator).toMatchObject(locator);

  project.write({ 'docs/guide.md': GUIDE.replace('30', '90') });
  expect(project.run(['status', '--exit-code']).status).toBe(1);
  const second = project.json('build');
  const diff = project.json('diff', '--patch');
  expect(diff).toMatchObject({ from: first.buildId, to: second.buildId, chunks: { added: 0, changed: 1, removed: 0 } });
  expect(diff.files[0].sections).toEqual([{ change: 'changed', headingPath: ['Guide', 'Backups'] }]);
  expect(diff.files[0].patch).toContain('-Backups are kept for 30 days.\n+Backups are kept for 90 days.\n');

  project.lore('rollback');
  expect(project.json('status')).toMatchObject({ buildId: first.buildId, pinned: true, sourceState: 'dirty' });
  expect(project.lore('read', 'docs/guide.md', '--lines', '7')).toBe('Backups are kept for 30 days.\n');
  expect(project.lore('log')).toMatch(/\(rolled back\)\n.*\(active, pinned\) {2}First\n/);
  expect(project.json('build')).toMatchObject({ buildId: second.buildId, parsed: 0 });
  expect(project.json('status')).toMatchObject({ pinned: false, sourceState: 'clean' });
});

test('a rename, a copy and a rule parse nothing, and the diff names them', () => {
  const project = projectWith({ 'a.md': GUIDE, 'b.md': '# B\n', 'c.md': GUIDE.replace('Guide', 'Other') });
  project.lore('build');
  project.write({
    'a.md': null,
    'moved/a.md': GUIDE,
    'copy.md': '# B\n',
    'lore.yaml': `${MINIMAL_CONFIG}rules:\n  - { match: b.md, authority: 90, supersedes: c.md }\n`,
  });
  expect(project.json('build')).toMatchObject({ parsed: 0, reused: 4 });
  const text = project.lore('diff');
  expect(text).toContain('  + copy.md\n  > a.md -> moved/a.md\n  = 2 unchanged\n');
  expect(text).toContain('  ~ b.md authority 50 -> 90\n  + b.md supersedes c.md\n');

  project.write({ 'moved/a.md': null, 'z.md': `${GUIDE}\n## New\n\nMore.\n` });
  const sections = [{ change: 'added', headingPath: ['Guide', 'New'] }];
  expect(project.json('plan').files).toMatchObject([{ change: 'renamed', previousPath: 'moved/a.md', sections }]);
});

test('a same-size edit that keeps its time stamp is seen', async () => {
  const project = projectWith({ 'a.md': 'one' });
  const backdate = () => fs.utimesSync(project.path('a.md'), 1_600_000_000, 1_600_000_000);
  backdate();
  await new Promise((settled) => setTimeout(settled, 2200));
  project.lore('build');
  expect(fs.readFileSync(project.path('.lore/cache/source-stats-1'), 'utf8')).toContain('a.md');
  project.write({ 'a.md': 'two' });
  backdate();
  expect(project.json('search', 'one').sourceState).toBe('dirty');
});

function withHistory(count) {
  const project = projectWith();
  const ids = Array.from({ length: count }, (_, n) => {
    project.write({ 'a.md': `# Edition ${n}\n` });
    return project.json('build').buildId;
  });
  return { project, ids };
}

test('activations form a stack', () => {
  const { project, ids } = withHistory(3);
  project.write({ 'a.md': '# Candidate\n' });
  const candidate = project.json('build', '--no-activate').buildId;
  expect(project.json('rollback').buildId).toBe(ids[1]);
  expect(project.json('activate')).toMatchObject({ buildId: candidate, pinned: true });
  expect(project.json('rev-parse', 'active~2').id).toBe(ids[0]);
  expect([1, 2].map(() => project.json('rollback').buildId)).toEqual([ids[1], ids[0]]);
  expect(project.failure('rollback').message).toMatch(/nothing to roll back to/);
  expect(project.failure('activate', 'nope')).toMatchObject({ status: 1, code: 'LORE_E_UNKNOWN_REVISION' });
});

test('prune asks first, keeps tags, and the log says where history was cut', () => {
  const { project, ids } = withHistory(4);
  project.lore('tag', 'v1', ids[0].slice(0, 13));
  expect(project.failure('tag', 'v1').remediation).toMatch(/--force/);
  expect(project.failure('prune', '--keep', '1').code).toBe('LORE_E_CONFIRMATION_NEEDED');
  expect(project.json('prune', '--keep', '1', '--yes').builds).toEqual([ids[1]]);
  expect(project.lore('log')).toContain('history is cut here');
  expect(project.failure('read', 'a.md', '--build', ids[1]).message).toMatch(/was pruned/);
  expect(project.lore('read', 'a.md', '--build', 'v1')).toBe('# Edition 0\n');
  expect(project.json('fsck').ok).toBe(true);
});

test('prune --containing purges a file under all its names, from caches too', () => {
  const project = projectWith({ 'a.md': '# A\n', 'oops.md': 'zyxwvutsrq is the password\n' });
  project.lore('build');
  const chunk = project.json('search', 'zyxwvutsrq').hits[0].id;
  fs.renameSync(project.path('oops.md'), project.path('renamed.md'));
  project.lore('build');
  expect(project.failure('prune', '--containing', 'oops.md', '--yes').message).toMatch(/active build holds renamed.md/);
  project.write({ 'renamed.md': null });
  project.lore('build');
  expect(project.json('prune', '--containing', 'oops.md', '--yes').builds).toHaveLength(2);
  expect(project.failure('cat-object', chunk).code).toBe('LORE_E_UNKNOWN_REVISION');
  const files = fs
    .readdirSync(project.path('.lore'), { recursive: true, withFileTypes: true })
    .filter((one) => one.isFile());
  expect(files.filter((file) => fs.readFileSync(`${file.parentPath}/${file.name}`).includes('xwvuts'))).toEqual([]);
  expect(project.json('fsck').ok).toBe(true);
});

test('--frozen refuses to change lore.lock', () => {
  const project = projectWith({ 'a.md': 'a' });
  expect(project.failure('build', '--frozen').code).toBe('LORE_E_LOCKFILE_OUTDATED');
  project.lore('build');
  const lock = fs.readFileSync(project.path('lore.lock'), 'utf8');
  project.write({ 'lore.lock': lock.replaceAll('\n', '\r\n') });
  project.lore('build', '--frozen');
  project.write({ 'lore.lock': lock.replace(/markdown: .*/, 'markdown: "0"') });
  expect(project.failure('build', '--frozen').message).toMatch(/other versions of markdown/);
});
