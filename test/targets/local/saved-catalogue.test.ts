import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { SearchIndex } from '../../../runtime/projection/search-index.ts';
import { memoryStore } from '../../support/memory-build.ts';
import { scratchSlots } from '../../support/memory-runtime.ts';

const FILES = Object.fromEntries(Array.from({ length: 9 }, (_, at) => [`${at}.md`, `# Fée "${at}"\n\ncard ${at}`]));
const STANDINGS = { '1.md': { status: 'draft' }, '2.md': { authority: 90, supersedes: ['3.md'] } };

afterEach(() => vi.restoreAllMocks());

const answerOf = (runtime) => runtime.search({ query: 'card', explain: true });

/** Slots that have answered once. `ask` searches as a new process would, and tells whether it read every document. */
async function searchedOnce(files = FILES) {
  const store = memoryStore();
  const { folder, slots, runtime } = scratchSlots(store.objects);
  async function ask(build) {
    const expected = await answerOf(scratchSlots(store.objects).runtime(build));
    slots.close();
    const open = vi.spyOn(SearchIndex, 'open').mockClear();
    expect(await answerOf(runtime(build))).toEqual(expected);
    return open.mock.calls.length > 0 ? 'read all' : 'saved';
  }
  const build = await store.build(files, STANDINGS);
  expect(await ask(build)).toBe('read all');
  const saved = () => fs.globSync(join(folder, '*-catalogue'));
  return { store, slots, build, ask, saved };
}

test.each([
  ['some documents', FILES],
  ['none', {}],
])('a new process starts from the saved catalogue of %s', async (_, files) => {
  const { build, ask } = await searchedOnce(files);
  expect(await ask(build)).toBe('saved');
});

test('it follows the patches made since', async () => {
  const { store, slots, ask } = await searchedOnce();
  const { '0.md': _first, '8.md': _last, ...middle } = FILES;
  const builds = [];
  for (const files of [middle, { ...middle, '4.md': 'card card', '9.md': '# A\n\ncard\n\n# B\n\ncard' }]) {
    builds.push(await store.build(files, { ...STANDINGS, '2.md': { supersedes: ['5.md'] } }));
    expect((await slots.materialise(builds.at(-1), { keep: [] })).how).toBe('patched');
  }
  expect(await ask(builds.at(-1))).toBe('saved');
});

test('a damaged one is made again', async () => {
  const { build, ask, saved } = await searchedOnce();
  const [file] = saved();
  const bytes = fs.readFileSync(file);
  for (const damaged of [bytes.with(100, bytes[100] ^ 1), bytes.subarray(0, -1), bytes.subarray(0, 3)]) {
    fs.writeFileSync(file, damaged);
    expect(await ask(build)).toBe('read all');
    expect(await ask(build)).toBe('saved');
  }
});
