import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_CHUNK_BYTES } from '../../../../plumbing/compiler/chunking.ts';
import { formatOfPath } from '../../../../plumbing/compiler/parsers/formats.ts';
import { normaliseText } from '../../../../plumbing/compiler/parsers/normalise-text.ts';
import { UnreadableFile } from '../../../../plumbing/compiler/parsers/parser.ts';
import { readDocument } from '../../../support/documents.ts';
import { fuzz } from '../../../support/fuzz.ts';
import { partsOf, zipOf } from '../../../support/office-files.ts';
import { drawn, pdfOf } from '../../../support/pdf-files.ts';
import { readTables } from '../../../support/tables.ts';

const RUNS = 25;

const fixture = (name) => fs.readFileSync(new URL(`../../../../fixtures/documents/${name}`, import.meta.url));

/** A parser either refuses a file in its own words, or gives objects that read back as its text. */
async function expectSound(name, bytes) {
  if (name.startsWith('../tables/')) {
    expect((await readTables(name, bytes)).reason ?? 'it is read').toMatch(/^its? /);
    return;
  }
  const parse = await formatOfPath(name).load();
  const parsed = await parse({ bytes, options: {} }).catch((error) => {
    if (!(error instanceof UnreadableFile)) throw error;
  });
  if (!parsed) return;
  const { text, chunks } = await readDocument(name, bytes);
  expect(text).toBe(parsed.passages.map((passage) => passage.text).join(''));
  expect(text).toBe(normaliseText(text));
  for (const chunk of chunks) expect(Buffer.byteLength(chunk.text)).toBeLessThanOrEqual(MAX_CHUNK_BYTES);
}

const anywhere = fc.noBias(fc.nat());
const edits = fc.array(fc.tuple(anywhere, anywhere, fc.nat(40), fc.nat(4)), { minLength: 1, maxLength: 6 });
const ODD_VALUES = [
  ...['', '-1', '0', '0.5', '1e99', '1000000', '99999999', '4294967296', 'NaN', '__proto__', 'constructor'],
  ...['XFD1048576', 'A1:XFD1048576', '../../x'],
];
const oddValue = (choice) => ODD_VALUES[choice % ODD_VALUES.length];

/** Cuts, copies, overwrites and repeats stretches of bytes. */
function damaged(bytes, changes) {
  let text = bytes.toString('latin1');
  // pdf.js recovers nested objects in quadratic time, which only a build's `parseSeconds` bounds.
  const repeats = text.startsWith('%PDF') ? 10 : 1000;
  for (const [where, from, length, kind] of changes) {
    const [at, source] = [where % (text.length + 1), from % (text.length + 1)];
    const copied = text.slice(source, source + length);
    const [patch, cut] = [
      ['', length],
      [copied, copied.length],
      [String.fromCharCode(from % 256), 1],
      [oddValue(from), oddValue(from).length],
      [copied.repeat(repeats), 0],
    ][kind];
    text = text.slice(0, at) + patch + text.slice(at + cut);
  }
  return Buffer.from(text, 'latin1');
}

/** Changes values and text, and drops or repeats empty elements, so that the XML stays well-formed. */
function altered(xml, changes) {
  const pieces = xml.toString().split(/((?<==")[^"]*(?=")|(?<=>)[^<]+|<[\w:]+\/>)/);
  for (const [where, from, times] of changes) {
    const at = (where % Math.ceil(pieces.length / 2)) * 2 + 1;
    if (at >= pieces.length) continue;
    pieces[at] = pieces[at].startsWith('<') ? pieces[at].repeat((from % 2) * times) : oddValue(from);
  }
  return pieces.join('');
}

test.each(['a.md', 'a.mdx', 'a.org', 'a.txt', 'a.ts'])('the chunks of any %s join to its text', (name) => {
  const syntax = [
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    '# ',
    '* ',
    '- ',
    '> ',
    '```',
    '---',
    '+++',
    '| a ',
    '<div>',
    '    ',
    '\t',
  ];
  const piece = fc.oneof(
    fc.constantFrom(
      ...syntax,
      '[a]: b',
      'a: b',
      '#+begin_src',
      '#+end_src',
      '#+title: a',
      '\u2028',
      'word '.repeat(700),
    ),
    fc.string({ unit: 'grapheme' }),
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 60, size: 'max' }), async (pieces) => {
    const source = pieces.join('');
    expect((await readDocument(name, `\ufeff${source}`)).text).toBe(normaliseText(source));
  });
  return fuzz(property, RUNS);
});

test.each([
  'handbook.md',
  'handbook.org',
  'handbook.html',
  'firings.ipynb',
  'handbook.docx',
  'handbook.pdf',
  'review.pptx',
  '../tables/price-list.xlsx',
  '../tables/german-export.csv',
])('damaged bytes of %s', (name) =>
  fuzz(
    fc.asyncProperty(edits, (changes) => expectSound(name, damaged(fixture(name), changes))),
    RUNS,
  ),
);

test('damaged operators and objects of a PDF', () => {
  const pages = [drawn(['One line that wraps onto an-', 'other line.']) + drawn('Title', { size: 20 }), '/A Do'];
  const pdf = pdfOf(pages, { outline: [['Title', 1]], forms: { A: `q 0 1 -1 0 600 0 cm ${drawn('1. Item')} Q` } });
  return fuzz(
    fc.asyncProperty(edits, (changes) => expectSound('a.pdf', damaged(pdf, changes))),
    RUNS,
  );
});

test.each([
  ['handbook.docx', /^word\/(?:document|numbering|styles|footnotes|_rels\/document)/],
  ['review.pptx', /^ppt\/(?:presentation|_rels\/|slides\/|notesSlides\/)/],
  ['chart-and-hidden-slide.pptx', /^ppt\/(?:slides\/|charts\/).*\.(?:xml|rels)$/],
  ['../tables/price-list.xlsx', /^xl\/(?!theme).*\.(?:xml|rels)$/],
])('odd values and repeated elements in the XML of %s', async (name, wanted) => {
  const parts = await partsOf(fixture(name));
  const targets = Object.keys(parts).filter((part) => wanted.test(part));
  const property = fc.asyncProperty(fc.constantFrom(...targets), edits, async (part, changes) =>
    expectSound(name, await zipOf({ ...parts, [part]: altered(parts[part], changes) })),
  );
  await fuzz(property, RUNS);
});

test('any Org, with long runs of its syntax, keeps its text', () => {
  const syntax = fc.constantFrom(
    ...['\n', '\n* ', '\n** TODO ', '\n- ', '\n| a ', '\n:PROPERTIES:\n', '\n:END:\n', '\n:id+: ', '\n#+begin_src '],
    ...['\n#+end_src', '#+title: ', '\n#+todo: A(a) | ', '\n#+__proto__: ', '\n#+tags: [', '[[', '][', ']]', '[#A]'],
    ...['[1/2]', ':tag:', ' ', '\t', '"', ',', '*', '/', '=', '(', '[', ']', '{', '&a ', 'word'],
  );
  const run = fc.tuple(syntax, fc.constantFrom(1, 1, 1, 1, 2, 3000)).map(([piece, times]) => piece.repeat(times));
  const property = fc.asyncProperty(fc.array(run, { maxLength: 20, size: 'max' }), async (runs) => {
    const source = runs.join('');
    expect((await readDocument('a.org', source)).text).toBe(normaliseText(source));
  });
  return fuzz(property, 100);
});
