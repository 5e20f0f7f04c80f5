import { expect, test } from 'vitest';
import { diffBuilds } from '../../../runtime/diff/diff-builds.ts';
import { memoryStore } from '../../support/memory-build.ts';
import { workbookOf } from '../../support/tables.ts';

async function diffOf(before, after, { name = 't.csv', ...options } = {}) {
  const store = memoryStore();
  const [from, to] = [await store.build({ [name]: before }), await store.build({ [name]: after })];
  const read = new Set();
  const objects = { read: (link) => read.add(link.id) && store.objects.read(link) };
  const { tables } = (await diffBuilds(objects, from, to, options)).files[0];
  return { tables, ...tables[0], reads: read.size };
}

const OLD = 'id,name,total\n1,Ann,10\n2,Bo,20\n3,Cy,30\n';

test('rows are added, removed and changed, with their cells', async () => {
  const { rows, counts } = await diffOf(OLD, 'id,name,total\n4,Di,40\n1,Ann,10\n3,Cyd,31\n');
  expect(counts).toEqual({ added: 1, changed: 1, removed: 1 });
  expect(rows).toMatchObject([
    { change: 'added', row: { after: 2 }, cells: [{ after: 4 }, { after: 'Di' }, { after: 40 }] },
    { change: 'removed', row: { before: 3 }, cells: [{ before: 2 }, { before: 'Bo' }, { before: 20 }] },
    {
      change: 'changed',
      key: { column: 'id', value: 3 },
      cells: [
        { column: 'name', before: 'Cy', after: 'Cyd' },
        { column: 'total', before: 30, after: 31 },
      ],
    },
  ]);
});

test('without a key, an edited row is known by its other cells', async () => {
  const { rows } = await diffOf('a,b,c\nx,p,1\nx,q,1\ny,q,2\n', 'a,b,c\nx,p,1\nx,q,2\ny,q,2\n');
  expect(rows).toEqual([
    { change: 'changed', row: { before: 3, after: 3 }, cells: [{ column: 'c', before: 1, after: 2 }] },
  ]);
});

test('sorting, or changing the columns, changes no row', async () => {
  const none = { added: 0, changed: 0, removed: 0 };
  expect((await diffOf(OLD, 'id,name,total\n3,Cy,30\n2,Bo,20\n1,Ann,10\n')).counts).toEqual(none);
  expect(await diffOf(OLD, 'id,who,total,tax\n1,Ann,10.0,1\n2,Bo,20.0,2\n3,Cy,30.0,3\n')).toMatchObject({
    counts: none,
    columns: [
      { change: 'changed', before: { name: 'name' }, after: { name: 'who' } },
      { change: 'changed', before: { type: 'integer' }, after: { type: 'real' } },
      { change: 'added', after: { name: 'tax' } },
    ],
  });
});

test('a formula that changes is shown, though its value stays', async () => {
  const book = (formula, more) =>
    workbookOf({
      A: [
        ['n', 'twice'],
        [2, { value: 4, formula }],
        [3, 6],
      ],
      ...more,
    });
  const { tables } = await diffOf(
    await book('A2*2'),
    await book('A2+2', {
      B: [
        ['k', 'v'],
        ['x', 1],
      ],
    }),
    { name: 't.xlsx' },
  );
  expect(tables).toMatchObject([
    { rows: [{ cells: [{ column: 'twice', formula: { before: '=A2*2', after: '=A2+2' } }] }] },
    { change: 'added', after: { sheet: 'B', rowCount: 1 } },
  ]);
});

test('only the pages that differ are read, and unlisted rows are still counted', async () => {
  const lines = Array.from({ length: 10_000 }, (_, n) => `${n + 1},name ${n}`);
  const csv = (all) => `id,name\n${all.join('\n')}\n`;
  const { rows, counts, reads } = await diffOf(csv(lines), csv(lines.toSpliced(7000, 3)), { rows: 1 });
  expect([counts.removed, rows.map(({ row }) => row)]).toEqual([3, [{ before: 7002 }]]);
  expect(reads).toBeLessThan(30);
});
