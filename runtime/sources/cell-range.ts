import { type Area, areaOfRange, columnLetters } from '../../objects/cell-address.ts';
import { type ChunkAt, textOfChunks } from '../../objects/document.ts';
import { LoreError } from '../../objects/errors.ts';
import type { Cell, Table } from '../../objects/kinds/table.ts';
import type { Objects } from '../../objects/reader.ts';
import { listPages, readPage, sourceRows } from '../tables/pages.ts';
import { notFound, type Source } from './find-source.ts';

const overlaps = (a: Area, b: Area | undefined): boolean =>
  b !== undefined && a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;

const contains = (a: Area, b: Area | undefined): boolean =>
  b !== undefined && a.top <= b.top && b.bottom <= a.bottom && a.left <= b.left && b.right <= a.right;

const shown = (cell: Cell | undefined): string =>
  String(cell ?? '')
    .replaceAll('|', '\\|')
    .replace(/\r?\n/g, '<br>');

const line = (cells: (Cell | undefined)[]): string => `| ${cells.map(shown).join(' | ')} |\n`;

/** The table's rows within `area` as Markdown, each under its row number, until there are `enough` characters. */
async function rowsText(objects: Objects, table: Table, area: Area, enough: number): Promise<string> {
  const columns = table.columns
    .map(({ name, position }, at) => ({ name, column: position - 1, at }))
    .filter(({ column }) => area.left <= column && column <= area.right);
  const header = ['Row', ...columns.map(({ name, column }) => `${name} (${columnLetters(column)})`)];
  let text = line(header) + line(header.map(() => '---'));
  for (const link of await listPages(objects, table)) {
    if (text.length > enough || link.firstRow > area.bottom + 1) break;
    if (link.firstRow + link.span <= area.top + 1) continue;
    const page = await readPage(objects, table, link);
    for (const [index, row] of sourceRows(page, link.firstRow).entries()) {
      if (area.top < row && row <= area.bottom + 1)
        text += line([row, ...columns.map(({ at }) => page.rows[index]?.[at])]);
    }
  }
  return text;
}

/**
 * What lies in a range of cells: the text that cites it, then the rows of the tables there. `chunks` are those of one
 * sheet, if the request names one. The text may stop once it is longer than `enough`.
 */
export async function textOfCells(
  objects: Objects,
  { path, artifact }: Source,
  chunks: ChunkAt[],
  { cellRange, enough }: { cellRange: string; enough: number },
): Promise<string> {
  const area = areaOfRange(cellRange);
  if (!area)
    throw new LoreError('LORE_E_INVALID_ARGUMENT', `${cellRange} is not a range of cells.`, 'Write it as B2:D9.');
  const sheets = [...new Set(chunks.flatMap(({ place }) => (place?.kind === 'sheet' ? [place.title] : [])))];
  if (sheets.length === 0) throw notFound(`${path} has no cells.`, 'Read it whole, by heading or by lines.');
  if (sheets.length > 1) {
    throw new LoreError('LORE_E_INVALID_ARGUMENT', `${path} has several sheets.`, `Name one of ${sheets.join(', ')}.`);
  }
  const tables = (await Promise.all(artifact.tables.map((link) => objects.read(link)))).filter(
    (table) => table.sheet === sheets[0] && overlaps(area, areaOfRange(table.cellRange)),
  );
  const cited = chunks.filter(({ place }) => {
    const range = String(place?.attributes?.cellRange);
    const describesTable = tables.some((table) => table.cellRange === range);
    return (describesTable ? contains : overlaps)(area, areaOfRange(range));
  });
  const parts = cited.length > 0 ? [await textOfChunks(objects, cited)] : [];
  for (const table of tables) parts.push(await rowsText(objects, table, area, enough));
  if (parts.length === 0) throw notFound(`${path} has nothing in ${cellRange}.`, 'Read the sheet to see its ranges.');
  return parts.join('\n');
}
