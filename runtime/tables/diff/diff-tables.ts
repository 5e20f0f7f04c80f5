import { formulaText } from '../../../objects/cell-address.ts';
import type { Table } from '../../../objects/kinds/table.ts';
import type { Link } from '../../../objects/link.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { CellDifference, RowChange, TableDiff } from '../../contracts/table-diff.ts';
import { pairUp } from '../../history/pairing.ts';
import type { Pair } from '../alignment.ts';
import { readPage } from '../pages.ts';
import { diffColumns } from './columns.ts';
import { pairRows, type RowAt, type RowPair } from './row-pairs.ts';

const summaryOf = ({ sheet, title, cellRange, rowCount }: Table) => ({
  ...(sheet !== undefined && { sheet }),
  ...(title !== undefined && { title }),
  cellRange,
  rowCount,
});

const changeOf = ({ before, after }: { before?: unknown; after?: unknown }) =>
  before && after ? 'changed' : after ? 'added' : 'removed';

async function cellsOf(objects: Objects, table: Table, { page: link, index, number }: RowAt) {
  const page = await readPage(objects, table, link);
  const formulas = page.formulas?.filter(([row]) => row === index);
  return table.columns.map(({ name }, at) => {
    const parts = formulas?.find(([, column]) => column === at)?.[2];
    const formula = parts && formulaText(parts, number - 1);
    return { column: name, value: page.rows[index]?.[at] ?? null, formula, parts: JSON.stringify(parts) };
  });
}

async function rowChange(
  objects: Objects,
  old: Table,
  fresh: Table,
  shared: Pair[],
  pair: RowPair,
): Promise<RowChange> {
  const was = pair.before ? await cellsOf(objects, old, pair.before) : [];
  const is = pair.after ? await cellsOf(objects, fresh, pair.after) : [];
  const row = { ...(pair.before && { before: pair.before.number }), ...(pair.after && { after: pair.after.number }) };
  if (!pair.before) return { change: 'added', row, cells: is.map(({ column, value }) => ({ column, after: value })) };
  if (!pair.after)
    return { change: 'removed', row, cells: was.map(({ column, value }) => ({ column, before: value })) };

  const cells = shared.flatMap(([from, to]): CellDifference[] => {
    const [before, after] = [was[from], is[to]];
    if (!before || !after) return [];
    const difference = { column: after.column, before: before.value, after: after.value };
    if (before.parts !== after.parts)
      return [{ ...difference, formula: { before: before.formula, after: after.formula } }];
    return String(before.value ?? '') === String(after.value ?? '') ? [] : [difference];
  });
  const key = is[shared[pair.key ?? -1]?.[1] ?? -1];
  return { change: 'changed', row, ...(key && { key: { column: key.column, value: key.value } }), cells };
}

async function diffTable(objects: Objects, [old, fresh]: TablePair, maxRows: number): Promise<TableDiff> {
  const { changes, shared } = diffColumns(old?.columns ?? [], fresh?.columns ?? []);
  const diff: TableDiff = {
    change: changeOf({ before: old, after: fresh }),
    ...(old && { before: summaryOf(old) }),
    ...(fresh && { after: summaryOf(fresh) }),
    columns: changes,
    counts: { added: fresh?.rowCount ?? 0, changed: 0, removed: old?.rowCount ?? 0 },
    rows: [],
  };
  if (!old || !fresh || shared.length === 0) return diff;

  const pairs = await pairRows(objects, old, fresh, shared);
  diff.counts = { added: 0, changed: 0, removed: 0 };
  for (const pair of pairs) diff.counts[changeOf(pair)]++;
  for (const pair of pairs.slice(0, maxRows)) diff.rows.push(await rowChange(objects, old, fresh, shared, pair));
  return diff;
}

type TablePair = [old: Table | undefined, fresh: Table | undefined];

const headerOf = ({ columns }: Table) => columns.map(({ name }) => name);

/** From the surest sign that two tables are one, to the weakest. */
const IDENTITIES: ((table: Table) => unknown)[] = [
  (table) => [table.sheet, table.title, headerOf(table)],
  (table) => [table.sheet, table.title],
  (table) => table.sheet ?? null,
  headerOf,
];

function pairTables(old: Table[], fresh: Table[]): TablePair[] {
  const origins = pairUp(
    fresh,
    old,
    IDENTITIES.map((identity) => (table: Table) => JSON.stringify(identity(table))),
  );
  const kept = new Set(origins.values());
  return [
    ...fresh.map((table): TablePair => [origins.get(table), table]),
    ...old.filter((table) => !kept.has(table)).map((table): TablePair => [table, undefined]),
  ];
}

/** How the tables of a file differ, listing at most `maxRows` rows of each. */
export async function diffTables(
  objects: Objects,
  before: Link<'table'>[],
  after: Link<'table'>[],
  maxRows: number,
): Promise<TableDiff[]> {
  const only = (these: Link<'table'>[], those: Link<'table'>[]) =>
    Promise.all(these.filter(({ id }) => !those.some((link) => link.id === id)).map((link) => objects.read(link)));
  const diffs: TableDiff[] = [];
  for (const pair of pairTables(await only(before, after), await only(after, before))) {
    diffs.push(await diffTable(objects, pair, maxRows));
  }
  return diffs;
}
