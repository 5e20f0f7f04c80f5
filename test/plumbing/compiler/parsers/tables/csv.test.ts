import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { fuzz } from '../../../../support/fuzz.ts';
import { readTables } from '../../../../support/tables.ts';

const read = (content, options) => readTables('data.csv', content, options);
const CLEAN = 'name,city,count\nZoë,Köln,3\nBo,Malmö,12\nAndré,São Paulo,7\n';
const CLEAN_TABLE = {
  columns: ['name:text', 'city:text', 'count:integer'],
  rows: [
    ['Zoë', 'Köln', 3],
    ['Bo', 'Malmö', 12],
    ['André', 'São Paulo', 7],
  ],
};

describe('a file reads like the clean one with', () => {
  test.each(
    Object.entries({
      'a byte order mark': `\ufeff${CLEAN}`,
      'UTF-16 and tabs': Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
      'Windows-1252': iconv.encode(CLEAN, 'windows-1252'),
      'mixed line ends': CLEAN.replace('\n', '\r\n').replace('3\n', '3\r'),
      semicolons: CLEAN.replaceAll(',', ';'),
      'a sep= line': `sep=|\n${CLEAN.replaceAll(',', '|')}`,
      padding: CLEAN.replaceAll(',', ' , '),
      quotes: CLEAN.replace(/[^,\n]+/g, '"$&"'),
      'titles above': `Visitors by city,,\nExported:,2026-01-05,\n,,\n${CLEAN}`,
      'a total and a note below': `${CLEAN}Total,,22\n\nSource: the front desk\n`,
      'a rounded total': `${CLEAN}Total visitors,,22.2\n`,
      'spaced details above': `Source,Front desk\n\nUpdated,2026-01-05\n\n${CLEAN}`,
      'empty rows': CLEAN.replace('3\n', '3\n\n,,\n'),
      'a spacer column': CLEAN.replace(/,(?=[^,]*\n)/g, ',,'),
      'a repeated header': CLEAN.replace('Bo', 'name,city,count\nBo'),
      'a row of dashes': CLEAN.replace('Zoë', ',,-\nZoë').replace(',,-', '-,,-'),
    }),
  )('%s', async (_, content) => expect(await read(content)).toMatchObject(CLEAN_TABLE));
});

test('what is not in the table stays as text', async () => {
  const { text, cellRange } = await read(`Visitors by city\n\n${CLEAN}Total,,22\n`);
  expect(cellRange).toBe('A3:C6');
  expect(text).toMatch(/Visitors by city[\s\S]*Total \| 22/);
});

test.each([
  ['country,2023,2024\nPeru,1.5,2.5\nChad,3.5,4.5\n', ['country:text', '2023:real', '2024:real']],
  ['a,,A,a\nx,1,2,3\ny,4,5,6\n', ['a:text', 'column_2:integer', 'A_2:integer', 'a_3:integer']],
  [',2023,,2024,\nitem,in,out,in,out\nx,1,2,3,4\ny,5,6,7,8\n', ['item', '2023 in', '2023 out', '2024 in', '2024 out']],
  [
    'In CHF,,First,,Second\n,in,out,in,out\nx,1,2,3,4\ny,5,6,7,8\n',
    ['In CHF', 'First in', 'First out', 'Second in', 'Second out'],
  ],
])('the header of %j', async (content, names) => {
  const { columns } = await read(content);
  expect(columns.map((column, at) => column.slice(0, names[at]?.length))).toEqual(names);
});

const column = (values, options) =>
  read(`key;value\n${values.map((value, at) => `k${at};${value}\n`).join('')}`, options).then((table) => ({
    type: table.columns?.[1].replace('value:', ''),
    values: table.rows?.map(([, value]) => value),
    ...table,
  }));

describe('a column', () => {
  test.each([
    [['1.234,50', '7,25'], 'real', [1234.5, 7.25]],
    [['$1,200.00', '($5.50)'], 'real:$', [1200, -5.5]],
    [['12%', '7.5%'], 'real:%', [12, 7.5]],
    [['1 200 €', '35 €'], 'integer:€', [1200, 35]],
    [['25/12/2026', '03/04/2026'], 'date', ['2026-12-25', '2026-04-03']],
    [['12/25/2026', '03/04/2026'], 'date', ['2026-12-25', '2026-03-04']],
    [['TRUE', 'false'], 'boolean', [true, false]],
    [['00123', '90210', '10115'], 'text', ['00123', '90210', '10115']],
    [['1234567890123456789', '5', '6'], 'text', ['1234567890123456789', '5', '6']],
    [['192.168.100.200', '172.217.160.110'], 'text', ['192.168.100.200', '172.217.160.110']],
    [['1.200.100.000', '192.168.100.200'], 'integer', [1200100000, 192168100200]],
    [['NA', 'DE', 'null'], 'text', ['NA', 'DE', 'null']],
  ])('of %j is %s', async (written, type, values) => {
    expect(await column(written)).toMatchObject({ type, values, warnings: [] });
  });

  test.each([
    [['03/04/2026', '05/06/2026'], 'table-ambiguous-date', { dateOrder: 'dmy' }, '2026-04-03'],
    [['1,234', '5,678'], 'table-ambiguous-number', { decimal: ',' }, 1.234],
    [['$5', '€6'], 'table-mixed-units', { columns: { value: 'real' } }, 5],
    [['1', '2', 'pending'], 'table-mixed-types', { missing: ['pending'] }, 1],
  ])('of %j stays text with %s, until a rule settles it', async (written, code, rule, first) => {
    const warnings = [expect.stringContaining(`${code}: Column "value"`)];
    expect(await column(written)).toMatchObject({ type: 'text', values: written, warnings });
    const settled = await column(written, rule);
    expect([settled.values[0], settled.warnings]).toEqual([first, []]);
  });

  test('is typed by its last row too', async () => {
    const numbers = Array.from({ length: 5000 }, (_, at) => at + 1);
    expect((await column([...numbers, '2.5'])).type).toBe('real');
    expect((await column([...numbers, '007'])).type).toBe('text');
  });

  test('that cannot have the type of its rule fails the file', async () => {
    const { skipped, reason } = await column(['1', 'x'], { columns: { value: 'integer' } });
    expect([skipped, reason]).toEqual(['broken', expect.stringContaining('"x" (B3)')]);
  });
});

test('versions keep their zeros, and euros with three digits after a point are in doubt', async () => {
  expect((await read('version,conversion\n1.10,1.10\n1.1,1.1\n')).rows[0]).toEqual(['1.10', 1.1]);
  const { warnings } = await read('item,price\nKiln,€1.234\nWheel,€2.500\n');
  expect(warnings).toEqual([expect.stringContaining('table-ambiguous-number: Column "price"')]);
});

describe('the end of a table', () => {
  test.each([
    ['name,city,age\nAnn,Oslo,3\nBo,Rome,5\nNote taker,,\n', 3],
    ['part,bin,count\nScrew,A,3\nNut,B,5\nPrinted circuit,,\n', 3],
    ['day,text,sum\n2026-01-01,a,5\n2026-01-02,b,7\n2026-01-03,c,1\n\nOpening,,90\nClosing,,103\n', 3],
    ['firm,sales\nShell,300\nBP,200\nTotal,500\n', 2],
    ['item;sum\na;1.200\nb;800,5\nSumme Mai;2.000,5\n', 2],
    ['name,city,note\nAnn,Oslo,x\nBo,Rome,y\n#3 fan,,\n', 3],
  ])('is certain in %j', async (content, count) => {
    const { rows, warnings } = await read(content);
    expect([rows.length, warnings]).toEqual([count, []]);
  });

  test.each([
    ['firm,sales\nShell,300\nBP,200\nTotal,250\n', /^table-row-left-out: .* row 4/, { range: 'A1:B4' }, 3],
    ['name,city\nAnn,Oslo\nBo,Rome\n\n\nCy,Bern\nDi,Graz\n', /^table-row-left-out: .* row 6/, { range: 'A1:B7' }, 4],
    ['region,sales\nTotal,30\nEast,10\nWest,20\n', /^table-total-kept: .* row 2/, { totals: 'keep' }, 3],
  ])('is named as a guess in %j, until a rule settles it', async (content, warning, rule, count) => {
    expect((await read(content)).warnings).toEqual([expect.stringMatching(warning)]);
    const { rows, warnings } = await read(content, rule);
    expect([rows.length, warnings]).toEqual([count, []]);
  });
});

test('a rule sets the header row and the encoding', async () => {
  const content = iconv.encode('а,б\nв,г\nд,е\n', 'koi8-r');
  expect(await read(content, { encoding: 'koi8-r', headerRow: 2 })).toMatchObject({
    columns: ['в:text', 'г:text'],
    rows: [['д', 'е']],
  });
});

test('ragged rows and a cut-off quote are named', async () => {
  expect((await read('a,b,c\n1,2,3\n4,5\n6,7,8\n')).warnings).toEqual([expect.stringContaining('Row 3 has fewer')]);
  expect((await read('a,b\n1,x\n2,"cut')).warnings).toEqual([expect.stringContaining('table-stray-quote: Row 3')]);
});

test('quotes that join rows of tab-separated text are named', async () => {
  const { warnings } = await read('id\ttitle\n1\t"Open\n2\tShut"\n3\tPlain\n');
  expect(warnings).toEqual([expect.stringContaining('table-stray-quote: Row 2')]);
});

test('too many columns are refused', async () => {
  const line = (prefix) => Array.from({ length: 2000 }, (_, at) => prefix + at).join();
  expect((await read(`${line('c')}\n${line('')}\n`)).reason).toBe('it passes the limit of 1999 columns in a table');
});

test('any text that is quoted as RFC 4180 says comes back', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab ,;"\n\\=é') }).map((inner) => `x${inner}`);
  const property = fc.asyncProperty(fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 6 }), async (pairs) => {
    const rows = pairs.map((pair, at) => [at + 1, ...pair]);
    const line = (row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join();
    expect((await read(`id,left,right\n${rows.map(line).join('\n')}\n`)).rows).toEqual(rows);
  });
  await fuzz(property, 300);
});
