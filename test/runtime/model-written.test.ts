import { expect, test } from 'vitest';
import { renderMarkdown } from '../../runtime/context/render.ts';
import { runtimeOf } from '../support/memory-runtime.ts';

const ARTICLE = 'wiki/refund-window.md';
const filler = 'Parcels leave the warehouse on weekdays and travel by road. '.repeat(30);
const files = (declaration = 'modelWritten: true\nsources: [handbook.md, gone.md]') => ({
  'handbook.md': `# Handbook\n\n${filler}A refund is possible for 30 days.\n`,
  'other.md': '# Other\n\nNothing of note.\n',
  [ARTICLE]: `---\n${declaration}\n---\n# Refund window\n\nThe refund window is 30 days, said the oracle.\n`,
});
const pathsOf = ({ hits }) => [...new Set(hits.map((hit) => hit.locator.relativePath))];

test('an article ranks below its source, however much better it matches', async () => {
  const unmarked = await (await runtimeOf(files('tags: [a]'))).search({ query: 'refund window' });
  expect(pathsOf(unmarked)).toEqual([ARTICLE, 'handbook.md']);

  const marked = await (await runtimeOf(files())).search({ query: 'refund window', explain: true });
  expect(pathsOf(marked)).toEqual(['handbook.md', ARTICLE]);
  const [source, { explanation, score, modelWritten }] = marked.hits;
  expect([source.modelWritten, modelWritten]).toEqual([undefined, true]);
  const sum = explanation.matches.reduce((total, match) => total + match.passage + match.document, 0);
  expect(Object.values(explanation.factors).reduce((total, factor) => total * factor, sum)).toBeCloseTo(score, 3);
});

test('it still answers when its sources do not, and a rule can raise it', async () => {
  expect(pathsOf(await (await runtimeOf(files())).search({ query: 'oracle' }))).toEqual([ARTICLE]);
  const raised = await runtimeOf(files(), { [ARTICLE]: { authority: 60 } });
  expect(pathsOf(await raised.search({ query: 'refund window' }))).toEqual([ARTICLE, 'handbook.md']);
});

test.each(['', 'sources: 7', 'sources: handbook.md', 'sources: {a: b}'])('it is marked with %j', async (sources) => {
  const runtime = await runtimeOf(files(`modelWritten: true\n${sources}`));
  const bundle = await runtime.contextForTask({ task: 'oracle' });
  const results = [
    (await runtime.search({ query: 'oracle' })).hits[0],
    await runtime.readSource({ path: ARTICLE }),
    await runtime.outline({ path: ARTICLE }),
    bundle.selected[0],
  ];
  expect(results.map((result) => result.modelWritten)).toEqual([true, true, true, true]);
  expect(renderMarkdown(bundle)).toContain('(model-written');
});
