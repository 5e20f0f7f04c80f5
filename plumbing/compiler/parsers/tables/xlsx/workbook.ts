import { areaOfRange } from '../../../../../objects/cell-address.ts';
import { type Omission, warningsOf } from '../../office/omissions.ts';
import { OfficePackage } from '../../office/package.ts';
import { attributeOf, child, childrenNamed, prefixedAttribute, type XmlElement } from '../../office/xml.ts';
import { type Parser, UnreadableFile } from '../../parser.ts';
import { oneLine } from '../grid.ts';
import type { DeclaredTable } from '../layout.ts';
import { tableOptionsSchema } from '../options.ts';
import { SheetImporter } from '../sheet-importer.ts';
import { readNumberFormats } from './number-formats.ts';
import { partsOfType, remarksOf } from './remarks.ts';
import { cellText, readSharedStrings } from './strings.ts';
import { WorksheetReader } from './worksheet.ts';

function declaredTable(table: XmlElement): DeclaredTable[] {
  const area = areaOfRange(attributeOf(table, 'ref') ?? '');
  if (!area) return [];
  area.bottom -= attributeOf(table, 'totalsRowCount') === '1' ? 1 : 0;
  const title = oneLine(cellText(attributeOf(table, 'displayName') ?? attributeOf(table, 'name') ?? ''));
  return [{ title, area, hasHeader: attributeOf(table, 'headerRowCount') !== '0' }];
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
  const omissions = new Set<Omission>();
  for (const [index, sheet] of childrenNamed(child(workbook, 'sheets'), 'sheet').entries()) {
    const name = oneLine(cellText(attributeOf(sheet, 'name') ?? '')) || `Sheet${index + 1}`;
    const id = prefixedAttribute(sheet.attributes, 'id');
    const link = links.find((candidate) => candidate.id === id);
    // Sheets of macros have no part.
    if (!link && id) throw new UnreadableFile('broken', `its sheet "${name}" is missing`);
    if (link?.type !== 'worksheet' && !(link?.type === 'chartsheet' && file.has(link.target))) continue;

    const reader = new WorksheetReader(name, strings, formats);
    await file.scan(link.target, reader);
    const { first, count } = reader.uncalculated;
    if (count > 0) {
      const cells = count === 1 ? `The formula in ${first}` : `The formulas in ${first} and ${count - 1} more cells`;
      const message = `${cells} of sheet "${name}" had no saved result, and got NULL. Open the workbook in a spreadsheet program and save it.`;
      importer.warnings.push({ code: 'table-formula-uncalculated', message });
    }
    const attached = await file.relationships(link.target);
    if (attached.some(({ type }) => type === 'oleObject' || type === 'package')) omissions.add('object-not-read');
    const tables = await Array.fromAsync(partsOfType(file, attached, 'table'), (part) => file.tree(part));
    importer.add({
      grid: reader.grid,
      name,
      hidden: (attributeOf(sheet, 'state') ?? 'visible') !== 'visible',
      declared: tables.flatMap(declaredTable),
      remarks: await remarksOf(file, reader, attached),
    });
  }
  importer.warnings.push(...warningsOf(omissions));
  return importer.finish();
};
