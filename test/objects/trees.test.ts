import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { baseName } from '../../objects/names.ts';
import { diffTrees } from '../../objects/tree-diff.ts';
import { editTree } from '../../objects/tree-edit.ts';
import { findEntry, walkFiles } from '../../objects/tree-walk.ts';
import { memoryStore } from '../support/memory-build.ts';

const editsOf = (files) =>
  new Map([...files].map(([path, skipped]) => [path, skipped && { name: baseName(path), skipped }]));
const numbered = (count) => Array.from({ length: count }, (_, n) => [`big/${n}.md`, 'binary']);

test('a tree depends on its files alone, and a diff names exactly the edits', async () => {
  const edit = fc.tuple(
    fc.tuple(fc.constantFrom('big/', 'a/b/', ''), fc.nat(400)).map(([folder, n]) => `${folder}${n}.md`),
    fc.constantFrom('binary', 'broken', undefined),
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(300), fc.array(edit, { maxLength: 60 }), async (size, edits) => {
      const { objects, writer } = memoryStore();
      const before = new Map(numbered(size));
      const after = new Map([...new Map([...before, ...edits])].filter(([, code]) => code));
      const base = await editTree(objects, writer, undefined, editsOf(before));
      const patched = await editTree(objects, writer, base, editsOf(edits));

      expect(patched.id).toBe((await editTree(objects, writer, undefined, editsOf(after))).id);
      const listed = await Array.fromAsync(walkFiles(objects, patched), ({ path, entry }) => [path, entry.skipped]);
      expect(new Map(listed)).toEqual(after);
      const changed = [...new Map(edits).keys()].filter((path) => before.get(path) !== after.get(path));
      expect((await Array.fromAsync(diffTrees(objects, base, patched), ({ path }) => path)).sort()).toEqual(
        changed.sort(),
      );
    }),
    { numRuns: 30 },
  );
});

test('one edit in a folder of 20,000 files writes and reads a few objects', async () => {
  const { objects, writer, bytes } = memoryStore();
  const base = await editTree(objects, writer, undefined, editsOf(numbered(20_000)));
  const stored = bytes.size;
  let reads = 0;
  const counting = { read: (link) => ++reads && objects.read(link) };
  const edited = await editTree(counting, writer, base, editsOf([['big/777.md', 'broken']]));
  expect(bytes.size - stored).toBeLessThanOrEqual(4);
  expect(reads).toBeLessThanOrEqual(12);
  const whole = await editTree(objects, writer, undefined, editsOf([...numbered(20_000), ['big/777.md', 'broken']]));
  expect(edited.id).toBe(whole.id);

  reads = 0;
  expect(await Array.fromAsync(diffTrees(counting, base, edited))).toMatchObject([{ path: 'big/777.md' }]);
  expect(reads).toBeLessThanOrEqual(8);
  expect(await findEntry(objects, edited, 'big/777.md')).toMatchObject({ skipped: 'broken' });
});
