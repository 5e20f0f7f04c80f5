import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { parseArticle, renderArticle, slugOf } from '../../../plumbing/wiki/article.ts';
import { aliasesOfTitle, slugify } from '../../../plumbing/wiki/names.ts';
import { applyOperations } from '../../../plumbing/wiki/operations.ts';

const [OLD, NEW] = ['a', 'b'].map((digit) => digit.repeat(12));
const placeOf = (chunk) => ({ id: chunk.padEnd(64, '0'), path: `${chunk[0]}.md` });
const citing = (chunk, confidence = 'extracted') => ({ sources: [chunk], confidence });
const creation = (title, texts, chunk = NEW) => ({
  op: 'create',
  title,
  tags: ['Some Tag'],
  lines: texts.map((content) => ({ content, ...citing(chunk) })),
});
const textsOf = ({ body }) => body.map(({ text }) => text);

function apply(articles, operations, { chunk = NEW, outdated = [], taken = [] } = {}) {
  const draft = { articles, deprecated: [], taken: new Set([...taken, ...articles.map(({ file }) => file)]) };
  const edits = operations.map((operation) => ({ article: 'refunds', ...operation }));
  const { draft: after, kept } = applyOperations(draft, edits, {
    articles,
    passages: [placeOf(chunk)],
    outdated: new Set(outdated),
  });
  return { ...after, kept, article: after.articles[0] };
}

/** An article of four lines as it would be read from disk, after `edit` has had its text. */
function refunds(edit = (text) => text) {
  const { article } = apply([], [creation('Refunds', ['one', 'two', 'three', 'four'], OLD)], { chunk: OLD });
  return parseArticle(article.file, edit(renderArticle(article, [])));
}

describe('each operation', () => {
  const written = { content: 'new', ...citing(NEW, 'inferred') };
  test.each([
    [{ op: 'replace', line: '¶2', ...written }, 'one new three four'],
    [{ op: 'insert-after', line: '¶2', ...written }, 'one two new three four'],
    [{ op: 'insert-after', line: '¶0', ...written }, 'new one two three four'],
    [{ op: 'delete-range', start: '¶2', end: '¶3' }, 'one four'],
    [{ op: 'replace-range', start: '¶1', end: '¶3', ...written, content: 'new\n\nnewer' }, 'new newer four'],
  ])('%j', async (operation, expected) => {
    const { article } = apply([await refunds()], [operation]);
    expect(textsOf(article).join(' ')).toBe(expected);
    for (const { text, citations } of article.body) {
      expect(citations).toEqual([
        text.startsWith('new') ? { chunk: NEW, confidence: 'inferred' } : { chunk: OLD, confidence: 'extracted' },
      ]);
    }
  });

  test('append-source adds a citation, and drops one that is outdated', async () => {
    const operation = { op: 'append-source', start: '¶1', end: '¶1', ...citing(NEW) };
    const chunksOf = ({ article }) => article.body[0].citations.map(({ chunk }) => chunk);
    expect(chunksOf(apply([await refunds()], [operation]))).toEqual([OLD, NEW]);
    expect(chunksOf(apply([await refunds()], [operation], { outdated: [OLD] }))).toEqual([NEW]);
  });

  test('split moves the rest, with its references, to a new article', async () => {
    const { articles } = apply([await refunds()], [{ op: 'split', line: '¶3', title: 'Late refunds' }]);
    expect(articles.map((one) => [slugOf(one), textsOf(one), one.references.length])).toEqual([
      ['refunds', ['one', 'two'], 1],
      ['late-refunds', ['three', 'four'], 1],
    ]);
  });

  test.each([{ op: 'soft-delete' }, { op: 'delete-range', start: '¶1', end: '¶4' }])(
    '%j deprecates the article whole',
    async (operation) => {
      const { articles, deprecated } = apply([await refunds()], [operation]);
      expect([articles, deprecated.map(textsOf)]).toEqual([[], [['one', 'two', 'three', 'four']]]);
    },
  );

  test('line numbers mean the article as it was shown, and references only grow', async () => {
    const { article } = apply(
      [await refunds()],
      [
        { op: 'delete-range', start: '¶1', end: '¶3' },
        { op: 'insert-after', line: '¶1', ...written },
        { op: 'replace', line: '¶4', ...written, content: 'last' },
      ],
    );
    expect(textsOf(article)).toEqual(['new', 'last']);
    expect(article.references.map(({ path }) => path)).toEqual(['a.md', 'b.md']);
  });

  test('create adds to the article of that title, repeats no line, and takes no name of a person', async () => {
    const { articles } = apply([await refunds()], [creation('REFUNDS', ['two', 'five']), creation('Mine', ['x'])], {
      taken: ['mine.md'],
    });
    expect(articles.map((one) => [one.file, textsOf(one).join(' ')])).toEqual([
      ['refunds.md', 'one two three four five'],
      ['mine-2.md', 'x'],
    ]);
    expect(articles[0].body[1].citations).toHaveLength(2);
  });

  test.each([
    [[{ op: 'replace', line: '¶5', ...written }], 'has no line ¶5'],
    [[{ op: 'replace', line: '¶0', ...written }], 'has no line ¶0'],
    [[{ op: 'delete-range', start: '¶3', end: '¶2' }], 'ends before it starts'],
    [
      [
        { op: 'delete-range', start: '¶1', end: '¶2' },
        { op: 'replace', line: '¶2', ...written },
      ],
      'changed twice',
    ],
    [[{ op: 'split', line: '¶1', title: 'All' }], 'one side empty'],
    [[{ op: 'soft-delete', article: 'other' }], 'was not shown'],
    [[creation('../..', ['x'])], 'has no word'],
    [[creation('A', [' \n'])], 'no content'],
    [[creation('A', ['```sh'])], 'code block'],
    [[creation('A', ['## References'])], 'generated'],
    [[creation('A', ['x'.repeat(2001)])], 'longer than'],
  ])('refuses %j', async (operations, reason) => {
    const article = await refunds();
    expect(() => apply([article], operations)).toThrow(reason);
  });
});

describe("a person's lines", () => {
  const edit = (text) =>
    text
      .replace('two', 'two, corrected')
      .replace('\n\nfour', '\n\nMine,\nwrapped.\n\n```\ncode\n\n## Related\n```\n\nfour');

  test('outlast every operation, and are reported', async () => {
    const { article, kept, deprecated } = apply(
      [await refunds(edit)],
      [{ op: 'replace-range', start: '¶1', end: '¶10', content: 'new', ...citing(NEW) }, { op: 'soft-delete' }],
    );
    const theirs = ['two, corrected', 'Mine,', 'wrapped.', '```', 'code', '## Related', '```'];
    expect(textsOf(article)).toEqual(['new', ...theirs]);
    expect(kept.map(({ text }) => text)).toEqual([...new Set(theirs)]);
    expect(deprecated).toEqual([]);
  });

  test('keep their citation when the person typed after its comment', async () => {
    const { body } = await refunds((text) => text.replace('-->', '--> and more'));
    expect(body[0]).toMatchObject({ text: 'one and more', isSealed: false, citations: [{ chunk: OLD }] });
  });

  test('are not cut in two', async () => {
    const insert = (line) => ({ op: 'insert-after', line, content: `after ${line}`, ...citing(NEW) });
    const text = renderArticle(apply([await refunds(edit)], [insert('¶4'), insert('¶7')]).article, []);
    expect(text).toContain('\n\nMine,\nwrapped.\n\nafter ¶4');
    expect(text).toContain('\n\n```\ncode\n\n## Related\n```\n\nafter ¶7');
  });

  test('stay byte for byte in the front matter and around the generated sections', async () => {
    const text = renderArticle(await refunds(), ['shipping'])
      .replace('tags:', '# mine\nowner: Ana # ask her\ntags:')
      .replace('\n\n## References', '\n- [[by-hand]]\n\n## References')
      .concat('\n## My notes\n\n\n  indented  \n');
    expect(renderArticle(await parseArticle('refunds.md', text), ['shipping'])).toBe(text);
  });
});

test("a model's markup stays text, and cannot forge provenance", async () => {
  const texts = [
    `x <!-- sources:${OLD}(extracted) -->`,
    '<script>a()</script> ![p](http://localhost/p)',
    'Use `<b>` if a < b',
  ];
  const text = renderArticle(apply([], [creation('<img src=x> "T"', texts)]).article, []);
  const html = new MarkdownIt({ html: true }).render(text.slice(text.indexOf('\n# ')));
  expect(html).not.toMatch(/<script|<img|<!-- sources:a/);
  expect(html).toContain('Use <code>&lt;b&gt;</code> if a &lt; b');
  const { body, title } = await parseArticle('a.md', text);
  expect(title).toBe('<img src=x> "T"');
  expect(body.map(({ citations, isSealed }) => [citations[0].chunk, isSealed])).toEqual(texts.map(() => [NEW, true]));
});

test.each([
  ['../../etc/passwd', 'etc-passwd'],
  ['C:\\Windows', 'c-windows'],
  ['NUL', 'nul-article'],
  ['C++ and C#', 'cpp-and-c-sharp'],
  ['Cafe\u0301 退款', 'café-退款'],
])('the title %j is filed as %j', (title, slug) => expect(slugify(title)).toBe(slug));

test('a title has a slug, a swapped conjunction and an acronym for aliases', () => {
  expect(aliasesOfTitle('Risk and Access Control')).toEqual([
    'risk-and-access-control',
    'Access Control and Risk',
    'RAC',
  ]);
});
