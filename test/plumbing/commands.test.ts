import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LORE, projectWith, REPOSITORY } from '../support/cli.ts';

const FILES = { 'a.md': '# A\n\nlantern\n', 'docs/b "1".md': '# B\n', 'logo.png': 'x' };
const ZEROS = '0'.repeat(64);

test.skipIf(process.platform === 'win32')('the documented script activates the build that `lore build` does', () => {
  const [, script] = /```sh\n(set -eu\n.*?)```/s.exec(fs.readFileSync(join(REPOSITORY, 'docs/scripting.md'), 'utf8'));
  const [scripted, built] = [projectWith(FILES), projectWith(FILES)];
  for (const edit of [{}, { 'a.md': '# A\n\nharbour\n' }]) {
    for (const project of [scripted, built]) project.write(edit);
    const text = `lore() { "${process.execPath}" "${LORE}" "$@"; }\n${script}`;
    expect(spawnSync('/bin/sh', ['-c', text], { cwd: scripted.root, env: scripted.env }).status).toBe(0);
    expect(scripted.json('status')).toMatchObject({ buildId: built.json('build').buildId, pinned: false });
  }
});

test.skipIf(process.platform === 'win32')('listing, printing and hashing agree', () => {
  const project = projectWith(FILES);
  const { buildId } = project.json('build');
  const [a, b] = ['a.md', 'docs/b "1".md'].map((path) => project.lore('hash-object', path).trim());
  expect(project.lore('ls-tree', '-r', 'active')).toBe(
    `artifact ${a}\ta.md\nartifact ${b}\t"docs/b \\"1\\".md"\nskipped ${ZEROS}\tlogo.png\n`,
  );
  expect(project.lore('ls-tree', '-z', 'active:docs')).toBe(`artifact ${b}\tb "1".md\0`);

  const raw = project.run(['cat-object', '--raw', 'active'], { encoding: 'buffer' }).stdout;
  expect(`lore_${hash('sha256', raw)}`).toBe(buildId);
  for (const input of [raw, project.lore('cat-object', 'active')]) {
    expect(project.run(['hash-object', '--stdin'], { input }).stdout).toBe(`${buildId}\n`);
  }
  const batch = project.run(['cat-object', '--batch'], { input: 'active:a.md\nnope\n' }).stdout.split('\n');
  expect(batch).toEqual([
    `${a} artifact ${batch[1].length}`,
    expect.stringContaining('"root":{"/":"'),
    'nope missing',
    '',
  ]);

  project.write({ 'a.md': null, 'c.md': '# C\n' });
  const tree = project.lore('write-tree').trim();
  expect(project.lore('diff-tree', 'active', tree)).toMatch(
    new RegExp(`^D ${a} ${ZEROS}\ta.md\nA ${ZEROS} \\w{64}\tc.md\n$`),
  );
  const types = project.json('ls-objects', tree, '--since', 'active').objects.map(({ type }) => type);
  expect(types).toEqual(['tree', 'artifact', 'node', 'node', 'chunk']);
});

test('a ref moves only by compare-and-swap, and only to a whole build', () => {
  const project = projectWith({ 'a.md': 'one' });
  const first = project.json('build').buildId;
  project.write({ 'a.md': 'two' });
  const second = project.json('build').buildId;
  expect(project.failure('update-ref', 'active', first, first)).toMatchObject({
    status: 2,
    code: 'LORE_E_REF_CONFLICT',
  });
  project.lore('update-ref', 'tags/v1', first, '');
  expect(project.failure('update-ref', 'tags/v1', second, '').code).toBe('LORE_E_REF_CONFLICT');
  expect(project.failure('update-ref', 'active', 'active:a.md').message).toMatch(/not a build/);
  const dangling = JSON.stringify({ ...project.json('cat-object', 'active'), tree: { '/': 'f'.repeat(64) } });
  expect(project.run(['hash-object', '--stdin', '--write'], { input: dangling }).status).toBe(2);
  expect(project.lore('show-ref')).toBe(`${second} active\n${first} tags/v1\n`);
});

test('gc spares logged builds and recent output, and removes the rest', () => {
  const project = projectWith({ 'a.md': 'one' });
  project.lore('build');
  project.write({ 'a.md': 'two' });
  const tree = project.lore('write-tree').trim();
  expect(project.json('gc').removed).toBe(0);
  const tomorrow = 'data:text/javascript,const now=Date.now;Date.now=()=>now()+25*3600e3';
  const later = project.run(['gc', '--json'], { env: { NODE_OPTIONS: `--import="${tomorrow}"` } });
  expect(JSON.parse(later.stdout)).toMatchObject({ removed: 4, kept: 5 });
  expect(project.failure('ls-tree', tree).code).toBe('LORE_E_UNKNOWN_REVISION');
  expect(project.lore('read', 'a.md')).toBe('one');
});
