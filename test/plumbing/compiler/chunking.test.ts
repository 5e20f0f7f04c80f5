import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_CHUNK_BYTES } from '../../../plumbing/compiler/chunking.ts';
import { readDocument } from '../../support/documents.ts';

const WORDS = 'clay kiln glaze slip wheel cone shelf foot rim lid ash salt'.split(' ');
const sentences = Array.from(
  await fc.sample(fc.array(fc.constantFrom(...WORDS), { minLength: 8, maxLength: 30 }), { seed: 1, numRuns: 2000 }),
  (words) => `${words.join(' ')}.`,
);

test.each([
  ['paragraphs', 'a.md', sentences.join('\n\n')],
  ['one list', 'a.md', sentences.map((sentence) => `- ${sentence}`).join('\n')],
  ['one line', 'a.txt', sentences.join(' ')],
  ['code', 'a.js', sentences.join('\n  ')],
])('an edit to %s moves few cuts', async (_, name, text) => {
  const before = new Set((await readDocument(name, text)).chunks.map(({ chunk }) => chunk.id));
  expect(before.size).toBeGreaterThan(30);
  let fresh = 0;
  for (let tenth = 0; tenth < 10; tenth++) {
    const at = Math.floor((text.length * tenth) / 10) + 5;
    const { chunks } = await readDocument(name, text.slice(0, at) + ' inserted'.repeat(30) + text.slice(at));
    fresh += chunks.filter(({ chunk }) => !before.has(chunk.id)).length;
  }
  expect(fresh / 10).toBeLessThanOrEqual(2);
});

test.each(['x', '🙂', '窯', '\n', ' '])('a long run of %j is cut into whole characters', async (character) => {
  const source = character.repeat(20_000);
  const { chunks, text } = await readDocument('a.txt', source);
  expect(text).toBe(source);
  expect(Math.max(...chunks.map((chunk) => Buffer.byteLength(chunk.text)))).toBeLessThanOrEqual(MAX_CHUNK_BYTES);
});

test('a listing or table that fits in a chunk is never cut', async () => {
  const listing = `\`\`\`\n${'a line of code\n'.repeat(280)}\`\`\`\n`;
  const prose = sentences.slice(0, 30).join('\n\n');
  const { chunks } = await readDocument('a.md', `${prose}\n\n${listing}\n${prose}`);
  expect(chunks.filter(({ text }) => text.includes(listing))).toHaveLength(1);
});
