import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { compareText } from '../../../objects/names.ts';
import { SearchIndex } from '../../../runtime/projection/search-index.ts';
import { memoryStore } from '../../support/memory-build.ts';
import { scratchSlots } from '../../support/memory-runtime.ts';

const word = fc.constantFrom('refund', 'refunds', 'card', 'cash', 'fee', 'the', 'maxFee', 'DEC-7', '退款', 'days');
const words = (maxLength) => fc.array(word, { minLength: 1, maxLength }).map((all) => all.join(' '));
const section = fc
  .tuple(fc.constantFrom('#', '##'), words(2), words(8))
  .map(([mark, title, text]) => `${mark} ${title}\n\n${text}\n\n`);
const edit = fc.record({
  path: fc.constantFrom('a.md', 'fee.md', 'd/card.md'),
  isAsked: fc.boolean(),
  at: fc.nat(3),
  removed: fc.nat(2),
  added: fc.array(section, { maxLength: 3 }),
  standing: fc.constantFrom({}, {}, { status: 'draft' }, { authority: 90 }, { supersedes: ['still0.md'] }),
});
/** Enough files stay the same for a patch to cost less than a new slot. */
const STILL = Object.fromEntries(Array.from({ length: 8 }, (_, at) => [`still${at}.md`, `card fee ${at % 3}`]));
const QUERIES = ['refund', 'card fee', 'the', 'max fee days', '"cash card" -days', 'DEC-7 退款', 'refnud', 'csah'];

async function answers(runtime) {
  const all = [];
  for (const query of QUERIES) all.push(await runtime.search({ query, limit: 200, explain: true }));
  return [...all, await runtime.contextForTask({ task: 'refund card fee', budget: 2000 })];
}

test('a patched projection gives the hits, order and scores of a fresh one', async () => {
  let patches = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 8 }), async (edits) => {
      const store = memoryStore();
      const patched = scratchSlots(store.objects);
      const [sections, standings] = [{}, {}];
      let build = await store.build(STILL);
      for (const { path, isAsked, at, removed, added, standing } of edits) {
        sections[path] = (sections[path] ?? []).toSpliced(at, removed, ...added);
        standings[path] = standing;
        const files = Object.entries(sections).filter(([, parts]) => parts.length > 0);
        const keep = at % 2 ? [build] : [];
        build = await store.build(
          { ...STILL, ...Object.fromEntries(files.map(([name, parts]) => [name, parts.join('')])) },
          standings,
        );
        if ((await patched.slots.materialise(build, { keep })).how === 'patched') patches++;
        // An index that is open is followed through later patches, instead of being read again.
        if (isAsked) await patched.runtime(build).search({ query: 'fee' });
      }
      expect(await answers(patched.runtime(build))).toEqual(await answers(scratchSlots(store.objects).runtime(build)));
    }),
    { numRuns: 20 },
  );
  expect(patches).toBeGreaterThan(10);
});

test('after a patch, a reader loads only the documents that it wrote', async () => {
  const store = memoryStore();
  const { slots } = scratchSlots(store.objects);
  const opened = vi.spyOn(SearchIndex, 'open');
  const pathsIn = (build, keep) =>
    slots.withIndex(build, { keep }, async ({ catalogue }) => catalogue.documents.map(({ path }) => path));
  const history = [await store.build(STILL)];
  await pathsIn(history[0], []);
  // The emoji sorts before the wave dash by UTF-16 unit, and after it by code point.
  for (const names of [['z.md'], [], ['\uff5e.md', '😀.md'], ['a.md', '😀.md'], ['zz.md'], ['😀.md']]) {
    const build = await store.build({ ...STILL, ...Object.fromEntries(names.map((name) => [name, name])) });
    expect(await pathsIn(build, history.slice(-2))).toEqual([...Object.keys(STILL), ...names].sort(compareText));
    history.push(build);
  }
  expect(opened).toHaveBeenCalledOnce();
  opened.mockRestore();
});

test('common words are pruned by what the build holds, not by what the slot once held', async () => {
  const store = memoryStore();
  const patched = scratchSlots(store.objects);
  const flood = (count) => ({
    ...STILL,
    'flood.txt': Array.from({ length: count }, (_, at) => `${'card '.repeat(100)}${at}\n\n`).join(''),
  });
  for (const count of [500, 300, 450]) {
    const build = await store.build(flood(count));
    await patched.slots.materialise(build, { keep: [] });
    expect(await answers(patched.runtime(build))).toEqual(await answers(scratchSlots(store.objects).runtime(build)));
    expect((await patched.runtime(build).search({ query: 'card' })).hits).toHaveLength(10);
  }
});
