import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { readDocument } from '../../../support/documents.ts';

describe('Markdown', () => {
  test('only real headings open sections, and their titles are plain', async () => {
    const source = '# A *b* `c` [d](e) {#id}\n\n```\n# code\n```\n\n> # quoted\n\nSetext\n---\n\n#hashtag\n';
    const { sections } = await readDocument('a.md', source);
    expect(sections.map(({ headingPath, line }) => [headingPath, line])).toEqual([
      [['A b c d'], 1],
      [['A b c d', 'Setext'], 9],
    ]);
  });

  test.each([
    ['YAML', '---\ntitle: Kiln\nid: 12345678901234567890\n---\n# A\n'],
    ['TOML', '+++\ntitle = "Kiln"\nid = "12345678901234567890"\n+++\n# A\n'],
  ])('%s front matter gives fields and stays in the text', async (_, source) => {
    const { artifact, text, headings } = await readDocument('a.md', source);
    expect(artifact).toMatchObject({ title: 'Kiln', frontMatter: { id: '12345678901234567890' } });
    expect([text, headings]).toEqual([source, ['1 A']]);
  });

  test('faulty front matter is a warning', async () => {
    expect((await readDocument('a.md', '---\ntitle: [\n---\nText')).warnings).toEqual(['front-matter-invalid']);
  });

  test('front matter that expands without end is kept as text', async () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]\n`);
    const { warnings } = await readDocument('a.md', `---\na0: &a0 x\n${levels.join('')}---\n`);
    expect(warnings).toEqual(['front-matter-invalid']);
  });

  test('front matter that nests deeply is kept as text, whatever the size of the stack', async () => {
    const { warnings } = await readDocument('a.md', `---\na: ${'['.repeat(200)}${']'.repeat(200)}\n---\n`);
    expect(warnings).toEqual(['front-matter-invalid']);
  });

  test('in MDX, headings inside tags count', async () => {
    expect((await readDocument('a.mdx', '<Tabs>\n  ## Inside\n</Tabs>\n')).headings).toEqual(['2 Inside']);
  });

  test.each(['> ', '- ', '# [', '[a]: <'])('%j repeated without end loses nothing', async (piece) => {
    const source = `${piece.repeat(30_000)}x\n`;
    expect((await readDocument('a.md', source)).text).toBe(source);
  });
});

test('Org headlines lose their state, priority and tags', async () => {
  const source =
    '#+TITLE: Kiln\n#+TODO: WAIT | DONE\n* WAIT [#A] Fix the /lid/ :shop:\n#+begin_src sh\n,* no\n#+end_src\n** Two\n';
  const { headings, artifact, text } = await readDocument('a.org', source);
  expect([headings, artifact.title, text]).toEqual([['1 Fix the lid', '2 Two'], 'Kiln', source]);
});

test('a comment in code or text is no heading', async () => {
  expect((await readDocument('a.py', '# Comment\nx = 1\n')).headings).toEqual([]);
  expect((await readDocument('a.txt', '# Comment\n')).headings).toEqual([]);
});

describe.each(['a.md', 'a.txt', 'a.org', 'a.py', 'a.html'])('%s gives the same nodes however it is saved', (name) => {
  const clean = '---\ntitle: Café\n---\n# Größe\n\n* Crème brûlée\n';
  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['BOM', `\ufeff${clean}`],
    ['NFD', clean.normalize('NFD')],
    ['UTF-16', iconv.encode(clean, 'utf-16le', { addBOM: true })],
    ['Windows-1252', iconv.encode(clean, 'windows-1252')],
  ])('%s', async (_, saved) => {
    expect((await readDocument(name, saved)).artifact.root).toEqual((await readDocument(name, clean)).artifact.root);
  });
});
