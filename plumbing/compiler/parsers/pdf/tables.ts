import { endsInHyphen, type Hyphens } from './hyphens.ts';
import type { Line, Span } from './lines.ts';
import { isTabular, paragraphText } from './paragraphs.ts';

/** Fewer show too little of a grid to say that a cell is empty. */
const MIN_COLUMNS = 3;
const MIN_ROWS = 3;
/** In ems. */
const MAX_ROW_STEP = 4;
const MAX_WRAP_STEP = 1.5;
/** Larger type is a heading between two tables. */
const MAX_SIZE_RATIO = 1.3;
/** Charts and maps have more, and no grid. */
const MAX_COLUMNS = 60;
const FIGURES_ONLY = /^[^A-Za-zÀ-ӿ\u3040-\ud7af]*$/;

type Extent = Pick<Span, 'start' | 'end'>;

interface Row {
  lines: Line[];
  /** By column, the parts of lines that a cell holds. */
  cells: (Line[] | undefined)[];
}

const overlap = (a: Extent, b: Extent): boolean => a.start < b.end && b.start < a.end;
const isFilled = (cell: Line[] | undefined) => cell !== undefined;
const letters = (text: string): string => text.replace(/\s/g, '');

/** A line that has been edited since it was read, or has no parts, is one span. */
const spansOf = (line: Line): Span[] =>
  letters(line.spans.map(({ text }) => text).join('')) === letters(line.text) ? line.spans : [line];

const hasColumns = (line: Line): boolean => isTabular(line) || line.spans.length >= MIN_COLUMNS;

const mayBeRow = (line: Line): boolean =>
  !line.depth && !line.isRightToLeft && !line.isMonospaced && !/^[•●]/.test(line.text);

/** The columns once the line is among them. Gives nothing if the line crosses a gutter, or has one inside a column. */
function widened(columns: Extent[], line: Line): Extent[] | undefined {
  let all = columns;
  let previous: { span: Span; column: Extent } | undefined;
  for (const span of spansOf(line)) {
    const [met = span, second] = all.filter((column) => overlap(column, span));
    if (second || all.length > MAX_COLUMNS) return undefined;
    if (met === previous?.column && span.start - previous.span.end > line.size) return undefined;
    const column = { start: Math.min(met.start, span.start), end: Math.max(met.end, span.end) };
    all = [...all.filter((other) => other !== met), column];
    previous = { span, column };
  }
  return all.sort((a, b) => a.start - b.start);
}

/** The lines around `seed`, from `first` at the earliest, that keep to its columns. */
function gridAround(lines: Line[], seed: number, first: number) {
  let columns: Extent[] = [];
  let [top, bottom] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  const takes = (line: Line | undefined): boolean => {
    if (!line || !mayBeRow(line) || line.direction !== lines[seed]?.direction) return false;
    if (line.size > (lines[seed]?.size ?? 0) * MAX_SIZE_RATIO) return false;
    const distance = Math.max(top - line.baseline, line.baseline - bottom);
    const next = columns.length === 0 || distance < line.size * MAX_ROW_STEP ? widened(columns, line) : undefined;
    // A list or a caption may lie beside the columns, but adds none.
    if (!next || (next.length > columns.length && !hasColumns(line))) return false;
    [columns, top, bottom] = [next, Math.min(top, line.baseline), Math.max(bottom, line.baseline)];
    return true;
  };
  let [from, to] = [seed, seed];
  while (takes(lines[to])) to++;
  while (from > first && takes(lines[from - 1])) from--;
  return { from, to, columns };
}

/** Whether `part` is the next line of the cell that ends with `above`. A figure never is. */
function wrapsFrom(above: Line, part: Line): boolean {
  const step = (part.baseline - above.baseline) / part.size;
  return step > 0 && step < MAX_WRAP_STEP && (endsInHyphen(above.text) || !FIGURES_ONLY.test(part.text));
}

/** Cells are drawn one after another, so a row ends where the drawing goes back to the left, or down past it. */
function rowsOf(lines: Line[], columns: Extent[]): Row[] {
  const rows: Row[] = [];
  for (const line of lines) {
    const parts = Map.groupBy(spansOf(line), (span) => columns.findIndex((column) => overlap(column, span)));
    const [opening = 0] = parts.keys();
    let row = rows.at(-1);
    const above = parts.size === 1 && opening === (row?.cells.length ?? 0) - 1 && row?.cells[opening]?.at(-1);
    const goesOn = above
      ? wrapsFrom(above, line)
      : row &&
        opening >= row.cells.length &&
        row.lines.some(({ baseline }) => line.baseline < baseline + line.size * 0.7);
    if (!row || !goesOn) {
      row = { lines: [], cells: [] };
      rows.push(row);
    }
    row.lines.push(line);
    for (const [column, spans] of parts) {
      const text = spans.map((span) => span.text).join(' ');
      row.cells[column] = [...(row.cells[column] ?? []), { ...line, ...spans[0], end: spans.at(-1)?.end ?? 0, text }];
    }
  }
  return rows;
}

/** A heading set to the left of its figures seems a column of its own. No row fills both, so the two are joined. */
function joinHalfColumns(rows: Row[], count: number): number {
  let left = count;
  for (let column = count - 1; column > 0; column--) {
    if (rows.some(({ cells }) => cells[column - 1] && cells[column])) continue;
    for (const { cells } of rows) {
      if (cells.length >= column) cells.splice(column - 1, 2, cells[column - 1] ?? cells[column]);
    }
    left--;
  }
  return left;
}

/** One line for each row, or nothing if the lines make no table. */
function tableOf(lines: Line[], columns: Extent[], hyphens: Hyphens): Line[] | undefined {
  const rows = rowsOf(lines, columns);
  const width = joinHalfColumns(rows, columns.length);
  const counts = rows.map(({ cells }) => cells.filter(isFilled).length).filter((count) => count > 1);
  const hasFullRow = rows.some(({ cells }) => cells.slice(1).filter(isFilled).length === width - 1);
  if (width < MIN_COLUMNS || counts.length < MIN_ROWS || !hasFullRow) return undefined;
  return rows.flatMap(({ lines: drawn, cells }) => {
    const [first] = drawn;
    if (!first || cells.filter(isFilled).length < 2) return drawn;
    const texts = Array.from(cells, (cell = []) => paragraphText(cell, hyphens).replaceAll('\n', ' '));
    return { ...first, text: texts.join('\t').trimEnd(), end: Math.max(...drawn.map(({ end }) => end)) };
  });
}

/** Rewrites each table as one line for each row, with a tab after every cell but the last, even an empty one. */
export function withTableRows(lines: Line[], hyphens: Hyphens): Line[] {
  const result: Line[] = [];
  let [done, tried] = [0, 0];
  for (const [seed, line] of lines.entries()) {
    if (seed < tried || !hasColumns(line)) continue;
    const { from, to, columns } = gridAround(lines, seed, tried);
    const table = tableOf(lines.slice(from, to), columns, hyphens);
    if (table || to - seed >= MIN_ROWS) tried = to;
    if (!table) continue;
    result.push(...lines.slice(done, from), ...table);
    done = to;
  }
  return [...result, ...lines.slice(done)];
}
