import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readDocument, textOfDocument } from '../../../support/documents.ts';

test.each([
  ['scripts and styles', '<script>var a</script><style>p{}</style>Kept', 'Kept'],
  ['a self-closed script in XHTML', '<script src="a.js"/><p>Kept</p>', 'Kept'],
  ['declared navigation', '<nav>Home</nav><div role="search">Find</div><p>Kept</p>', 'Kept'],
  ['a menu of links', '<ul class="main-menu"><li><a href="/">Home</a></ul><p>Kept</p>', 'Kept'],
  ['DocBook navigation', '<div class="navfooter">Chapter 7</div><p>Kept</p>', 'Kept'],
  ['permalinks', '<h2>Kept<a href="#kept">¶</a></h2>', '## Kept'],
])('drops %s', async (_, html, markdown) => {
  expect(await textOfDocument('a.html', html)).toBe(markdown);
});

test.each([
  ['prose in a footer or sidebar', '<main>A</main><div class="sidebar">B</div><footer>C</footer>', 'A\n\nB\n\nC'],
  ['a page of nothing but navigation', '<nav><a href="a.html">A</a></nav>', '[A](a.html)'],
  ['an address in a footer', 'A<footer><a href="mailto:a@b.c">Ask</a></footer>', 'A\n\n[Ask](mailto:a@b.c)'],
  ['a page inside an unclosed nav', `A<nav><p>${'word'.repeat(99)}`, `A\n\n${'word'.repeat(99)}`],
  ['words split by tags', '<p>un<b>believ</b>able</p><div>next</div>', 'unbelievable\n\nnext'],
  ['code exactly', '<pre><code class="language-sh">a  *b*\n```</code></pre>', '````sh\na  *b*\n```\n````'],
  ['list numbers', '<ol start="4"><li>a<ul><li>b</ul><li>c</ol>', '4. a\n   - b\n5. c'],
  [
    'spanned cells',
    '<table><tr><th>A<th>B<tr><td rowspan=2>x<td>1<tr><td>2</table>',
    '| A | B |\n| --- | --- |\n| x | 1 |\n| x | 2 |',
  ],
  ['headings in a layout table', '<table><tr><td><h1>A</h1>b<td>c</table>', '# A\n\nb\n\nc'],
  ['powers and struck text', '10<sup>6</sup> m<sup>2</sup> <del>old</del>', '10^6 m2 ~~old~~'],
  ['a linked note apart from a figure', '100<a href="#n"><sup>1</sup></a>', '100^1'],
  [
    'the form of a formula',
    '<math><mfrac><mn>1</mn><mn>2</mn></mfrac><msup><mi>x</mi><mn>10</mn></msup>',
    '$\\frac{1}{2}x^{10}$',
  ],
  ['a chosen answer', '<input type=radio>no <input type=radio checked>yes', '[ ] no [x] yes'],
  [
    'a saved component',
    '<p>A</p><x-y><template shadowrootmode=open>B</template></x-y><template>C</template>',
    'A\n\nB',
  ],
  [
    'what a frame shows',
    'A<iframe srcdoc="<h2>B</h2><script>go()</script>C &amp;amp; D">No frames</iframe>',
    'A\n\n## B\n\nC & D',
  ],
  ['a frame in a frame', `<iframe srcdoc="A<iframe srcdoc='B'></iframe>"></iframe>`, 'A\n\nB'],
  ['a self-closed frame in XHTML', '<iframe srcdoc="&lt;p&gt;A&lt;/p&gt;"/><p>B</p>', 'A\n\nB'],
  ['syntax as text', '<p># 1 &lt;b&gt; *x*</p>', '\\# 1 \\<b> \\*x\\*'],
])('keeps %s', async (_, html, markdown) => {
  expect(await textOfDocument('a.html', html)).toBe(markdown);
});

test('follows the declared encoding', async () => {
  const page = '<meta http-equiv="Content-Type" content="text/html; charset=euc-kr"><title>똠</title>창고';
  const { text, artifact } = await readDocument('a.html', iconv.encode(page, 'cp949'));
  expect([text, artifact.title, artifact.warnings]).toEqual(['창고\n\n', '똠', []]);
});

test("a frame's title is not the page's", async () => {
  const { text, artifact } = await readDocument('a.html', '<iframe srcdoc="<title>Advert</title>A"></iframe>');
  expect([text, artifact.title]).toEqual(['A\n\n', undefined]);
});

test('an old page that never closes its inline tags is read', async () => {
  const text = await textOfDocument('a.html', '<font size=2>line<br>'.repeat(2000));
  expect(text?.match(/line/g)).toHaveLength(2000);
});

test.each([
  ['endless nesting', '<div>'.repeat(100_000), 'broken', /nests deeper/],
  [
    'nesting that goes on in a frame',
    `${'<div>'.repeat(300)}<iframe srcdoc="${'<div>'.repeat(300)}">`,
    'broken',
    /nests deeper/,
  ],
  ['a vast table', `<table>${`<tr>${'<th colspan=1000>a'.repeat(50)}`.repeat(50)}`, 'broken', /limit of \d+ cells/],
  ['a page that only scripts fill', '<div id="app"></div><script>go()</script>', 'no-text', /no text/],
])('refuses %s', async (_, html, skipped, reason) => {
  expect(await readDocument('a.html', html)).toEqual({ skipped, reason: expect.stringMatching(reason) });
});
