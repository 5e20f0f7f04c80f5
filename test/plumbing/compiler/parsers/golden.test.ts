import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDocument } from '../../../support/documents.ts';

const ROOT = join(import.meta.dirname, '../../../..');
const FIXTURES = join(ROOT, 'fixtures/documents');
const names = fs.readdirSync(FIXTURES).filter((name) => name !== 'expected' && name !== 'README.md');

function summary({ id, artifact, chunks, headings }) {
  const { title, frontMatter, verbatim, mediaType, warnings } = artifact;
  const cited = chunks.map(({ headingPath, place, line, spans, text }) => ({
    headingPath: headingPath.join(' > '),
    at: place ? `${place.kind} ${place.number}` : verbatim ? `line ${line}` : undefined,
    spans: spans.map((span) => span.join(' ')).join(', '),
    text,
  }));
  return { id, mediaType, title, frontMatter, warnings, headings, chunks: cited };
}

test.each(names)('%s', async (name) => {
  const read = await readDocument(name, fs.readFileSync(join(FIXTURES, name)));
  const actual = `${JSON.stringify(read.skipped ? read : summary(read), null, 2)}\n`;
  await expect(actual).toMatchFileSnapshot(join(FIXTURES, 'expected', `${name}.json`));
});

test('no parser consults a locale, ICU, a clock or chance', () => {
  const folder = join(ROOT, 'plumbing/compiler');
  const parsers = fs.globSync('parsers/**/*.ts', { cwd: folder });
  const varying = /\bIntl\.|toLocale|localeCompare|\\p\{\w|Date\.now|new Date\(\)|Math\.random|TextDecoder\('(?!utf-)/;
  expect(parsers.length).toBeGreaterThan(20);
  const sources = [...parsers, 'chunking.ts', 'structure.ts'];
  expect(sources.filter((file) => varying.test(fs.readFileSync(join(folder, file), 'utf8')))).toEqual([]);
});
