import { describe, expect, test } from 'vitest';
import { openingOf } from '../../../runtime/notes/body.ts';
import { citationsIn } from '../../../runtime/notes/citations.ts';
import { LinkGraph } from '../../../runtime/notes/link-graph.ts';
import { Notebook } from '../../../runtime/notes/notebook.ts';
import { wikiLinks } from '../../../runtime/notes/wiki-links.ts';

const notebookOf = (files, settings = {}) =>
  new Notebook(
    { sources: [''], ...settings },
    Object.entries(files).map(([path, fields]) => ({ path, fields })),
  );

describe('names', () => {
  const { names, notes } = notebookOf({
    'docs/decisions/0002-renewal.md': { aliases: ['No fines'] },
    'docs/specs/holds.md': {},
    'docs/efforts/holds.org': {},
    'docs/2031-04-30-minutes.md': {},
    'docs/specs/0002-moved.md': { type: 'effort' },
    'docs/a/index.md': {},
    'docs/b/index.md': {},
    'CONTEXT.md': {},
    'src/CONTEXT.md': {},
  });

  test('are the type and the file name, or the path where that is shared', () => {
    expect(notes.map((note) => names.of(note))).toEqual([
      'CONTEXT.md',
      'note/2031-04-30-minutes',
      'docs/a/index.md',
      'docs/b/index.md',
      'decision/0002-renewal',
      'effort/holds',
      'effort/0002-moved',
      'spec/holds',
      'src/CONTEXT.md',
    ]);
  });

  test.each([
    'decision/0002-renewal',
    'decision/0002',
    'Decision/2',
    '0002-renewal',
    '0002-renewal.md',
    'no fines',
    'decisions/0002-renewal',
    'docs/decisions/0002-renewal.md',
  ])('%s finds the decision', (name) => expect(names.resolve(name)?.path).toBe('docs/decisions/0002-renewal.md'));

  test('a bare name that two notes have finds both, and a date is no number', () => {
    expect(['holds', '0002', '2031', 'constructor'].map((name) => names.find(name).length)).toEqual([2, 2, 0, 0]);
  });
});

describe('links', () => {
  const targets = (text, markup) => wikiLinks(text, markup).map(({ target, line }) => `${line} ${target}`);

  test('lose their labels and headings', () => {
    expect(targets('[[a|label]] [[b#part]]\n| [[c\\|label]] | [[../d.md]] |')).toEqual([
      '1 a',
      '1 b',
      '2 c',
      '2 file:../d.md',
    ]);
    expect(targets('[[a][label]] [[file:b.org::*Part][two\nlines]]', 'org')).toEqual(['1 a', '1 file:b.org']);
  });

  test('are not found in code, comments, embeds and ordinary links', () => {
    const markdown =
      '`[[a]]` ![[b.png]] [[1]](x) \\[[c]] [[#top]]\n````\n```\n[[d]]\n````\n\n    [[e]]\n<!--\n[[f]] -->\n[[g]]';
    expect(targets(markdown)).toEqual(['10 g']);
    const org = '=[[a]]= [[https://x.test][b]] [[*Top]]\n#+BEGIN_SRC sh\n[[ -f c ]]\n#+END_SRC\n# [[d]]\n[[e]]';
    expect(targets(org, 'org')).toEqual(['6 e']);
  });

  test('are found in nested lists, and after a comment mark set as code', () => {
    expect(targets('- a\n\n    - [[b]]\n\n`<!--` [[c]]')).toEqual(['3 b', '5 c']);
  });

  test('in fields are read with or without quotes', () => {
    const fields = { spec: [['a']], related: [[['b']], '[[c]] and [[d]]'], supersedes: 1, tags: ['e'] };
    const [note] = notebookOf({ 'docs/x.md': fields }).notes;
    expect(note.links.map(({ target }) => target)).toEqual(['a', 'b', 'c', 'd', '1']);
  });

  test('make a graph with shortest paths', () => {
    const graph = new LinkGraph(['ab', 'bc', 'cd', 'ad', 'ed'].map(([from, to]) => ({ from, to })));
    expect(graph.path('a', 'd')).toEqual(['a', 'd']);
    expect(graph.path('a', 'e')).toBeUndefined();
    expect(graph.path('a', 'e', 'both')).toEqual(['a', 'd', 'e']);
  });
});

test('citations are found in any language, without the punctuation after them', () => {
  const code =
    '// see lore:decision/0012.\n# (lore:spec/été-v1.2), lore:b\nexplore:no lore://no lore: no\nrun("lore:build")';
  expect(citationsIn('a.ts', code)).toEqual([
    { target: 'decision/0012', line: 1, inComment: true },
    { target: 'spec/été-v1.2', line: 2, inComment: true },
    { target: 'b', line: 2, inComment: true },
    { target: 'build', line: 4, inComment: false },
  ]);
  expect(citationsIn('README.md', '`lore:a`\n<!-- lore:b -->').map(({ target }) => target)).toEqual(['b']);
});

test('a summary is the named section, or else the first paragraph', () => {
  const body = 'Title\n=====\n![badge](x)\n\nFirst\nparagraph.\n\n## Decision\n```\ncode\n```\nThe choice.\n';
  expect(openingOf(body, 'markdown', 'decision')).toEqual({ title: 'Title', summary: 'The choice.' });
  expect(openingOf(body, 'markdown', 'Goal').summary).toBe('First paragraph.');
  expect(openingOf('word '.repeat(500), 'markdown', 'Goal').summary).toMatch(/^(word ){50,60}word…$/);
});

describe('supersession', () => {
  const inForce = (notebook, name) => notebook.inForce(notebook.names.require(name)).map(({ stem }) => stem);

  test('follows a chain to every end', () => {
    const notebook = notebookOf({
      'docs/a.md': {},
      'docs/b.md': { supersedes: 'a' },
      'docs/c.md': { supersedes: 'b' },
      'docs/d.md': { supersedes: ['a', 'b'] },
    });
    expect(inForce(notebook, 'a').sort()).toEqual(['c', 'd']);
    expect(notebook.history(notebook.names.require('b')).map(({ stem }) => stem)).toEqual(['d', 'c', 'b', 'a']);
  });

  test.each(['proposed', 'draft', 'rejected'])('by a %s note takes no effect', (status) => {
    expect(
      inForce(notebookOf({ 'docs/a.md': {}, 'docs/b.md': { type: 'Spec', supersedes: 'a', status } }), 'a'),
    ).toEqual(['a']);
  });

  test('in lore.yaml wins over the notes', () => {
    const files = { 'docs/a.md': {}, 'docs/b.md': { supersedes: 'a' } };
    const reversed = notebookOf(files, { rules: [{ match: ['docs/a.md'], supersedes: ['docs/b.md'] }] });
    expect(inForce(reversed, 'b')).toEqual(['a']);
    const dropped = notebookOf(files, { rules: [{ match: ['docs/b.md'], supersedes: [], replace: true }] });
    expect(inForce(dropped, 'a')).toEqual(['a']);
  });
});
