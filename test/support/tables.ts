import { documentText } from '../../objects/document.ts';
import { compileFile } from '../../plumbing/compiler/compile-file.ts';
import { formatOfPath } from '../../plumbing/compiler/parsers/formats.ts';
import { readingOf } from '../../plumbing/compiler/reading.ts';
import { listPages, readPage } from '../../runtime/tables/pages.ts';
import { memoryStore } from './memory-build.ts';
import { zipOf } from './office-files.ts';

/** Compiles one file and reads its tables back. `columns` and `rows` are those of the first. */
export async function readTables(name, content, options = {}) {
  const { objects, writer } = memoryStore();
  const compiled = await compileFile(Buffer.from(content), readingOf(formatOfPath(name), options, false), writer);
  if (compiled.skipped) return { skipped: compiled.skipped, reason: compiled.reason };
  const artifact = await objects.read(compiled.artifact);
  const tables = await Array.fromAsync(artifact.tables, async (link) => {
    const table = await objects.read(link);
    const pages = await Array.fromAsync(await listPages(objects, table), (page) => readPage(objects, table, page));
    return {
      id: link.id,
      sheet: table.sheet,
      cellRange: table.cellRange,
      columns: table.columns.map(({ name, type, unit }) => [name, type, unit].filter(Boolean).join(':')),
      rows: pages.flatMap(({ rows }) => rows),
    };
  });
  const [{ columns, rows, cellRange } = {}] = tables;
  const warnings = artifact.warnings.map(({ code, message }) => `${code}: ${message}`);
  return {
    id: compiled.artifact.id,
    tables,
    columns,
    rows,
    cellRange,
    warnings,
    text: await documentText(objects, artifact),
  };
}

/** The styles of `workbookParts`, by index. */
export const STYLE = { date: 1, percent: 2, euro: 3, postcode: 4 };

function cellXml(cell, address) {
  if (cell === null) return '';
  if (typeof cell === 'string') return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  if (typeof cell === 'boolean') return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
  const { value, style = 0, formula } = typeof cell === 'number' ? { value: cell } : cell;
  return `<c r="${address}" s="${style}">${formula ? `<f>${formula}</f>` : ''}<v>${value ?? ''}</v></c>`;
}

/** A cell is text as XML, a number, a truth value, null, or `{ value, style, formula }`. */
export function sheetXml(rows, merges = []) {
  const cells = (row, number) => row.map((cell, at) => cellXml(cell, String.fromCharCode(65 + at) + number)).join('');
  const data = rows.map((row, at) => `<row r="${at + 1}">${cells(row, at + 1)}</row>`).join('');
  const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('');
  return `<worksheet><sheetData>${data}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`;
}

/** `sheets` holds rows or XML by name. */
export function workbookParts(sheets, { date1904 = false, strings = '' } = {}) {
  const entries = Object.entries(sheets).map(([name, sheet], at) => ({ name, sheet, part: `sheet${at + 1}.xml` }));
  const link = (type, path) => `<Relationship Id="${path}" Type="relationships/${type}" Target="${path}"/>`;
  const list = entries.map(({ name, part }) => `<sheet name="${name}" r:id="${part}"/>`).join('');
  const links = [link('styles', 'styles.xml'), ...entries.map(({ part }) => link('worksheet', part))];
  const formats = '<numFmt numFmtId="164" formatCode="#,##0.00 [$€-407]"/><numFmt numFmtId="165" formatCode="00000"/>';
  const styles = [0, 14, 9, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('');
  return {
    '_rels/.rels': `<Relationships>${link('officeDocument', 'xl/workbook.xml')}</Relationships>`,
    'xl/workbook.xml': `<workbook><workbookPr date1904="${date1904}"/><sheets>${list}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${formats}</numFmts><cellXfs>${styles}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    ...Object.fromEntries(
      entries.map(({ sheet, part }) => [`xl/${part}`, Array.isArray(sheet) ? sheetXml(sheet) : sheet]),
    ),
  };
}

export const workbookOf = (sheets, options) => zipOf(workbookParts(sheets, options));
