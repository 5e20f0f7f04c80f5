import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { ObjectReader } from '../../../objects/reader.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { walkFiles } from '../../../objects/tree-walk.ts';
import { indexDocument } from '../../../runtime/projection/indexed-document.ts';
import { Slots } from '../../../targets/local/slots.ts';
import { memoryStore } from '../../support/memory-build.ts';
import { scratchSlots } from '../../support/memory-runtime.ts';

const filesWith = (word) => ({
  'a.md': `# Refunds\n\nRefunds take ${word} days.\n\n## Cards\n\nCard refunds are slow.\n`,
  'b.md': '# Shipping\n\nParcels leave daily.\n',
  'c/d.md': '# Returns\n\nReturns lead to refunds.\n',
  'c/e.txt': 'Nothing to see.',
});

async function history(...words) {
  const store = memoryStore();
  const builds = [];
  for (const word of words) builds.push(await store.build(filesWith(word)));
  return { store, builds, ...scratchSlots(store.objects) };
}

const slotFiles = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.sqlite'))
    .map((name) => join(folder, name));
const held = (slots) =>
  slots
    .heldBuilds()
    .map(({ id }) => id)
    .sort();
const ids = (...builds) => builds.map(({ id }) => id).sort();
const found = async (runtime, query) => (await runtime.search({ query })).hits.map((hit) => hit.locator.relativePath);

test('patches a copy or an idle slot, and never the slot of a kept build', async () => {
  const { builds, slots, runtime } = await history('one', 'two', 'three', 'four');
  const [one, two, three, four] = builds;
  expect(await slots.materialise(one, { keep: [] })).toEqual({ how: 'fresh' });
  expect(await slots.materialise(two, { keep: [one] })).toEqual({ how: 'patched' });
  expect(await slots.materialise(three, { keep: [two, one] })).toEqual({ how: 'patched' });
  expect(await slots.materialise(four, { keep: [three, two] })).toEqual({ how: 'patched' });
  expect(held(slots)).toEqual(ids(two, three, four));
  expect(await slots.materialise(three, { keep: [] })).toEqual({ how: 'ready' });
  expect(await found(runtime(four), 'four')).toEqual(['a.md']);
  expect(await found(runtime(four), 'one')).toEqual([]);
  expect(slots.check()).toEqual([]);
});

test('starts afresh when most files changed or the base is gone, and keeps three slots', async () => {
  const { store, builds, slots, folder } = await history('one', 'two');
  await slots.materialise(builds[0], { keep: [] });
  store.bytes.delete(builds[0].id);
  const forgetful = new Slots({ folder, objects: new ObjectReader(store.bytes, sha256) });
  expect(await forgetful.materialise(builds[1], { keep: [] })).toEqual({ how: 'fresh' });
  forgetful.close();
  for (const name of ['x', 'y', 'z']) {
    const build = await store.build({ [`${name}.md`]: name });
    expect(await slots.materialise(build, { keep: [builds[1]] })).toEqual({ how: 'fresh' });
  }
  expect(slotFiles(folder)).toHaveLength(3);
  expect(held(slots)).toContain(builds[1].id);
});

test('no run of small edits rewrites what was loaded in bulk', async () => {
  const store = memoryStore();
  const { slots, folder, runtime } = scratchSlots(store.objects);
  const bulk = Object.fromEntries(Array.from({ length: 60 }, (_, file) => [`${file}.md`, `topic${file} `.repeat(200)]));
  const edition = (number) => store.build({ ...bulk, 'edited.md': `edition${number}` });
  function pagesOfIndex() {
    using database = new DatabaseSync(slotFiles(folder)[0], { readOnly: true });
    return database.prepare('SELECT hex(block) AS bytes FROM terms_data WHERE id > 10').all();
  }
  await slots.materialise(await edition(0), { keep: [] });
  const loaded = pagesOfIndex();
  expect(loaded.length).toBeGreaterThan(2);
  for (let number = 1; number <= 80; number++) await slots.materialise(await edition(number), { keep: [] });
  expect(pagesOfIndex()).toEqual(expect.arrayContaining(loaded));
  expect(slots.check()).toEqual([]);
  const latest = runtime(await edition(80));
  expect([await found(latest, '"topic7"'), await found(latest, '"edition80"')]).toEqual([['7.md'], ['edited.md']]);
});

test('an early session takes files in any order, and is corrected by the build', async () => {
  const { store, builds, slots, runtime } = await history('one', 'two');
  const early = slots.beginFresh();
  const stale = await Array.fromAsync(walkFiles(store.objects, (await store.objects.read(builds[0])).tree));
  for (const { path, entry } of [...stale.slice(0, 3).reverse(), { ...stale[1], path: 'gone.md' }]) {
    await early.add(path, entry, structuredClone(await indexDocument(store.objects, entry.artifact)));
  }
  expect(await slots.materialise(builds[1], { keep: [], early })).toEqual({ how: 'fresh' });
  const request = { query: 'one two refunds parcels nothing' };
  expect(await runtime(builds[1]).search(request)).toEqual(
    await scratchSlots(store.objects).runtime(builds[1]).search(request),
  );
});

test('an interrupted materialisation leaves the slots as they were', async () => {
  const { builds, slots, folder, runtime } = await history('one', 'two');
  await slots.materialise(builds[0], { keep: [] });
  for (const keep of [[], [builds[0]]]) {
    const stop = new AbortController();
    const work = slots.materialise(builds[1], { keep, signal: stop.signal, onProgress: () => stop.abort() });
    await expect(work).rejects.toMatchObject({ code: 'LORE_E_INTERRUPTED' });
    expect(held(slots)).toEqual(ids(builds[0]));
    expect(slotFiles(folder)).toHaveLength(1);
  }
  expect(await found(runtime(builds[0]), 'one')).toEqual(['a.md']);
});

test('the cache can be deleted between requests and in the middle of a materialisation', async () => {
  const { builds, slots, folder, runtime } = await history('one', 'two', 'three');
  expect(await found(runtime(builds[0]), 'one')).toEqual(['a.md']);
  rmSync(folder, { recursive: true });
  expect(await found(runtime(builds[0]), 'parcels')).toEqual(['b.md']);
  for (const [build, keep] of [
    [builds[1], [builds[0]]],
    [builds[2], []],
  ]) {
    let deletions = 0;
    await slots.materialise(build, {
      keep,
      onProgress: () => deletions++ === 0 && rmSync(folder, { recursive: true }),
    });
    expect(await found(runtime(build), 'two three')).toEqual(['a.md']);
  }
});

test.each([
  ['garbage', (path) => writeFileSync(path, 'not a database at all, though long enough'.repeat(200))],
  ['a cut file', (path) => writeFileSync(path, readFileSync(path).subarray(0, 9000))],
  ['another version', (path) => change(path, "UPDATE state SET version = 'schema 0'")],
  ['lost rows', (path) => change(path, 'DELETE FROM passages')],
  ['a lost table', (path) => change(path, 'DROP TABLE documents')],
])('a slot with %s is made again', async (_, damage) => {
  const { builds, slots, folder, runtime } = await history('one');
  const expected = await runtime(builds[0]).search({ query: 'refunds' });
  slots.close();
  damage(slotFiles(folder)[0]);
  expect(await runtime(builds[0]).search({ query: 'refunds' })).toEqual(expected);
});

function change(path, sql) {
  const database = new DatabaseSync(path);
  database.exec(sql);
  database.close();
}

test('check names a slot whose postings are damaged', async () => {
  const { builds, slots, folder } = await history('one');
  await slots.materialise(builds[0], { keep: [] });
  slots.close();
  const [path] = slotFiles(folder);
  const bytes = readFileSync(path);
  bytes.fill(0xff, bytes.indexOf('arcel') - 4, bytes.indexOf('arcel') + 12);
  writeFileSync(path, bytes);
  expect(slots.check()).toEqual([expect.stringContaining(path)]);
});

test('a request whose slot is taken answers from its own build all the same', async () => {
  const { store, builds, slots, folder } = await history('one', 'two');
  const other = new Slots({ folder, objects: store.objects });
  let runs = 0;
  const counts = await slots.withIndex(builds[0], { keep: [] }, async (index) => {
    if (runs++ === 0) await other.materialise(builds[1], { keep: [] });
    return index.counts(['one', 'two']);
  });
  other.close();
  expect([runs, ...counts.values()]).toEqual([2, 1, 0]);
});

test('a slot that another writer has locked is copied instead', async () => {
  const { builds, slots, folder } = await history('one', 'two');
  await slots.materialise(builds[0], { keep: [] });
  const writer = new DatabaseSync(slotFiles(folder)[0]);
  writer.exec('BEGIN IMMEDIATE');
  expect(await slots.materialise(builds[1], { keep: [] })).toEqual({ how: 'patched' });
  writer.close();
  expect(held(slots)).toEqual(ids(...builds));
});
