import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffTrees } from '../../../objects/tree-diff.ts';
import { Materialiser } from '../../../runtime/projection/materialiser.ts';
import { COLUMNS, schemaStatements } from '../../../runtime/projection/schema.ts';
import { cellStatement } from '../../../runtime/tables/cells.ts';
import { placePages } from '../../../runtime/tables/placement.ts';
import { runsOr } from '../../support/fuzz.ts';
import { memoryStore } from '../../support/memory-build.ts';
import { scratchSlots } from '../../support/memory-runtime.ts';

const line = (n) => `${n},name${n} shared,${n / 8},${n % 2 === 0}`;
const linesOf = (count) => Array.from({ length: count }, (_, n) => line(n + 1));
const csv = (lines, header = 'id,name,share,even') => `${header}\n${lines.join('\n')}\n`;

test('a patched slot answers like a fresh one, and in source order', async () => {
  const store = memoryStore();
  const { slots, runtime } = scratchSlots(store.objects);
  const base = linesOf(1200);
  const versions = [
    { 't.csv': csv(base), 'gone.csv': 'a,b\n1,2\n' },
    { 't.csv': csv(base.toSpliced(600, 1, ...linesOf(1700).slice(1200))) },
    { 't.csv': csv([...base.slice(800), ...base.slice(0, 800)], 'key,label,share,even') },
    { 't.csv': csv([...base, '9999,name600,0.5,maybe']) },
  ];
  const ask = async (from) => [
    (await from.queryTable({ sql: 'SELECT * FROM t', limit: 5000 })).rows,
    await from.search({ query: 'name600 shared' }),
    await from.listTables(),
  ];
  for (const [at, files] of versions.entries()) {
    const build = await store.build(files);
    expect((await slots.materialise(build, { keep: [] })).how).toBe(at === 0 ? 'fresh' : 'patched');
    const answers = await ask(runtime(build));
    expect(answers[0].map(([id]) => id)).toEqual(files['t.csv'].match(/^\d+/gm).map(Number));
    expect(answers).toEqual(await ask(scratchSlots(store.objects).runtime(build)));
  }
}, 60_000);

test('progress counts the rows of a large table', async () => {
  const store = memoryStore();
  const counts = [];
  const onProgress = (done, total) => counts.push(`${done}/${total}`);
  const build = await store.build({ 't.csv': csv(linesOf(10_000)) });
  await scratchSlots(store.objects).slots.materialise(build, { keep: [], onProgress });
  expect(counts.length).toBeGreaterThan(10);
  expect(counts.at(-1)).toBe('10000/10000');
});

test('over a transport that repeats each statement, one edited row writes few rows', async () => {
  const store = memoryStore();
  const database = new DatabaseSync(':memory:');
  database.exec(schemaStatements('s_').join(';'));
  let written = 0;
  const twice = ({ sql, params = [] }) => {
    const run = () => database.prepare(sql, { readBigInts: true }).run(...params);
    const { changes } = run();
    if (/^(INSERT|DELETE)/.test(sql)) written += Number(changes);
    run();
  };
  const writer = {
    insert: (table, params) =>
      twice({
        sql: `INSERT OR REPLACE INTO s_${table} (${COLUMNS[table]}) VALUES (CAST(? AS INTEGER)${',?'.repeat(params.length - 1)})`,
        params,
      }),
    remove: (table, id) => twice({ sql: `DELETE FROM s_${table} WHERE rowid = ${id}` }),
    changeCells: (change) => twice(cellStatement(change, 's_', { sql: '? = 1', params: [1] })),
    flush() {},
  };
  const sql = { read: async (all) => all.map(({ sql, params = [] }) => database.prepare(sql).all(...params)) };

  let tree: unknown;
  const lines = linesOf(20_000);
  for (const version of [lines, lines.with(9000, '9001,edited,0.5,true')]) {
    const build = await store.objects.read(await store.build({ 't.csv': csv(version) }));
    const materialiser = await Materialiser.open({ objects: store.objects, sql, writer, prefix: 's_' });
    written = 0;
    for await (const change of diffTrees(store.objects, tree, build.tree)) await materialiser.apply(change);
    await materialiser.validate(build);
    tree = build.tree;
  }
  expect(written).toBeGreaterThan(2);
  expect(written).toBeLessThan(2000);
  const row = database.prepare('SELECT c0, c1, c2, c3 FROM s_cells_1 LIMIT 1 OFFSET 9000').get();
  expect(Object.values(row)).toEqual([9001, 'edited', 0.5, 1]);
}, 60_000);

function place(held, ids) {
  const { removed, added } = placePages(
    held,
    ids.map((id) => ({ rows: { id }, count: 200 })),
  );
  const fresh = added.map(({ page, start }) => ({ page: page.rows.id, start, count: page.count }));
  const pages = [...held.filter((page) => !removed.includes(page)), ...fresh].sort((a, b) => a.start - b.start);
  expect(pages.map(({ page }) => page)).toEqual(ids);
  expect(pages.every(({ start }, at) => at === 0 || start >= pages[at - 1].start + 200)).toBe(true);
  return { pages, writes: added.length };
}

test('pages keep their order through any edits', async () => {
  const versions = fc.array(fc.array(fc.constantFrom(...'abcdefg'), { maxLength: 12 }));
  await fc.assert(
    fc.property(versions, (all) => void all.reduce((held, ids) => place(held, ids).pages, [])),
    { numRuns: runsOr(200) },
  );
});

test.each([0, 20, 9999])('inserting again and again at page %i rewrites few others', (at) => {
  let ids = Array.from({ length: 40 }, (_, n) => `old${n}`);
  let { pages } = place([], ids);
  let total = 0;
  for (let n = 0; n < 200; n++) {
    ids = ids.toSpliced(at, 0, `new${n}`);
    const placed = place(pages, ids);
    [pages, total] = [placed.pages, total + placed.writes];
  }
  expect(total).toBeLessThan(200 * 2);
});
