import { counted, formatCount, someOf } from '../../plumbing/command/wording.ts';
import type { FileDiff } from '../../runtime/contracts/diff.ts';
import type { CellDifference, ColumnChange, RowChange, TableDiff } from '../../runtime/contracts/table-diff.ts';

type Mark = (change: TableDiff['change'], text: string) => string;

const MAX_CELLS = 12;
const MAX_VALUE_LENGTH = 200;

function shown(value: unknown): string {
  const isLong = typeof value === 'string' && value.length > MAX_VALUE_LENGTH;
  return value === null ? 'NULL' : JSON.stringify(isLong ? `${value.slice(0, MAX_VALUE_LENGTH)}…` : value);
}

/** One side alone, or both when they differ. */
function fromTo<Side>({ before, after }: { before?: Side; after?: Side }, text: (side: Side) => string): string {
  return [...new Set([before, after].filter((side) => side !== undefined).map(text))].join(' -> ');
}

const columnText = (column: ColumnChange): string =>
  fromTo(column, ({ name, type, unit }) => `${name} (${type}${unit ? `, ${unit}` : ''})`) +
  (column.moved ? ', moved' : '');

function cellText(cell: CellDifference): string {
  const formulas = cell.formula && ` (${cell.formula.before ?? 'no formula'} -> ${cell.formula.after ?? 'no formula'})`;
  return `${cell.column} ${fromTo(cell, shown)}${formulas ?? ''}`;
}

function rowText({ row, key, cells }: RowChange): string {
  const name = `row ${row.after ?? row.before}${key ? ` (${key.column} ${shown(key.value)})` : ''}`;
  return `${name}: ${someOf(cells.map(cellText), MAX_CELLS)}`;
}

function detailsOf(mark: Mark, { change, before, after, columns, counts, rows }: TableDiff): string[] {
  if (change !== 'changed') return change === 'added' ? [someOf(columns.map(columnText), MAX_CELLS)] : [];
  const kinds = (['added', 'changed', 'removed'] as const).filter((kind) => counts[kind] > 0);
  const unlisted = counts.added + counts.changed + counts.removed - rows.length;
  const isOnlyMoved = columns.length + kinds.length === 0 && before?.sheet === after?.sheet;
  return [
    ...columns.map((column) => mark(column.change, `column ${columnText(column)}`)),
    ...(kinds.length > 0 ? [`rows: ${kinds.map((kind) => `${formatCount(counts[kind])} ${kind}`).join(', ')}`] : []),
    ...rows.map((row) => mark(row.change, rowText(row))),
    ...(rows.length > 0 && unlisted > 0
      ? [`and ${counted(unlisted, 'more row')}, which \`lore diff --rows\` lists`]
      : []),
    ...(isOnlyMoved ? ['the same rows, in another order or place'] : []),
  ];
}

export function tableLines(mark: Mark, { path, tables = [] }: FileDiff): string[] {
  return tables.flatMap((table) => {
    const place = fromTo(table, ({ sheet, title }) => [sheet, title].filter(Boolean).join(', '));
    const range = (table.after ?? table.before)?.cellRange;
    const size = fromTo(table, ({ rowCount }) => counted(rowCount, 'row'));
    const name = `${[path, place, range].filter(Boolean).join(', ')}: ${size}`;
    return [mark(table.change, name), ...detailsOf(mark, table).map((line) => `    ${line}`)];
  });
}
