import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { commit, digestOf, recover } from '../../../plumbing/wiki/journal.ts';
import { scratchFolder, writeFiles } from '../../support/cli.ts';

const CHANGES = [
  { file: 'new.md', before: null, after: 'new' },
  { file: 'kept.md', before: digestOf('old'), after: 'edited' },
  { file: 'gone.md', before: digestOf('old'), after: null },
  { file: 'compiled.json', before: null, after: 'record' },
];
const BEFORE = { 'gone.md': 'old', 'kept.md': 'old' };
afterEach(() => vi.restoreAllMocks());

/** A wiki whose commit died at its `step`th rename. */
function interruptedAt(step) {
  const root = scratchFolder();
  const folder = { path: 'wiki', absolute: join(root, 'wiki'), journal: join(root, 'journal.json') };
  writeFiles(folder.absolute, BEFORE);
  const rename = fs.renameSync;
  let count = 0;
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (++count === step) throw new Error('power cut');
    rename(from, to);
  });
  expect(() => commit(folder, CHANGES)).toThrow('power cut');
  spy.mockRestore();
  const read = (file) => [file, fs.readFileSync(join(folder.absolute, file), 'utf8')];
  return { folder, files: () => Object.fromEntries(fs.readdirSync(folder.absolute).map(read)) };
}

test.each([1, 2, 3, 4])('a commit that dies at step %i is made whole or not at all', (step) => {
  const { folder, files } = interruptedAt(step);
  expect(recover(folder)).toBe(step > 1);
  expect(files()).toEqual(step > 1 ? { 'new.md': 'new', 'kept.md': 'edited', 'compiled.json': 'record' } : BEFORE);
  expect(recover(folder)).toBe(false);
});

test('an edit made after the crash wins, and the source is not recorded', () => {
  const { folder, files } = interruptedAt(3);
  writeFiles(folder.absolute, { 'kept.md': 'mine' });
  recover(folder);
  expect(files()).toEqual({ 'new.md': 'new', 'kept.md': 'mine', 'gone.md': 'old' });
});

test('a journal of a newer format, whatever its shape, is refused and left as it is', () => {
  const { folder } = interruptedAt(2);
  const newer = '{"format":2,"steps":[]}';
  fs.writeFileSync(folder.journal, newer);
  expect(() => recover(folder)).toThrow('has format version 2');
  expect(fs.readFileSync(folder.journal, 'utf8')).toBe(newer);
});
