import { expect, test } from 'vitest';
import { runtimeOf } from '../../support/memory-runtime.ts';

const TEXT = '# Guide\n\nIntro 🎉.\n\n## Cards\n\n### Fees\n\nNone.\n\n## Cash\n\n### Fees\n\nSome.';
const open = () => runtimeOf({ 'docs/a.md': TEXT });

test('reads whole, by lines and by heading', async () => {
  const runtime = await open();
  const read = (selectors) => runtime.readSource({ path: 'docs/a.md', ...selectors });
  expect(await read()).toMatchObject({ text: TEXT, totalLines: 15, truncated: false });
  expect(await read({ lines: { start: 3, end: 5 } })).toMatchObject({
    text: 'Intro 🎉.\n\n## Cards\n',
    locator: { lineStart: 3, lineEnd: 5 },
  });
  expect((await read({ heading: 'cash > fees' })).text).toBe('### Fees\n\nSome.');
  await expect(read({ heading: 'Fees' })).rejects.toThrow('2 headings');
  await expect(read({ lines: { start: 16 } })).rejects.toThrow('has 15 lines');
  await expect(read({ page: 1 })).rejects.toThrow('has no pages');
});

test.each([1, 7, 20])('pieces of %i characters join to the whole', async (maxCharacters) => {
  const runtime = await open();
  let text = '';
  for (let offset = 0; offset !== undefined; ) {
    const piece = await runtime.readSource({ path: 'docs/a.md', offset, maxCharacters });
    expect(piece.text.isWellFormed()).toBe(true);
    text += piece.text;
    offset = piece.nextOffset;
  }
  expect(text).toBe(TEXT);
});

test('the outline gives the lines of each section', async () => {
  const { headings } = await (await open()).outline({ path: './docs/a.md' });
  expect(headings.map(({ title, locator }) => `${title} ${locator.lineStart}-${locator.lineEnd}`)).toEqual([
    'Guide 1-15',
    'Cards 5-10',
    'Fees 7-10',
    'Cash 11-15',
    'Fees 13-15',
  ]);
});

test.each(['docs', 'missing.md', '../docs/a.md'])('%s is not a source', async (path) => {
  await expect((await open()).readSource({ path })).rejects.toMatchObject({ code: 'LORE_E_NOT_FOUND' });
});
