import { expect, test } from 'vitest';
import { diffHits } from '../../../runtime/history/answer-diff.ts';
import { blame } from '../../../runtime/history/blame.ts';
import { pathHistory } from '../../../runtime/history/path-history.ts';
import { memoryStore } from '../../support/memory-build.ts';
import { runtimeOf } from '../../support/memory-runtime.ts';

/** Takes the versions oldest first, and gives the builds newest first. */
async function history(...versions) {
  const store = memoryStore();
  const builds = [];
  for (const [files, standings] of versions) builds.unshift(await store.build(files, standings));
  return { objects: store.objects, builds };
}

test('the history of a path has only its own changes, and follows a rename', async () => {
  const { objects, builds } = await history(
    [{ 'd/a.md': 'one' }],
    [{ 'd/a.md': 'one', 'x.md': 'other' }],
    [{ 'd/a.md': 'two', 'x.md': 'other' }],
    [{ 'd/b.md': 'two', 'x.md': 'other' }],
    [{ 'd/b.md': 'two', 'x.md': 'other' }, { 'd/b.md': { status: 'draft' } }],
    [{ 'x.md': 'other' }],
  );
  const changes = async (path) =>
    (await Array.fromAsync(pathHistory(objects, builds, path))).map(
      (each) => `${each.level} ${each.change} ${each.path}`,
    );
  expect(await changes('d/b.md')).toEqual([
    '0 removed d/b.md',
    '1 rules d/b.md',
    '2 renamed d/b.md',
    '3 changed d/a.md',
    '5 added d/a.md',
  ]);
  expect(await changes('d')).toEqual(['0 removed d', '1 changed d', '2 changed d', '3 changed d', '5 added d']);
  expect(await changes('never.md')).toEqual([]);
});

test('blame sees through moves, renames and a retitled parent, and tells a new copy from its original', async () => {
  const fees = '### Fees\n\nNone.\n';
  const { objects, builds } = await history(
    [{ 'a.md': `# Guide\n\n## Cards\n\nSlow.\n\n${fees}` }],
    [{ 'a.md': `# Guide\n\n## Cash\n\n${fees}\n## Cards\n\nSlow.\n\n${fees}` }],
    [{ 'a.md': `# Guide\n\n## Cash\n\n${fees}\n## Cards\n\nFast.\n\n${fees}\n## End\n` }],
    [{ 'b.md': `# Guide\n\n## Cash\n\n${fees}\n## Cards\n\nFast.\n\n${fees}\n## End\n` }],
    [{ 'b.md': `# Manual\n\n## Cash\n\n${fees}\n## Cards\n\nFast.\n\n${fees}\n## End\n` }],
  );
  const parts = await blame(objects, builds, 'b.md');
  expect(parts.map(({ locator, level }) => `${locator.lineStart} ${locator.headingPath.at(-1)} ${level}`)).toEqual([
    '1 Manual 0',
    '3 Cash 3',
    '5 Fees 3',
    '9 Cards 2',
    '13 Fees 4',
    '17 End 2',
  ]);
});

test('blame sees a changed cell of a table', async () => {
  const csv = (price) => `item,price\nnail,1\nbolt,${price}\nnut,9\n`;
  const { objects, builds } = await history(
    [{ 'p.csv': csv(2) }],
    [{ 'p.csv': csv(3) }],
    [{ 'p.csv': csv(3), 'x.md': 'x' }],
  );
  expect((await blame(objects, builds, 'p.csv')).at(-1)).toMatchObject({ kind: 'table', level: 1 });
});

test('two answers differ in what came, went, changed and moved', async () => {
  const hits = async (files) => (await (await runtimeOf(files)).search({ query: 'refund' })).hits;
  const before = await hits({ 'a.md': 'refund a1', 'b.md': 'refund b1', 'c.md': 'refund c1', 'd.md': 'refund d1' });
  const after = await hits({ 'a.md': 'refund a1', 'b.md': 'refund b2', 'd.md': 'refund d1', 'e.md': 'refund e1' });
  expect(diffHits(before, after).map(({ change, before, after }) => [change, before?.rank, after?.rank])).toEqual([
    ['same', 1, 1],
    ['changed', 2, 2],
    ['moved', 4, 3],
    ['added', undefined, 4],
    ['removed', 3, undefined],
  ]);
});
