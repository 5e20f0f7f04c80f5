import { describe, expect, test } from 'vitest';
import { readDocument, textOfDocument } from '../../../support/documents.ts';
import { docxOf, pptxOf, zipOf } from '../../../support/office-files.ts';

const run = (text, format = '') => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
const line = (content, format = '') =>
  `<w:p><w:pPr>${format}</w:pPr>${content[0] === '<' ? content : run(content)}</w:p>`;
const styled = (text, style) => line(text, `<w:pStyle w:val="${style}"/>`);
const read = async (body, parts) => readDocument('a.docx', await docxOf(body, parts));
const textOf = async (body, parts) => textOfDocument('a.docx', await docxOf(body, parts));

describe('DOCX', () => {
  test('a heading is whatever has an outline level, however inherited', async () => {
    const styles = `<w:style w:styleId="A"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
      <w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>
      <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>`;
    const body = line('Direct', '<w:outlineLvl w:val="0"/>') + styled('Inherited', 'B') + styled('Plain', 'Loop');
    expect((await read(body, { styles })).headings).toEqual(['1 Direct', '2 Inherited']);
  });

  test('SmartArt nests and is ordered as its text pane is', async () => {
    const point = (id, text) =>
      `<dgm:pt modelId="${id}"><dgm:t><a:p><a:r><a:t>${text}</a:t></a:r></a:p></dgm:t></dgm:pt>`;
    const tie = (from, to, order) => `<dgm:cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`;
    const points = point(0, '') + point(1, 'Sales') + point(2, 'Board') + point(3, 'Audit');
    const ties = tie(2, 1, 1) + tie(0, 2, 0) + tie(2, 3, 0);
    const diagramData = `<dgm:ptLst>${points}</dgm:ptLst><dgm:cxnLst>${ties}</dgm:cxnLst>`;
    const art = '<w:r><w:drawing><a:graphicData><dgm:relIds r:dm="diagramData.xml"/></a:graphicData></w:drawing></w:r>';
    expect(await textOf(line(art), { diagramData })).toBe('- Board\n  - Audit\n  - Sales');
  });

  test('headings below the sixth level keep their depth', async () => {
    const body = styled('Six', 'Heading6') + styled('Seven', 'Heading7') + styled('Nine', 'Heading9') + line('Text');
    expect((await read(body)).headings).toEqual(['6 Six', '7 Seven', '9 Nine']);
  });

  test('automatic numbers count and restart as in Word', async () => {
    const level = (at, format, text) =>
      `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.')}${level(1, 'lowerRoman', '%1(%2)')}
      </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
    const body = [0, 1, 1, 0, 1].map((at) =>
      line('x', `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr>`),
    );
    expect(await textOf(body.join(''), { numbering })).toBe('1. x\n   - 1(i) x\n   - 1(ii) x\n2. x\n   - 2(i) x');
  });

  test('tracked changes read as accepted, and what is left out is named', async () => {
    const changed = `${run('Pay in ')}<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>${run('14')}</w:ins>`;
    const { text, warnings } = await read(
      line(changed, '<w:rPr><w:del/></w:rPr>') + line(run(' days.') + run('secret', '<w:vanish/>')),
    );
    expect(text).toBe('Pay in 14 days.\n\n');
    expect(warnings).toEqual(['hidden-text', 'tracked-changes']);
  });

  test('a field shows its result and not its instruction', async () => {
    const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
    const instruction = '<w:r><w:instrText>HYPERLINK "https://example.com"</w:instrText></w:r>';
    const field = mark('begin') + instruction + mark('separate') + run('terms') + mark('end');
    expect(await textOf(line(field))).toBe('[terms](https://example.com)');
  });

  test('a footnote stays in the section that refers to it', async () => {
    const body = line(`${run('Hot.')}<w:r><w:footnoteReference w:id="7"/></w:r>`) + styled('Next', 'Heading1');
    const footnotes = `<w:footnote w:id="7">${line('Very.')}</w:footnote>`;
    expect(await textOf(body, { footnotes })).toBe('Hot.[^1]\n\n[^1]: Very.\n\n# Next');
  });

  test('merged cells keep every value in its column', async () => {
    const cell = (text, format = '') => `<w:tc><w:tcPr>${format}</w:tcPr>${line(run(text))}</w:tc>`;
    const rows = [
      cell('Wide', '<w:gridSpan w:val="2"/>') + cell('Sum'),
      cell('Tall', '<w:vMerge w:val="restart"/>') + cell('a|b') + cell('1'),
      cell('', '<w:vMerge/>') + cell('c') + cell('2'),
    ];
    expect(await textOf(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`)).toBe(
      '| Wide |  | Sum |\n| --- | --- | --- |\n| Tall | a\\|b | 1 |\n| Tall | c | 2 |',
    );
  });

  test('a text box that is stored twice is read once, and so is a pasted shape', async () => {
    const box = `<w:txbxContent>${line('Boxed')}</w:txbxContent>`;
    const twice = `<mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice>
      <mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent>`;
    const pasted = '<w:drawing><a:txBody><a:p><a:r><a:t>Pasted</a:t></a:r></a:p></a:txBody></w:drawing>';
    expect(await textOf(line(`<w:r>${twice}${pasted}</w:r>`))).toBe('Boxed\n\nPasted');
  });

  test('code without a style keeps its indentation, and indented prose stays prose', async () => {
    const fixed = (text) => line(run(text, '<w:rFonts w:ascii="Courier New"/>'));
    const body =
      line('As follows:') +
      line('    First.') +
      fixed('if a:') +
      fixed('') +
      fixed('    b *= 2') +
      line('End') +
      fixed('x');
    expect(await textOf(body)).toBe('As follows:\n\nFirst.\n\n```\nif a:\n\n    b *= 2\n```\n\nEnd\n\nx');
  });

  test('text that looks like Markdown makes no structure', async () => {
    expect((await read(line('# of pots') + line('```') + styled('Real', 'Heading1'))).headings).toEqual(['1 Real']);
  });
});

test('PPTX slides are cited in the order shown, with grouped shapes read', async () => {
  const shape = (text, placeholder = '') =>
    `<p:sp><p:nvSpPr><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const slides = [shape('Body') + shape('Plan', '<p:ph type="title"/>'), `<p:grpSp>${shape('Grouped')}</p:grpSp>`];
  const { chunks } = await readDocument('a.pptx', await pptxOf(slides));
  expect(chunks.map(({ place, text }) => [place.number, text.trim()])).toEqual([
    [1, '# Plan\n\nBody'],
    [2, '# Slide 2\n\nGrouped'],
  ]);
});

describe('indentation on a slide', () => {
  const FIXED = '<a:latin typeface="Consolas"/>';
  const BULLET = '<a:pPr><a:buChar char="•"/></a:pPr>';
  const typed = (text, font = '') => `<a:r><a:rPr>${font}</a:rPr><a:t>${text}</a:t></a:r>`;
  const fixed = (text) => typed(text, FIXED);

  test.each([
    [
      'code in a fixed-width font',
      [typed('Run:'), fixed('a = 1'), '', fixed('\tb_c *= 2'), typed('Done')],
      'Run:\n\n```\na = 1\n\n\tb_c *= 2\n```\n\nDone',
    ],
    ['code in any font', [typed('def f():'), typed('    return 1')], '```\ndef f():\n    return 1\n```'],
    ['code in one paragraph', [`${fixed('a')}<a:br/>${fixed('  b')}`], '```\na\n  b\n```'],
    ['code under bullets', [BULLET + fixed('a'), BULLET + fixed('  b')], '```\na\n  b\n```'],
    ['code indented by levels', [fixed('a'), `<a:pPr lvl="1"/>${fixed('b')}`], '```\na\n    b\n```'],
    ['prose with a stray space', [typed('One'), typed(' Two')], 'One\n\nTwo'],
    ['a list with a stray space', [BULLET + typed('Plan:'), BULLET + typed(' Two')], '- Plan:\n- Two'],
  ])('%s', async (_, lines, markdown) => {
    const shape = `<p:sp><p:txBody>${lines.map((each) => `<a:p>${each}</a:p>`).join('')}</p:txBody></p:sp>`;
    expect(await textOfDocument('a.pptx', await pptxOf([shape]))).toBe(`# Slide 1\n\n${markdown}`);
  });
});

describe('bad packages are refused with their cause', () => {
  const compound = (stream) => Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from(stream, 'utf16le')]);

  test.each([
    ['a bomb', () => docxOf(' '.repeat(60_000_000)), 'broken', /expands past the limit/],
    ['endless nesting', () => docxOf('<w:sdt>'.repeat(100_000)), 'broken', /nests deeper than the limit/],
    ['an entity', () => docxOf(line('&laughs;')), 'broken', /not well-formed/],
    ['a cut file', async () => (await docxOf(line('x'))).subarray(0, 300), 'broken', /cut short/],
    ['another archive', () => zipOf({ 'a.txt': 'a' }), 'broken', /not an Office file/],
    ['a presentation', () => pptxOf([]), 'broken', /not a Word document/],
    ['a password', () => compound('EncryptedPackage'), 'encrypted', /password/],
    ['Word 97', () => compound('WordDocument'), 'binary', /Office 97/],
    ['no text', () => docxOf(''), 'no-text', /no text/],
  ])('%s', async (_, make, skipped, reason) => {
    expect(await readDocument('a.docx', await make())).toEqual({ skipped, reason: expect.stringMatching(reason) });
  });
});
