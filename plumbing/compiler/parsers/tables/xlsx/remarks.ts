import { type Area, areaOfRange, cellAddress } from '../../../../../objects/cell-address.ts';
import type { OfficePackage, Relationship } from '../../office/package.ts';
import { chosenContent, saysMoreThanPage } from '../../office/parts.ts';
import { attributeOf, child, descendants, type XmlElement } from '../../office/xml.ts';
import { pastLimit } from '../../parser.ts';
import { oneLine, shorten, textOfCell } from '../grid.ts';
import { MAX_TABLES } from '../limits.ts';
import type { SheetText } from '../sheet-text.ts';
import { cellText } from './strings.ts';
import type { WorksheetReader } from './worksheet.ts';

const FIRST_CELL: Area = { top: 0, left: 0, bottom: 0, right: 0 };
const ADDRESS_TRIMMINGS = /^(?:mailto:|https?:\/\/)|\/$/g;
/** The links of this many rows make one passage. */
const ROWS_OF_LINKS = 40;
/** A font, a colour, a size, or one letter for a section, a style or a field such as the page's number. */
const MARGIN_CODE = /&(?:"[^"]*"|K[\dA-Fa-f+-]{6}|\d{1,3}|P[-+]\d+|.)/gs;

export function partsOfType(file: OfficePackage, links: Relationship[], wanted: string): string[] {
  const parts = links.filter(({ type, target, external }) => type === wanted && !external && file.has(target));
  if (parts.length > MAX_TABLES) throw pastLimit(MAX_TABLES, 'tables');
  return parts.map(({ target }) => target);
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

const linesIn = (element: XmlElement): string[] => descendants(element, 'p').map(textIn);

/** A title is typed, or is the saved value of a cell. The chart's data stands in the cells. */
function chartLines(chart: XmlElement): string[] {
  const saved = (title: XmlElement) => descendants(title, 'v').map(({ text }) => oneLine(cellText(text)));
  const titles = descendants(chart, 'title').map((title) => linesIn(title).join(' ').trim() || saved(title).join(' '));
  const caption = titles.filter(Boolean).join('; ');
  return caption ? [`Chart: ${caption}`] : [];
}

/** The text of the shapes, pictures, charts and SmartArt in `element`. `graphics` has the last two by their IDs. */
function drawnLines(element: XmlElement, graphics: Map<string | undefined, string[]>): string[] {
  const within = (elements: XmlElement[]) => elements.flatMap((inner) => drawnLines(inner, graphics));
  switch (element.name) {
    case 'AlternateContent':
      return within(chosenContent(element));
    case 'txBody':
      return linesIn(element);
    case 'chart':
      return graphics.get(attributeOf(element, 'id')) ?? [];
    case 'relIds':
      return graphics.get(attributeOf(element, 'dm')) ?? [];
    case 'pic': {
      const description = oneLine(cellText(attributeOf(descendants(element, 'cNvPr')[0], 'descr') ?? ''));
      return description ? [`Image: ${description}`] : [];
    }
    default:
      return within(element.children);
  }
}

async function drawingTexts(file: OfficePackage, part: string): Promise<SheetText[]> {
  const graphics = new Map<string | undefined, string[]>();
  for (const { id, type, target, external } of await file.relationships(part)) {
    if (external || !file.has(target)) continue;
    if (type === 'chart' || type === 'chartEx') graphics.set(id, chartLines(await file.tree(target)));
    else if (type === 'diagramData') graphics.set(id, linesIn(await file.tree(target)));
  }
  return (await file.tree(part)).children.flatMap((anchor) => {
    const lines = drawnLines(anchor, graphics).filter(Boolean);
    const [from] = descendants(anchor, 'from');
    const [row = 0, column = 0] = ['row', 'col'].map((name) =>
      Number(/^\d{1,7}$/.exec(child(from, name)?.text ?? '')?.[0] ?? 0),
    );
    return lines.length > 0 ? [{ area: { top: row, bottom: row, left: column, right: column }, lines }] : [];
  });
}

/** Each different printed header and footer once, without what is filled in when the sheet is printed. */
function marginsOf({ margins }: WorksheetReader): SheetText[] {
  const lines = margins.flatMap(({ kind, text: written }) => {
    const shown = cellText(written).replace(MARGIN_CODE, (code) =>
      code === '&&' ? '&' : /^&[LCR]/.test(code) ? ' ' : '',
    );
    return saysMoreThanPage(shown) ? `Page ${kind}: ${oneLine(shown)}` : [];
  });
  return lines.length > 0 ? [{ area: FIRST_CELL, lines: [...new Set(lines)] }] : [];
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

/** The text that a sheet has besides its cells. `attached` are the sheet's relationships. */
export async function remarksOf(
  file: OfficePackage,
  sheet: WorksheetReader,
  attached: Relationship[],
): Promise<SheetText[]> {
  const comments = await Array.fromAsync(partsOfType(file, attached, 'comments'), (part) => file.tree(part));
  const drawn = await Array.fromAsync(partsOfType(file, attached, 'drawing'), (part) => drawingTexts(file, part));
  return [...comments.flatMap(commentsOf), ...drawn.flat(), ...linksOf(sheet, attached), ...marginsOf(sheet)];
}
