import { describe, expect, test } from 'vitest';
import { readDocument, textOfDocument } from '../../../support/documents.ts';
import { drawn, pdfOf } from '../../../support/pdf-files.ts';

const read = (pages, options) => readDocument('a.pdf', pdfOf(pages, options));
const textOf = (...pages) => textOfDocument('a.pdf', pdfOf(pages));
const PROSE = 'The kiln is loaded from the bottom shelf to the top one.';

describe('words', () => {
  test.each([
    ['reim-', 'bursement is due', 'reimbursement is due'],
    ['DIS-', 'CLAIMED here', 'DISCLAIMED here'],
    ['self-', 'service desk', 'self-service desk'],
    ['mid-', '1990s', 'mid-1990s'],
    ['pre-', 'and post-war', 'pre- and post-war'],
    ['re-sign it, then re-', 'sign again', 're-sign it, then re-sign again'],
  ])('%s at the end of a line, then %s', async (end, start, joined) => {
    const opening = 'The long line of this paragraph ends with';
    expect(await textOf(drawn([`${opening} ${end}`, start]))).toBe(`${opening} ${joined}`);
  });

  test('a word broken by a page is whole on the page where it starts', async () => {
    const { chunks } = await read([drawn('Ask the depart-'), drawn('ment for a form.')]);
    expect(chunks.map(({ place, text }) => [place.number, text.trim()])).toEqual([
      [1, 'Ask the department'],
      [2, 'for a form.'],
    ]);
  });

  test('overprinting goes, and double letters stay', async () => {
    expect(await textOf(drawn('fill 1100 ml') + drawn('fill 1100 ml', { x: 72.3 }))).toBe('fill 1100 ml');
  });

  test('a raised number changes neither a value nor a word', async () => {
    const raised = (before) => `BT /Plain 10 Tf 72 700 Td (${before}) Tj /Plain 7 Tf 4 Ts (6) Tj ET`;
    expect(await textOf(raised('about 10'))).toBe('about 10^6');
    expect(await textOf(raised('the survey'))).toBe('the survey 6');
  });

  test('a font that is not embedded is read through its CMap', async () => {
    expect(await textOf('BT /Japanese 12 Tf 72 700 Td <938c8b9e82cc97ab> Tj ET')).toMatch(/^東京の/);
  });

  test('a dingbat is not read as the digit that has its code', async () => {
    expect(await textOf(drawn('Vented') + drawn('4', { x: 110, font: 'Dingbats' }))).toBe('Vented ✔');
  });

  test('a line that overruns the page is whole, and cropped text is left out', async () => {
    expect(await textOf(drawn(PROSE, { x: 500 }) + drawn('cropped', { y: 2000 }))).toBe(PROSE);
  });
});

describe('order', () => {
  const columns =
    drawn(['The left column holds a sentence', 'that runs on to its foot and']) +
    drawn(['then into the right column,', 'where it ends.'], { x: 320 });
  const sentence =
    'The left column holds a sentence that runs on to its foot and then into the right column, where it ends.';

  test('columns are read one after the other', async () => {
    expect(await textOf(columns)).toBe(sentence);
  });

  test('a footer drawn first and a title drawn last take their places', async () => {
    const page = drawn(PROSE.repeat(2), { y: 60 }) + columns + drawn('Firing', { y: 740, size: 18 });
    expect(await textOf(page)).toBe(`# Firing\n\n${sentence}\n\n${PROSE.repeat(2)}`);
  });

  test('a row stays a row when a cell wraps', async () => {
    const row = drawn('Clay') + drawn(['Bought by the', 'half tonne'], { x: 200 }) + drawn('1,200', { x: 400 });
    expect((await textOf(row)).replace('\n', ' ')).toBe('Clay\tBought by the half tonne\t1,200');
  });

  test('dot leaders become a tab', async () => {
    expect(await textOf(drawn('Glazes . . . . . . . . . . 12'))).toBe('Glazes\t12');
  });
});

describe('headings', () => {
  const page = drawn('Firing', { y: 740, size: 16 }) + drawn('Loading', { font: 'Bold' }) + drawn(PROSE, { y: 680 });

  test('are never watermarks', async () => {
    const watermark = `q 0.7 0.7 -0.7 0.7 0 0 cm ${drawn('DRAFT', { x: 300, y: 100, size: 60 })} Q`;
    expect((await read([page + watermark])).headings).toEqual(['1 Firing', '2 Loading']);
  });

  test('come from the outline', async () => {
    const outline = [
      ['Firing', 1],
      ['Not printed', 2],
    ];
    const { sections } = await read([page, drawn('Let it cool.')], { outline });
    expect(sections.map(({ title, place }) => `${title} ${place.number}`)).toEqual(['Firing 1', 'Not printed 2']);
  });

  test.each([[[]], [[['Page 1', 1]]]])('come from size and weight when the outline is %j', async (outline) => {
    expect((await read([page], { outline })).headings).toEqual(['1 Firing', '2 Loading']);
  });
});

describe('running lines', () => {
  const bodies = ['Wedge the clay.', 'Centre it.', 'Open it.', 'Pull the wall.', 'Trim the foot.', 'Dry it.'];

  test('are left out and quoted in a warning', async () => {
    const margins = (index) => drawn('Studio manual', { y: 760 }) + drawn(`Page ${index + 1} of 6`, { y: 40 });
    const { text, artifact } = await read(bodies.map((body, index) => margins(index) + drawn(body, { y: 500 })));
    expect(text.trim().split('\n\n')).toEqual(bodies);
    expect(artifact.warnings).toEqual([
      { code: 'running-lines-removed', message: 'Running headers and footers were left out: "Studio manual".' },
    ]);
  });

  test('a bold header stays on the first page, and column names on all', async () => {
    const names = ['Date', 'Cone', 'Load', 'Peak'].map((name, at) => drawn(name, { x: 72 + at * 99, y: 730 })).join('');
    const margins = drawn('Firing log', { y: 760, font: 'Bold' }) + names;
    const text = await textOf(...bodies.map((body) => margins + drawn(body, { y: 500 })));
    expect([text.match(/Firing log/g).length, text.match(/Date\tCone/g).length]).toEqual([1, 6]);
  });

  test('copies of one page lose nothing', async () => {
    const page = drawn('Admit one', { y: 760 }) + drawn(PROSE, { y: 500 });
    expect((await textOf(page, page, page)).match(/Admit one/g)).toHaveLength(3);
  });

  test('a sentence that happens to end several pages stays', async () => {
    const full = drawn(Array(6).fill(PROSE), { y: 130 });
    const ending = (body) => drawn(body, { y: 500 }) + drawn('Wash your hands.', { y: 72 });
    const text = await textOf(...bodies.slice(0, 3).map(ending), ...Array(8).fill(full));
    expect(text.match(/Wash your hands/g)).toHaveLength(3);
  });
});

describe('what cannot be read is named', () => {
  test('a page without text', async () => {
    const { artifact } = await read([drawn(PROSE), '', '']);
    expect(artifact.warnings).toEqual([{ code: 'page-without-text', message: expect.stringContaining('pages 2-3') }]);
  });

  test('a damaged page', async () => {
    expect((await read([drawn(PROSE), '/Missing Do'])).warnings).toEqual(['page-damaged']);
  });

  test('a file with no text, one cut short, and one that is no PDF', async () => {
    expect(await read(['0 0 100 100 re f'])).toMatchObject({ skipped: 'no-text' });
    expect(await readDocument('a.pdf', pdfOf([drawn(PROSE)]).subarray(0, 100))).toMatchObject({ skipped: 'broken' });
    expect(await readDocument('a.pdf', '<html>404</html>')).toEqual({
      skipped: 'broken',
      reason: 'it is not a PDF file',
    });
  });
});

test('text off the page is left out, and named', async () => {
  const { text, warnings } = await read([drawn(PROSE) + drawn('Cut away', { y: 900 })]);
  expect([text.trim(), warnings]).toEqual([PROSE, ['text-cropped']]);
});

describe('a table', () => {
  /** A cell is text, or a list of the lines that it wraps into. */
  const grid = (lefts, rows) =>
    rows
      .flatMap((row, at) =>
        row.map((cell, column) => (cell ? drawn(cell, { x: lefts[column], y: 700 - at * 28 }) : '')),
      )
      .join('');
  const cellsOf = async (page) => (await textOf(page)).split(/\n+/).map((line) => line.split('\t'));

  test('shows which column each value stands in', async () => {
    const rows = [
      ['Day', 'Payee', 'Debit', 'Credit'],
      ['1 May', ['Coffee and', 'two cakes'], '3.50', ''],
      ['2 May', 'Salary', '', '900.00'],
      ['', 'Bank fee', '1.00', ''],
    ];
    expect(await cellsOf(grid([72, 150, 250, 279], rows))).toEqual([
      rows[0],
      ['1 May', 'Coffee and two cakes', '3.50'],
      ['2 May', 'Salary', '_', '900.00'],
      ['_', 'Bank fee', '1.00'],
    ]);
  });

  test('has no empty cell where a heading stands left of its figures', async () => {
    const rows = [
      ['Item', 'Sold', '', 'Left', ''],
      ['Cups', '', '4', '', '6'],
      ['Jugs', '', '5', '', '7'],
    ];
    expect(await cellsOf(grid([72, 150, 220, 260, 330], rows))).toEqual(rows.map((row) => row.filter(Boolean)));
  });
});
