import type { Table } from '../../../objects/kinds/table.ts';
import type { Objects } from '../../../objects/reader.ts';
import { align, type Pair } from '../alignment.ts';
import { listPages, type PageAt, readPage, sourceRows } from '../pages.ts';

export interface RowAt {
  page: PageAt;
  index: number;
  /** The source's, from 1. */
  number: number;
  /** The shared cells and formulas as a JSON list of texts, so that a change of type alone changes no row. */
  content: string;
}

export interface RowPair {
  before?: RowAt;
  after?: RowAt;
  /** The shared column whose value the two have in common. */
  key?: number;
}

interface Side {
  table: Table;
  columns: number[];
}

/** How many of the next unpaired rows are tried as an edited row's origin. */
const REACH = 20;

async function rowsOf(objects: Objects, { table, columns }: Side, pages: PageAt[]): Promise<RowAt[]> {
  const rows: RowAt[] = [];
  for (const at of pages) {
    const page = await readPage(objects, table, at);
    const formulas = new Map(page.formulas?.map(([row, column, formula]) => [`${row},${column}`, formula]));
    for (const [index, number] of sourceRows(page, at.firstRow).entries()) {
      const texts = columns.map((column) => {
        const formula = formulas.size > 0 && formulas.get(`${index},${column}`);
        return `${page.rows[index]?.[column] ?? ''}${formula ? `\0${JSON.stringify(formula)}` : ''}`;
      });
      rows.push({ page: at, index, number, content: JSON.stringify(texts) });
    }
  }
  return rows;
}

/** The rows that the other side lacks. Of equal rows, those that keep their order are the ones that stayed. */
function unequalRows(old: RowAt[], fresh: RowAt[]): [RowAt[], RowAt[]] {
  const contentOf = ({ content }: RowAt) => content;
  const stayed = new Set(
    align(old.map(contentOf), fresh.map(contentOf)).flatMap(([before, after]) => [old[before], fresh[after]]),
  );
  const others = (rows: RowAt[]) => rows.filter((row) => !stayed.has(row));
  const mayHaveMoved = Map.groupBy(others(old), contentOf);
  const added = others(fresh).filter(({ content }) => !mayHaveMoved.get(content)?.pop());
  return [[...mayHaveMoved.values()].flat().sort((a, b) => a.number - b.number), added];
}

const textsOf = ({ content }: RowAt): string[] => JSON.parse(content);

/** The first column that may name its rows. Past 1,000 values the statistics cannot tell, and it is given the benefit. */
function keyColumn(sides: Side[]): number {
  const isKey = ({ table, columns }: Side, at: number) => {
    const column = table.columns[columns[at] ?? -1];
    const { nulls = 0, distinct = table.rowCount } = column?.statistics ?? {};
    return column?.type !== 'real' && nulls === 0 && distinct === table.rowCount;
  };
  return (sides[0]?.columns ?? []).findIndex((_, at) => sides.every((side) => isKey(side, at)));
}

function pairEdited(removed: RowAt[], added: RowAt[], key: number): RowPair[] {
  const byKey = Map.groupBy(key < 0 ? [] : removed.toReversed(), (row) => textsOf(row)[key]);
  const pairs: RowPair[] = added.map((after) => {
    const before = key < 0 ? undefined : byKey.get(textsOf(after)[key])?.pop();
    return before ? { before, after, key } : { after };
  });
  const paired = new Set(pairs.map(({ before }) => before));
  const unpaired = removed.filter((row) => !paired.has(row)).map((row) => ({ row, texts: textsOf(row) }));

  let next = 0;
  for (const pair of pairs) {
    if (pair.before || !pair.after || next === unpaired.length) continue;
    const texts = textsOf(pair.after);
    // Rows with different keys are one row only if nothing else differs.
    const least = key < 0 ? texts.length / 2 : Math.max(texts.length - 1, 2);
    const likeness = unpaired
      .slice(next, next + REACH)
      .map((other) => texts.filter((text, at) => text === other.texts[at]).length);
    const most = Math.max(...likeness);
    if (most < least) continue;
    next += likeness.indexOf(most);
    pair.before = unpaired[next++]?.row;
    paired.add(pair.before);
  }
  return [...removed.filter((row) => !paired.has(row)).map((before) => ({ before })), ...pairs];
}

/** The rows that differ, in source order. While the columns stay as they are, shared pages are not read. */
export async function pairRows(objects: Objects, old: Table, fresh: Table, shared: Pair[]): Promise<RowPair[]> {
  const before = { table: old, columns: shared.map(([column]) => column) };
  const after = { table: fresh, columns: shared.map(([, column]) => column) };
  const [oldPages, freshPages] = [await listPages(objects, old), await listPages(objects, fresh)];
  const idOf = ({ rows }: PageAt) => rows.id;
  const samePages = shared.every(([a, b]) => a === b) ? align(oldPages.map(idOf), freshPages.map(idOf)) : [];
  const skipped = new Set(samePages.flatMap(([a, b]) => [oldPages[a], freshPages[b]]));
  const unshared = (pages: PageAt[]) => pages.filter((page) => !skipped.has(page));

  const [removed, added] = unequalRows(
    await rowsOf(objects, before, unshared(oldPages)),
    await rowsOf(objects, after, unshared(freshPages)),
  );
  const placeOf = (pair: RowPair) => (pair.after ?? pair.before)?.number ?? 0;
  return pairEdited(removed, added, keyColumn([before, after])).sort((a, b) => placeOf(a) - placeOf(b));
}
