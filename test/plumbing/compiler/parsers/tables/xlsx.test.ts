import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../../../../support/fuzz.ts';
import { zipOf } from '../../../../support/office-files.ts';
import { readTables, STYLE, sheetXml, workbookOf, workbookParts } from '../../../../support/tables.ts';

const read = async (sheets, options) => readTables('book.xlsx', await workbookOf(sheets, options));
const styled = (style, value) => ({ value, style: STYLE[style] });

const SALES = [
  ['Sales, spring'],
  [],
  ['item', 'day', 'share', 'price', 'zip', 'double'],
  [
    'Tea &amp; cake',
    styled('date', 46023),
    styled('percent', 0.12),
    styled('euro', 4.5),
    styled('postcode', 123),
    { value: 9, formula: 'D4*2' },
  ],
  [
    'Soup',
    styled('date', 59),
    styled('percent', 1),
    styled('euro', 6),
    styled('postcode', 90210),
    { value: 12, formula: 'D5*2' },
  ],
  ['Total', null, null, { value: 10.5, formula: 'SUM(D4:D5)' }],
];

test('number formats give types, and formulas stay beside their values', async () => {
  const { columns, rows, cellRange, text, warnings } = await read({ Sales: SALES });
  expect(columns).toEqual([
    'item:text',
    'day:date',
    'share:real:fraction',
    'price:real:€',
    'zip:text',
    'double:integer',
  ]);
  expect(rows).toEqual([
    ['Tea & cake', '2026-01-01', 0.12, 4.5, '00123', 9],
    ['Soup', '1900-02-28', 1, 6, '90210', 12],
  ]);
  expect([cellRange, warnings]).toEqual(['A3:F5', []]);
  for (const kept of ['Sales, spring', 'F4 =D4*2', 'Total | 10.5 (=SUM(D4:D5))']) expect(text).toContain(kept);
});

test('dates of the 1904 system', async () => {
  expect((await read({ Sales: SALES }, { date1904: true })).rows[0][1]).toBe('2030-01-02');
});

test('tables above and beside each other are apart', async () => {
  const { tables } = await read({
    Sheet1: [
      ['fruit', 'kilos', null, null, 'van', 'trips'],
      ['fig', 1, null, null, 'red', 5],
      ['pear', 2, null, null, 'blue', 6],
      ['plum', 3],
      [],
      ['shop', 'staff', 'floors'],
      ['north', 4, 1],
      ['south', 7, 2],
    ],
  });
  expect(tables.map(({ cellRange }) => cellRange)).toEqual(['A1:B4', 'E1:F3', 'A6:C8']);
});

test('merged cells name their columns and label their rows', async () => {
  const rows = [
    ['region', 'Q1', null],
    [null, 'in', 'out'],
    ['North', 1, 2],
    [null, 3, 4],
  ];
  expect(await read({ Sheet1: sheetXml(rows, ['A1:A2', 'B1:C1', 'A3:A4']) })).toMatchObject({
    columns: ['region:text', 'Q1 in:integer', 'Q1 out:integer'],
    rows: [
      ['North', 1, 2],
      ['North', 3, 4],
    ],
  });
});

test('shared strings join their runs, and leave out phonetic guides', async () => {
  const strings = [
    '<t>name</t>',
    '<t xml:space="preserve"> plain </t>',
    '<r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh>',
    '<t>two_x000A_lines</t>',
  ];
  const rows = strings.map((_, at) => `<row r="${at + 1}"><c r="A${at + 1}" t="s"><v>${at}</v></c></row>`).join('');
  const sheet = `<worksheet><sheetData>${rows}</sheetData></worksheet>`;
  const book = await read({ Sheet1: sheet }, { strings: strings.map((text) => `<si>${text}</si>`).join('') });
  expect(book.rows).toEqual([['plain'], ['東京'], ['two\nlines']]);
});

test('a formula without a saved result is named', async () => {
  const { warnings } = await read({
    Sheet1: [
      ['a', 'b'],
      [1, { formula: 'A2' }],
      [2, 3],
    ],
  });
  expect(warnings).toEqual([expect.stringContaining('The formula in B2')]);
});

test('rows inside a comment are no rows', async () => {
  const hidden = '<!-- </row><row r="9"><c r="A9"><v>9</v></c></row> -->';
  const sheet = sheetXml([
    ['a', 'b'],
    [1, 2],
  ]).replace('</sheetData>', `${hidden}</sheetData>`);
  expect(await read({ Sheet1: sheet })).toMatchObject({ rows: [[1, 2]], text: expect.not.stringContaining('9') });
});

test.each([
  ['<worksheet><sheetData><row>', 'not well-formed XML'],
  [
    '<worksheet><sheetData><row r="1"><c t="s"><v>5</v></c></row></sheetData></worksheet>',
    'a text that the workbook lacks',
  ],
  ['<worksheet><sheetData><row r="999999999"/></sheetData></worksheet>', 'limit of 6000000 rows'],
  [`${'<a>'.repeat(300)}`, 'nests deeper'],
])('a damaged sheet is named with its cause (%#)', async (sheet, cause) => {
  expect(await read({ Sheet1: sheet })).toEqual({ skipped: 'broken', reason: expect.stringContaining(cause) });
});

const cell = fc.oneof(
  fc.constantFrom(null, true, 'Total', 'name', ' é ', '2024', '1,5', 'a &lt; b', 'n/a'),
  fc.integer({ min: -5, max: 2030 }),
  fc.record({
    value: fc.double({ noNaN: true }),
    style: fc.nat(6),
    formula: fc.constantFrom('', 'SUM(A1:A2)', '$B$1+C3'),
  }),
);
const grid = fc.array(fc.array(cell, { maxLength: 6 }), { maxLength: 10 });

test('any sheet is read, and alike whether its rows are plain or take the XML parser', async () => {
  const property = fc.asyncProperty(grid, async (rows) => {
    const plain = await read({ Sheet1: rows });
    expect(plain.reason).toBeUndefined();
    const parsed = await read({ Sheet1: sheetXml(rows).replaceAll('</row>', '</row >') });
    expect([parsed.tables, parsed.text]).toEqual([plain.tables, plain.text]);
  });
  await fuzz(property, 60);
});

test('a workbook with changed XML is read, or refused in our own words', async () => {
  const parts = workbookParts({ Sales: sheetXml(SALES, ['A1:C1']) });
  const pieces = [
    '',
    '<',
    '"',
    '-1',
    '99999',
    'NaN',
    'XFE',
    '</row>',
    '<row>',
    '<c/>',
    '<f t="shared" si="3"/>',
    '&x;',
  ];
  const edit = fc.tuple(
    fc.constantFrom(...Object.keys(parts), 'xl/sheet1.xml', 'xl/sheet1.xml'),
    fc.nat(),
    fc.constantFrom(...pieces),
  );
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), async (edits) => {
    const changed = { ...parts };
    for (const [name, at, piece] of edits) {
      const tokens = changed[name].split(/(<[^<>"]*>|(?<=")[^"<> ]*(?=")|(?<=>)[^<]+)/);
      changed[name] = tokens.with(at % tokens.length, piece).join('');
    }
    const { reason = 'it is read' } = await readTables('book.xlsx', await zipOf(changed));
    expect(reason).toMatch(/^its? /);
  });
  await fuzz(property, 120);
});

test('a rolling sum is data, and a sum amid the rows is named', async () => {
  const sum = (value, range) => ({ value, formula: `SUM(${range})` });
  const head = [
    ['day', 'count', 'before'],
    ['Mon', 1, 0],
    ['Tue', 2, 1],
  ];
  const rolling = [...head, ['Wed', 3, sum(3, 'B2:B3')], ['Thu', 4, sum(5, 'B3:B4')]];
  const grouped = [...head, ['Early', sum(3, 'B2:B3'), 1], ['Thu', 4, 5]];
  const { tables, warnings } = await readTables('a.xlsx', await workbookOf({ rolling, grouped }));
  expect(tables.map(({ rows }) => rows.length)).toEqual([4, 4]);
  expect(warnings).toEqual([expect.stringMatching(/^table-total-kept: .*"grouped" includes row 4/)]);
});

test('a link keeps its target, and a number among words reads as it is shown', async () => {
  const links = '<hyperlinks><hyperlink ref="A2" r:id="a"/><hyperlink ref="A3" r:id="b"/></hyperlinks></worksheet>';
  const cells = [
    ['page', 'size'],
    ['Spec', 0.1 + 0.2],
    ['example.com', 'large'],
  ];
  const target = (id, address) =>
    `<Relationship Id="${id}" Type="r/hyperlink" Target="${address}" TargetMode="External"/>`;
  const { text, rows } = await readTables(
    'a.xlsx',
    await zipOf({
      ...workbookParts({ Pages: sheetXml(cells).replace('</worksheet>', links) }),
      'xl/_rels/sheet1.xml.rels': `<Relationships>${target('a', 'https://example.com/spec')}${target('b', 'https://example.com/')}</Relationships>`,
    }),
  );
  expect(text.match(/^Link .*/gm)).toEqual(['Link in A2 (Spec): https://example.com/spec']);
  expect(rows[0]).toEqual(['Spec', '0.3']);
});

const relationships = (targets) =>
  `<Relationships>${targets.map(([type, path]) => `<Relationship Id="${path}" Type="relationships/${type}" Target="${path}"/>`).join('')}</Relationships>`;
const typed = (text) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;

test('printed headers and footers are read once, without their codes and page numbers', async () => {
  const margins = `<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D&amp;R&amp;KFF0000Confidential</oddHeader>
    <oddFooter>&amp;CPage &amp;P of &amp;N</oddFooter><evenFooter>&amp;CDraft &amp;B2</evenFooter><firstFooter>Draft 2</firstFooter></headerFooter>`;
  const { text } = await read({ Notes: sheetXml([['Cell']]).replace('</worksheet>', `${margins}$&`) });
  expect(text).toBe('# Notes\n\nCell\n\nPage header: R&D Confidential\nPage footer: Draft 2\n\n');
});

test.each(['worksheet', 'chartsheet'])(
  'charts, pictures and SmartArt on a %s are read, and an embedded file is named',
  async (type) => {
    const parts = workbookParts({ Plots: [] });
    const anchor = (drawn) => `<xdr:twoCellAnchor>${drawn}</xdr:twoCellAnchor>`;
    const drawn = [
      `<mc:AlternateContent><mc:Choice><c:chart r:id="chart.xml"/></mc:Choice><mc:Fallback><xdr:txBody>${typed('Not in your Excel')}</xdr:txBody></mc:Fallback></mc:AlternateContent>`,
      '<xdr:pic><xdr:cNvPr descr="The depot"/></xdr:pic>',
      '<dgm:relIds r:dm="art.xml"/>',
    ];
    const book = await zipOf({
      ...parts,
      'xl/_rels/workbook.xml.rels': relationships([[type, 'sheet1.xml']]),
      'xl/_rels/sheet1.xml.rels': relationships([
        ['drawing', 'drawing.xml'],
        ['oleObject', 'object.bin'],
      ]),
      'xl/drawing.xml': `<xdr:wsDr>${drawn.map(anchor).join('')}</xdr:wsDr>`,
      'xl/_rels/drawing.xml.rels': relationships([
        ['chart', 'chart.xml'],
        ['diagramData', 'art.xml'],
      ]),
      'xl/chart.xml': `<c:chart><c:title>${typed('Sales by month')}</c:title><c:valAx><c:title><c:v>Euros</c:v></c:title></c:valAx></c:chart>`,
      'xl/art.xml': `<dgm:dataModel><dgm:t>${typed('Board')}</dgm:t></dgm:dataModel>`,
    });
    const { text, warnings } = await readTables('book.xlsx', book);
    expect(text).toBe('# Plots\n\nChart: Sales by month; Euros\n\nImage: The depot\n\nBoard\n\n');
    expect(warnings).toEqual([expect.stringContaining('object-not-read')]);
  },
);
