import fs from 'node:fs';
import { expect, test } from 'vitest';
import { toCheckedLine } from '../../objects/store/checked-line.ts';
import { projectWith } from '../support/cli.ts';

const TEXT = '# Harbour\n\nA lantern burns on the granite quay.\n';

function built() {
  const project = projectWith({ 'a.md': TEXT, 'b.md': '# Orchard\n\nWillows.\n' });
  const { buildId } = project.json('build');
  const stored = (ending) => fs.globSync(project.path(`.lore/objects/*.${ending}`))[0];
  return { project, buildId, stored };
}

function flip(path, at) {
  const bytes = fs.readFileSync(path);
  bytes[at(bytes)] ^= 0x04;
  fs.writeFileSync(path, bytes);
}

test.each([
  ['text in a pack', (stored) => flip(stored('pack'), (bytes) => 16 + (bytes.readUInt32BE(8) >> 1))],
  ['the end of a pack', (stored) => fs.truncateSync(stored('pack'), fs.statSync(stored('pack')).size - 9)],
  ['an index', (stored) => flip(stored('idx'), () => 20)],
  ['a whole pack', (stored) => fs.rmSync(stored('pack'))],
])('damage to %s is named, never served, and mended by building again', (_, harm) => {
  const { project, buildId, stored } = built();
  harm(stored);
  const read = project.run(['read', 'a.md']);
  expect(read.status === 0 ? read.stdout : `${read.status} ${read.stdout}`).toBeOneOf([TEXT, '2 ']);
  expect(project.failure('fsck')).toMatchObject({ status: 2, code: 'LORE_E_STORE_DAMAGED' });
  expect(project.json('build').buildId).toBe(buildId);
  expect(project.json('fsck').ok).toBe(true);
  expect(project.lore('read', 'a.md')).toBe(TEXT);
});

test('a build that has lost objects cannot be rolled back to', () => {
  const { project, stored } = built();
  const first = stored('pack');
  project.write({ 'a.md': '# Other\n', 'b.md': null });
  const { buildId } = project.json('build');
  fs.rmSync(first);
  expect(project.failure('rollback')).toMatchObject({ status: 2, code: 'LORE_E_OBJECT_MISSING' });
  expect(project.json('status').buildId).toBe(buildId);
});

test('gc keeps what is left of a damaged build, until that build is pruned', () => {
  const { project, buildId, stored } = built();
  const first = stored('pack');
  project.write({ 'c.md': '# Third\n' });
  project.lore('build');
  project.write({ 'a.md': null, 'b.md': null });
  project.lore('build');
  fs.rmSync(first);
  const remains = project.lore('ls-objects');
  expect(project.failure('gc')).toMatchObject({ status: 2, message: expect.stringContaining('is damaged') });
  expect(project.json('prune', buildId, '--yes')).toMatchObject({ applied: true, removedObjects: 0 });
  expect(project.lore('ls-objects')).toBe(remains);
  project.lore('prune', 'active~1', '--yes');
  expect(project.json('gc').kept).toBeGreaterThan(0);
});

test.each(['refs', 'log'])('a damaged %s file is named, and `fsck --repair` mends it', (name) => {
  const { project, buildId } = built();
  project.lore('tag', 'v1');
  flip(project.path('.lore', name), () => 30);
  expect(project.failure('log')).toMatchObject({ status: 2, remediation: 'Run `lore fsck --repair`.' });
  expect(project.json('fsck', '--repair').ok).toBe(true);
  expect(project.lore('show-ref')).toBe(`${buildId} active\n${buildId} tags/v1\n`);
});

test('a store of a newer format is refused and left as it is', () => {
  const { project } = built();
  const newer = toCheckedLine({ format: 2 });
  project.write({ '.lore/refs': newer });
  for (const command of [['status'], ['build'], ['gc'], ['fsck', '--repair']]) {
    expect(project.failure(...command)).toMatchObject({ status: 3, code: 'LORE_E_FORMAT_UNSUPPORTED' });
  }
  expect(fs.readFileSync(project.path('.lore/refs'), 'utf8')).toBe(newer);
});
