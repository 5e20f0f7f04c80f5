import { type Area, areaOfRange, cellAddress } from '../../../../../objects/cell-address.ts';
import { OfficePackage, type Relationship } from '../../office/package.ts';
import {
  attributeOf,
  child,
  childrenNamed,
  descendants,
  prefixedAttribute,
  type XmlElement,
} from '../../office/xml.ts';
import { type Parser, UnreadableFile } from '../../parser.ts';
import { oneLine, shorten, textOfCell } from '../grid.ts';
import type { DeclaredTable } from '../layout.ts';
import { MAX_TABLES, pastLimit } from '../limits.ts';
import { tableOptionsSchema } from '../options.ts';
import { SheetImporter } from '../sheet-importer.ts';
import type { SheetText } from '../sheet-text.ts';
import { readNumberFormats } from './number-formats.ts';
import { cellText, readSharedStrings } from './strings.ts';
import { WorksheetReader } from './worksheet.ts';

const FIRST_CELL: Area = { top: 0, left: 0, bottom: 0, right: 0 };
const ADDRESS_TRIMMINGS = /^(?:mailto:|https?:\/\/)|\/$/g;
/** The links of this many rows make one passage. */
const ROWS_OF_LINKS = 40;

async function partsOfType(file: OfficePackage, links: Relationship[], wanted: string): Promise<XmlElement[]> {
  const parts = links.filter(({ type, target, external }) => type === wanted && !external && file.has(target));
  if (parts.length > MAX_TABLES) throw pastLimit(MAX_TABLES, 'tables');
  return Array.fromAsync(parts, ({ target }) => file.tree(target));
}

function declaredTable(table: XmlElement): DeclaredTable[] {
  const area = areaOfRange(attributeOf(table, 'ref') ?? '');
  if (!area) return [];
  area.bottom -= attributeOf(table, 'totalsRowCount') === '1' ? 1 : 0;
  const title = oneLine(cellText(attributeOf(table, 'displayName') ?? attributeOf(table, 'name') ?? ''));
  return [{ title, area, hasHeader: attributeOf(table, 'headerRowCount') !== '0' }];
}

const textIn = (element: XmlElement | undefined): string =>
  oneLine(
    cellText(
      descendants(element, 't')
        .map(({ text }) => text)
        .join(''),
    ),
  );

function commentsOf(part: XmlElement): SheetText[] {
  return descendants(part, 'comment').flatMap((comment) => {
    const area = areaOfRange(attributeOf(comment, 'ref') ?? '') ?? FIRST_CELL;
    // Excel wraps a threaded comment in a notice for older versions.
    const text = textIn(child(comment, 'text')).replace(/^\[Threaded comment\].*? Comment: /, '');
    return text ? [{ area, lines: [`Comment on ${cellAddress(area.top, area.left)}: ${text}`] }] : [];
  });
}

function textBoxesOf(drawing: XmlElement): SheetText[] {
  return drawing.children.flatMap((anchor) => {
    const lines = descendants(anchor, 'txBody').flatMap((body) => descendants(body, 'p').map(textIn));
    const [row = 0, column = 0] = ['row', 'col'].map((name) =>
      Number(/^\d{1,7}$/.exec(child(anchor, 'from', name)?.text ?? '')?.[0] ?? 0),
    );
    return lines.some(Boolean)
      ? [{ area: { top: row, bottom: row, left: column, right: column }, lines: lines.filter(Boolean) }]
      : [];
  });
}

/** Where cells link to, unless they show it. */
function linksOf({ links, grid }: WorksheetReader, attached: Relationship[]): SheetText[] {
  const targets = new Map(attached.map(({ id, target }) => [id, oneLine(target)]));
  const hidden = links.flatMap(({ area: { top, left }, id }) => {
    const [label, target] = [oneLine(textOfCell(grid.cells(top)[left])), targets.get(id)];
    if (!target || target.replace(ADDRESS_TRIMMINGS, '') === label.replace(ADDRESS_TRIMMINGS, '')) return [];
    return { top, left, line: `Link in ${cellAddress(top, left)} (${shorten(label)}): ${target}` };
  });
  return [...Map.groupBy(hidden, ({ top, left }) => `${left} ${Math.floor(top / ROWS_OF_LINKS)}`).values()].map(
    (run) => {
      const [rows, left] = [run.map(({ top }) => top), run[0]?.left ?? 0];
      const area = { top: Math.min(...rows), bottom: Math.max(...rows), left, right: left };
      return { area, lines: run.map(({ line }) => line) };
    },
  );
}

export const parseXlsx: Parser = async ({ bytes, options, objects }) => {
  const file = await OfficePackage.open(bytes);
  const main = await file.mainPart();
  if (main.endsWith('.bin')) throw new UnreadableFile('binary', 'it is a binary workbook; save it again as XLSX');
  const workbook = await file.tree(main);
  if (workbook.name !== 'workbook') throw new UnreadableFile('broken', 'it is an Office file, but not a workbook');

  const links = await file.relationships(main);
  const partOfType = (wanted: string) => links.find(({ type }) => type === wanted)?.target;
  const date1904 = ['1', 'true'].includes(attributeOf(child(workbook, 'workbookPr'), 'date1904') ?? '');
  const formats = await readNumberFormats(file, partOfType('styles'), date1904);
  const strings = await readSharedStrings(file, partOfType('sharedStrings') ?? 'xl/sharedStrings.xml');

  const importer = new SheetImporter(objects, tableOptionsSchema.parse(options));
  for (const [index, sheet] of childrenNamed(child(workbook, 'sheets'), 'sheet').entries()) {
    const name = oneLine(cellText(attributeOf(sheet, 'name') ?? '')) || `Sheet${index + 1}`;
    const id = prefixedAttribute(sheet.attributes, 'id');
    const link = links.find((candidate) => candidate.id === id);
    // Sheets of macros have no part, and sheets of charts have no cells.
    if (!link && id) throw new UnreadableFile('broken', `its sheet "${name}" is missing`);
    if (link?.type !== 'worksheet') continue;

    const reader = new WorksheetReader(name, strings, formats);
    await file.scan(link.target, reader);
    const { first, count } = reader.uncalculated;
    if (count > 0) {
      const cells = count === 1 ? `The formula in ${first}` : `The formulas in ${first} and ${count - 1} more cells`;
      const message = `${cells} of sheet "${name}" had no saved result, and got NULL. Open the workbook in a spreadsheet program and save it.`;
      importer.warnings.push({ code: 'table-formula-uncalculated', message });
    }
    const attached = await file.relationships(link.target);
    importer.add({
      grid: reader.grid,
      name,
      hidden: (attributeOf(sheet, 'state') ?? 'visible') !== 'visible',
      declared: (await partsOfType(file, attached, 'table')).flatMap(declaredTable),
      remarks: [
        ...(await partsOfType(file, attached, 'comments')).flatMap(commentsOf),
        ...(await partsOfType(file, attached, 'drawing')).flatMap(textBoxesOf),
        ...linksOf(reader, attached),
      ],
    });
  }
  return importer.finish();
};
