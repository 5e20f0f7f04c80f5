import ExcelJS from 'exceljs';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { formatCount } from '../../plumbing/command/wording.ts';
import type { QueryValue, TableQueryResult } from '../../runtime/contracts/tables.ts';
import { citationOf } from '../../runtime/sources/locator.ts';

/** The workbook is made in memory. */
const MAX_CELLS = 2_000_000;
const MAX_CELL_LENGTH = 32_767;
/** What XML cannot hold or would change, and an underscore that would read as the start of an escape. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)/gu;

/** A string is stored as a string cell, which no program evaluates. */
function cellOf(value: QueryValue): QueryValue {
  // A spreadsheet keeps fifteen digits of a number.
  if (typeof value === 'number') return Number.isSafeInteger(value) && Math.abs(value) >= 1e15 ? String(value) : value;
  if (value === null) return null;
  if (value.length > MAX_CELL_LENGTH) {
    const message = `A value has ${value.length} characters, and a cell of a workbook holds ${MAX_CELL_LENGTH}.`;
    throw invalidArgument(message, 'Shorten it with substr(), or write CSV or JSON.');
  }
  const codeOf = (character: string) => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return value.replace(NEEDS_ESCAPE, (character) => `_x${codeOf(character)}_`);
}

/** The rows on one sheet, and on another where they come from. */
export async function xlsxOf(result: TableQueryResult, sql: string): Promise<Uint8Array> {
  if (result.rows.length * result.columns.length > MAX_CELLS) {
    throw invalidArgument(
      `A workbook is written with at most ${formatCount(MAX_CELLS)} cells.`,
      'Write CSV, or ask for fewer rows.',
    );
  }
  const workbook = new ExcelJS.Workbook();
  workbook.creator = 'Lorepack';

  const sheet = workbook.addWorksheet('Result', { views: [{ state: 'frozen', ySplit: 1 }] });
  sheet.columns = result.columns.map((name) => ({ width: Math.min(40, Math.max(14, name.length + 2)) }));
  sheet.addRow(result.columns.map(cellOf)).font = { bold: true };
  for (const row of result.rows) sheet.addRow(row.map(cellOf));

  const sources = workbook.addWorksheet('Sources');
  sources.columns = [{ width: 24 }, { width: 80 }];
  const facts = [
    ['Build', result.buildId],
    ['Query', sql],
    ['Complete', result.truncated ? 'No: the query has more rows' : 'Yes'],
    ...result.tables.map(({ sqlName, locator }) => [`Table ${sqlName}`, citationOf(locator)]),
  ];
  for (const fact of facts) sources.addRow(fact.map(cellOf));
  return new Uint8Array(await workbook.xlsx.writeBuffer());
}
