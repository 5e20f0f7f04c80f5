import { expect, test } from 'vitest';
import { LoreError } from '../../../objects/errors.ts';
import { search } from '../../../runtime/search/search.ts';
import { fuse } from '../../../runtime/semantic/fusion.ts';
import { DEFAULT_PROFILE as profile } from '../../../targets/local/semantic/profiles.ts';
import { memoryStore } from '../../support/memory-build.ts';
import { runtimeOf, scratchSlots } from '../../support/memory-runtime.ts';

const FILES = {
  'a/both.md': 'Refunds take five days.\n',
  'a/words.md': 'Refunds is a name.\n',
  'b/meaning.md': 'Your money comes back.\n',
  'b/neither.md': 'The sky is blue.\n',
};
const COSINES = { 'a/both.md': 0.7, 'a/words.md': 0, 'b/meaning.md': 0.6, 'b/neither.md': -0.1 };

/** Searches `FILES` with a model that gives `COSINES`. `asked` lists the texts that it was given. */
async function searcher(standings = {}, model = () => {}) {
  const store = memoryStore();
  const build = await store.build(FILES, standings);
  const { slots } = scratchSlots(store.objects);
  const asked = [];
  async function compare(_, { catalogue }, text) {
    asked.push(text);
    model();
    return Float32Array.from(catalogue.documents, ({ path }) => COSINES[path]);
  }
  const ask = (request) =>
    slots.withIndex(build, { keep: [] }, (index) => search(index, store.objects, request, { profile, compare }));
  const paths = async (request) => (await ask(request)).hits.map(({ locator }) => locator.relativePath);
  return { ask, paths, asked };
}

test('each mode finds its own, and hybrid puts first what both find', async () => {
  const { ask, paths, asked } = await searcher();
  expect(await paths({ query: 'refunds', mode: 'lexical' })).toEqual(['a/both.md', 'a/words.md']);
  expect(asked).toEqual([]);
  expect(await paths({ query: 'refunds', mode: 'semantic' })).toEqual(['a/both.md', 'b/meaning.md']);
  expect(await paths({ query: 'refunds' })).toEqual(['a/both.md', 'a/words.md', 'b/meaning.md']);
  expect((await ask({ query: 'refunds' })).mode).toBe('hybrid');
});

test.each(['semantic', 'hybrid'])('filters, quotes and exclusions bind a %s search', async (mode) => {
  const { paths, asked } = await searcher();
  expect(await paths({ query: 'refunds', mode, filters: { paths: ['b'] } })).toEqual(['b/meaning.md']);
  expect(await paths({ query: '"five days" refunds', mode })).toEqual(['a/both.md']);
  expect(await paths({ query: 'refunds -money', mode })).not.toContain('b/meaning.md');
  expect(asked.at(-1).trim()).toBe('refunds');
});

test('a search by meaning alone respells nothing', async () => {
  const { ask } = await searcher();
  expect(await ask({ query: 'refunbs' })).toHaveProperty('suggestion');
  expect(await ask({ query: 'refunbs', mode: 'semantic' })).not.toHaveProperty('suggestion');
});

test("a source's standing weighs its meaning", async () => {
  const request = { query: 'refunds', mode: 'semantic' };
  expect(await (await searcher({ 'a/both.md': { status: 'draft' } })).paths(request)).toEqual([
    'b/meaning.md',
    'a/both.md',
  ]);
  expect(await (await searcher({ 'a/both.md': { status: 'archived' } })).paths(request)).toEqual(['b/meaning.md']);
});

test.each(['semantic', 'hybrid'])('the explanation of a %s score adds up to it', async (mode) => {
  const { hits } = await (await searcher({ 'a/both.md': { authority: 80 } })).ask({
    query: 'refunds',
    mode,
    explain: true,
  });
  expect(hits[0].explanation.matches.at(-1)).toMatchObject({ kind: 'meaning', text: 'cosine 0.700' });
  for (const { score, explanation } of hits) {
    const sum = explanation.matches.reduce((all, { passage, document }) => all + passage + document, 0);
    expect(Object.values(explanation.factors).reduce((all, factor) => all * factor, sum)).toBeCloseTo(score, 4);
  }
});

test('a model that is not to be had gives the lexical answer and a notice, and damage is an error', async () => {
  const failing = (code) =>
    searcher({}, () => {
      throw new LoreError(code, 'It failed.', 'Mend it.');
    });
  const { ask } = await failing('LORE_E_ENVIRONMENT');
  expect(await ask({ query: 'refunds' })).toEqual({
    ...(await ask({ query: 'refunds', mode: 'lexical' })),
    notices: [{ code: 'semantic-unavailable', message: 'Only words were matched. It failed. Mend it.' }],
  });
  await expect((await failing('LORE_E_OBJECT_MISSING')).ask({ query: 'refunds' })).rejects.toThrow('It failed.');
});

test('a target without a model says so only when meaning is asked for', async () => {
  const runtime = await runtimeOf(FILES);
  expect(await runtime.search({ query: 'refunds' })).not.toHaveProperty('notices');
  expect(await runtime.contextForTask({ task: 'refunds', mode: 'hybrid' })).toMatchObject({
    mode: 'lexical',
    notices: [{ code: 'semantic-unavailable' }],
  });
});

test('only the nearest 200 count, unless more tie for the lead', () => {
  const all = Array.from({ length: 1000 }, (_, passage) => passage);
  const found = (cosineOf) => fuse({ mode: 'hybrid', similarities: Float32Array.from(all, cosineOf) }, all, 8).gains;
  const rising = found((passage) => passage / 1000);
  expect([rising.size, rising.get(999), rising.get(899)]).toEqual([200, expect.closeTo(4), expect.closeTo(2)]);
  expect(found((passage) => (passage < 300 ? 0.9 : 0.1)).size).toBe(300);
});
