import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LORE, projectWith } from '../support/cli.ts';

const NOBODY = 65534;

function built() {
  const project = projectWith({ 'a.md': '# Harbour\n\nA lantern.\n', 'n.csv': 'name,n\nquay,2\n' });
  return { project, buildId: project.json('build').buildId };
}

function outcomeOf({ status, stdout, stderr }) {
  expect(stdout, stderr).not.toBe('');
  const { error, ...result } = JSON.parse(stdout);
  return { status, ...error, ...result };
}

/** Runs the command where no file may grow past `blocks` of 512 bytes. */
function withRoom({ root, env }, blocks, ...args) {
  const command = ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, LORE, '--json', ...args];
  return outcomeOf(spawnSync('/bin/sh', command, { cwd: root, env, encoding: 'utf8' }));
}

/** Permissions do not bind root, so root hands the project, and a copy of the command, to another user. */
function asOrdinaryUser({ root, env }) {
  const parent = dirname(root);
  const isRoot = process.getuid() === 0;
  const copy = join(parent, 'dist', 'lore.cjs');
  if (isRoot) {
    fs.cpSync(dirname(LORE), dirname(copy), { recursive: true });
    fs.writeFileSync(join(parent, 'package.json'), '{"type":"module"}');
    execFileSync('chown', ['-R', `${NOBODY}`, parent]);
  }
  onTestFinished(() => void execFileSync('chmod', ['-R', 'u+rwX', root]));
  const lore = isRoot ? ['--import', `data:text/javascript,process.setuid(${NOBODY})`, copy] : [LORE];
  const options = { cwd: root, env, encoding: 'utf8' };
  return (...args) => outcomeOf(spawnSync(process.execPath, [...lore, '--json', ...args], options));
}

describe.skipIf(process.platform === 'win32')('a disk that refuses', () => {
  test('with no room, a build fails and the active one still answers', () => {
    const { project, buildId } = built();
    project.write({ 'b.md': 'An orchard.\n' });
    for (const blocks of [0, 16]) {
      expect(withRoom(project, blocks, 'build')).toMatchObject({ status: 3, code: 'LORE_E_DISK_FULL' });
    }
    expect(withRoom(project, 0, 'search', 'lantern')).toMatchObject({ status: 0, buildId, hits: [{}] });
    expect(withRoom(project, 16, 'query', 'select n from n')).toMatchObject({ status: 0, rows: [[2]] });
    expect(project.json('build').buildId).not.toBe(buildId);
    expect(project.json('fsck').ok).toBe(true);
  });

  test('what cannot be read or written is named, and never fails a read', () => {
    const { project, buildId } = built();
    project.write({ 'b.md': 'An orchard.\n' });
    const lore = asOrdinaryUser(project);
    for (const name of ['a.md', 'lore.yaml']) {
      fs.chmodSync(project.path(name), 0);
      expect(lore('build')).toMatchObject({ status: 3, message: `${name} cannot be read: permission is denied.` });
      expect(lore('search', 'lantern')).toMatchObject({ buildId, sourceState: 'unknown', hits: [{}] });
      fs.chmodSync(project.path(name), 0o644);
    }
    fs.chmodSync(project.path('.lore/lock'), 0o444);
    expect(lore('build')).toMatchObject({ status: 3, message: expect.stringContaining('cannot be taken') });
    execFileSync('chmod', ['-R', 'a-w', project.path('.lore')]);
    expect(lore('build')).toMatchObject({ status: 3, message: expect.stringContaining('is read-only') });
    expect(lore('search', 'lantern')).toMatchObject({ buildId, sourceState: 'dirty', hits: [{}] });
  });
});
