import { type Area, columnOfAddress } from '../../../../objects/cell-address.ts';
import { isValue, kindOfCell } from './cell-kind.ts';
import { filledRows, filledWithin, type Grid, type GridCell, textOfCell } from './grid.ts';
import type { Header } from './header.ts';
import { DECIMAL_MARKS, type DecimalMark, readNumber } from './numbers.ts';
import { isRemark, sameText, shapeOfRow, usualKinds } from './row-shape.ts';

const TOTAL_WORDS =
  'totals?|totale|totaal|totalt|totaux|sum|summe|summa|suma|somme|gesamt(?:summe)?|insgesamt|zwischensumme|razem|celkem|toplam|[иИ]того|[вВ]сего|合計|合计|総計|总计|小計|小计|합계';
const TOTAL_LABEL = new RegExp(
  `^\\s*(?:(?:grand|sub|sous)[- ]?)?(?:${TOTAL_WORDS})(?: g[eé]n[eé]ral)?\\s*:?\\s*$`,
  'i',
);
const MENTIONS_TOTAL = new RegExp(`(?:^|\\s|sub-?)(?:${TOTAL_WORDS})(?:$|[\\s:])`, 'i');
const AVERAGE_LABEL = /^\s*(?:average|avg|mean|median|count|minimum|maximum)\s*:?\s*$/i;
const SUM_OPENING = /^(?:SUM\(|SUBTOTAL\(\d+,)([A-Z]+)$/;
const NOTE =
  /^(?:[*†‡©¹²³]|#(?!\d)|```|\(\w\)|\d\) |\(\d+ rows?|(?:sources?|notes?|quelle)(?: ?[:.(–—-]| \d|$)|(?:generated|exported|printed)(?::| \d| (?:at|by|from|on|with)\b)|(?:end of|page \d|copyright)\b)/i;

/** A total's label stands in one of the first columns. */
const LABEL_COLUMNS = 4;
const MAX_FOOTER_ROWS = 60;
/** The share by which a closing total may miss the sum of rounded figures. */
const ROUNDING = 0.02;

export interface DataRows {
  rows: number[];
  /** The first of them that seems a total, by its label alone or by its formula alone. */
  doubtfulTotal?: number | undefined;
}

function amountOf(cell: GridCell | undefined, mark: DecimalMark): number | undefined {
  if (typeof cell === 'number') return cell;
  if (typeof cell === 'object') return cell && 'amount' in cell ? cell.amount : undefined;
  return typeof cell === 'string' ? readNumber(cell)?.[mark] : undefined;
}

/** Whether some number in `row`, or with `all` each one, is the sum of its column over `rows`, by either decimal mark. */
function sumsUp(grid: Grid, area: Area, row: number, rows: number[], { all = false, slack = 1e-9 } = {}): boolean {
  const cells = grid.cells(row);
  const sums = filledWithin(grid, row, area).flatMap((column) =>
    DECIMAL_MARKS.flatMap((mark) => {
      const total = amountOf(cells[column], mark);
      return total ? [{ column, mark, total, sum: 0 }] : [];
    }),
  );
  if (sums.length === 0 || rows.length === 0) return false;
  for (const above of rows) {
    const values = grid.cells(above, area.right);
    for (const entry of sums) entry.sum += amountOf(values[entry.column], entry.mark) ?? 0;
  }
  const matching = sums.filter(({ total, sum }) => Math.abs(total - sum) <= 0.011 + Math.abs(total) * slack);
  return all ? sums.every(({ column }) => matching.some((entry) => entry.column === column)) : matching.length > 0;
}

/** Whether a formula in the row adds up cells above it, in its own column. One that the row above has too is a series. */
const hasSumFormula = (grid: Grid, row: number): boolean =>
  [...(grid.formulas(row) ?? [])].some(([column, formula]) => {
    const [start, from, , to] = formula;
    const letters = typeof start === 'string' ? SUM_OPENING.exec(start)?.[1] : undefined;
    if (letters === undefined || columnOfAddress(letters) !== column) return false;
    const isAbove = typeof from === 'number' && typeof to === 'number' && from < to && to < 0;
    return (
      isAbove &&
      grid
        .formulas(row - 1)
        ?.get(column)
        ?.join() !== formula.join()
    );
  });

function isClosingTotal(grid: Grid, area: Area, rows: number[], index: number): boolean {
  const row = rows[index] ?? 0;
  const { cells } = shapeOfRow(grid, row, area);
  const labels = cells.filter(({ kind }) => kind === 'label').map(({ text }) => text);
  if (index === 0 || !cells.some(({ kind }) => kind === 'number' || kind === 'empty')) return false;
  const [label = ''] = labels;
  if (hasSumFormula(grid, row) || (labels.length === 1 && TOTAL_LABEL.test(label))) return true;
  const above = rows[index - 1] ?? 0;
  if (labels.length === 1 && AVERAGE_LABEL.test(label))
    return row - above > 1 || isClosingTotal(grid, area, rows, index - 1);
  if (labels.some((text) => MENTIONS_TOTAL.test(text)))
    return sumsUp(grid, area, row, rows.slice(0, index), index > 2 ? { slack: ROUNDING } : {});
  const lacksKey = labels.length === 0 && (cells[0]?.column ?? 0) > (filledWithin(grid, above, area)[0] ?? 0);
  return lacksKey && index > 1 && sumsUp(grid, area, row, rows.slice(0, index), { all: true });
}

/** How many of `rows` are left once the notes and totals below the data are taken off. */
function endOfData(grid: Grid, area: Area, rows: number[], keepTotals: boolean): number {
  const sample = rows.slice(0, 20).map((row) => shapeOfRow(grid, row, area));
  const isList = sample.every(({ cells }) => cells.length === 1);
  const kinds = usualKinds(sample);
  let end = rows.length;
  // Rows of one label could be data with empty cells, until something above them ends the table.
  for (let index = rows.length - 1; index > 0 && end - index <= MAX_FOOTER_ROWS; index--) {
    const row = rows[index] ?? 0;
    const shape = shapeOfRow(grid, row, area);
    const [first] = shape.cells;
    const isLabel = shape.cells.length === 1 && first?.kind === 'label';
    const misfits = isLabel && (isValue(kinds.get(first.column)) || !kinds.has(first.column));
    const isApart = row - (rows[index - 1] ?? 0) > 1;
    const isNote = isList
      ? isLabel && NOTE.test(first.text) && (misfits || isApart || first.text === '```')
      : isLabel && (misfits || isApart || NOTE.test(first.text));
    const isAside =
      !isList &&
      shape.cells.length * 2 <= kinds.size + 1 &&
      (isRemark(shape) || (NOTE.test(first?.text ?? '') && isValue(kinds.get(first?.column ?? 0))));
    // Such as `Closing balance,,102`, with its label under the dates.
    const isSummary =
      !isList &&
      first?.kind === 'label' &&
      isValue(kinds.get(first.column)) &&
      shape.cells.length === 2 &&
      kinds.size > 2;
    if (isNote || isAside || (isSummary && isApart) || (!keepTotals && isClosingTotal(grid, area, rows, index)))
      end = index;
    else if (!(isLabel || isSummary) || isList) break;
  }
  return end;
}

/** Leaves out repeats of the header, and subtotals that the rows above them bear out. */
function withoutInterruptions(grid: Grid, area: Area, header: Header, rows: number[], keepTotals: boolean): DataRows {
  const names = header.rows.length > 0 ? shapeOfRow(grid, header.rows.at(-1) ?? 0, area) : undefined;
  const firstName = names && names.cells.length > 1 ? names.cells[0] : undefined;
  const left = filledWithin(grid, rows[0] ?? 0, area)[0] ?? area.left;
  const last = Math.min(area.right, Math.max(left, firstName?.column ?? 0) + LABEL_COLUMNS - 1);
  const data: number[] = [];
  let groupStart = 0;
  let doubtfulTotal: number | undefined;
  const mentionsTotal = (cell: GridCell, column: number) =>
    column >= area.left && typeof cell === 'string' && cell.length < 80 && MENTIONS_TOTAL.test(cell);
  for (const row of rows) {
    const cells = grid.cells(row, last);
    if (
      names &&
      firstName &&
      textOfCell(cells[firstName.column]) === firstName.text &&
      sameText(names, shapeOfRow(grid, row, area))
    )
      continue;
    if (!keepTotals && cells.some(mentionsTotal)) {
      const group = data.slice(groupStart);
      const isPlain = cells.some(
        (cell) => kindOfCell(cell) === 'label' && /\btotal\s*:?$|^sub-?total/i.test(textOfCell(cell)),
      );
      const isSubtotal = (group.length > 1 || isPlain) && sumsUp(grid, area, row, group, { all: group.length === 1 });
      groupStart = data.length + (isSubtotal ? 0 : 1);
      if (isSubtotal) continue;
      if (isPlain && grid.cells(row, area.right).some((cell) => kindOfCell(cell) === 'number')) doubtfulTotal ??= row;
    }
    if (!keepTotals && grid.formulas(row) && hasSumFormula(grid, row)) doubtfulTotal ??= row;
    data.push(row);
  }
  return { rows: data, doubtfulTotal };
}

/** The rows below `header` that are records. The others are kept as text. */
export function findDataRows(
  grid: Grid,
  area: Area,
  header: Header,
  keep: { totals: boolean; notes: boolean },
): DataRows {
  const filled = filledRows(grid, { ...area, top: header.end });
  const { rows, doubtfulTotal } = withoutInterruptions(grid, area, header, filled, keep.totals);
  if (!keep.notes) rows.length = endOfData(grid, area, rows, keep.totals);
  return {
    rows,
    doubtfulTotal: doubtfulTotal !== undefined && rows.includes(doubtfulTotal) ? doubtfulTotal : undefined,
  };
}

/** The first of the rows `below` a table that has the form of its records, and is no total that they bear out. */
export function recordLeftOut(grid: Grid, below: Area, rows: number[]): number | undefined {
  const kinds = usualKinds(rows.slice(0, 20).map((row) => shapeOfRow(grid, row, below)));
  return filledRows(grid, below, MAX_FOOTER_ROWS).find((row) => {
    const shape = shapeOfRow(grid, row, below);
    const fits =
      shape.cells.length === kinds.size && shape.cells.every(({ column, kind }) => kinds.get(column) === kind);
    if (!fits || kinds.size < 2 || isRemark(shape) || grid.formulas(row)) return false;
    return !sumsUp(grid, below, row, rows, { slack: ROUNDING });
  });
}
