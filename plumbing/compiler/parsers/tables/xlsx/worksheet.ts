import { type Area, areaOfRange, cellAddress, columnOfAddress } from '../../../../../objects/cell-address.ts';
import type { Formula } from '../../../../../objects/kinds/table.ts';
import { PLAIN_TEXT, type Shortcut } from '../../office/shortcut.ts';
import { type Attributes, prefixedAttribute, type XmlHandler } from '../../office/xml.ts';
import { pastLimit, UnreadableFile } from '../../parser.ts';
import { readDate } from '../dates.ts';
import type { GridCell } from '../grid.ts';
import { MAX_ROWS, MAX_SHEET_COLUMNS } from '../limits.ts';
import { relativeFormula } from './formulas.ts';
import type { NumberFormat } from './number-formats.ts';
import { SheetGrid, type StoredCell } from './sheet-grid.ts';
import { cellText, RichText } from './strings.ts';

const MAX_MERGES = 1_000_000;
const MARGIN = /^(?:odd|even|first)(?:Header|Footer)$/;

const PLAIN_ROW = /\s*<row r="(\d+)"(?: [\w:]+="[\w:. ]*")*>/y;
const PLAIN_CONTENT = `(?:<f>(${PLAIN_TEXT})</f>)?<v>(${PLAIN_TEXT})</v>|<is><t(?: xml:space="preserve")?>(${PLAIN_TEXT})</t></is>`;
const PLAIN_CELL = new RegExp(
  `<c r="([A-Z]+)\\d+"(?: s="(\\d+)")?(?: t="(\\w+)")?(?: ?/>|>(?:${PLAIN_CONTENT})</c>)`,
  'y',
);

/** Fills a grid from the XML of one worksheet. */
export class WorksheetReader implements XmlHandler {
  readonly grid: SheetGrid;
  /** The addresses of the first formula that has no cached value, and how many there are. */
  readonly uncalculated = { first: '', count: 0 };
  /** The cells that link elsewhere, each with the ID of its relationship. */
  readonly links: { area: Area; id: string }[] = [];
  /** Printed headers and footers, with their codes. */
  readonly margins: { kind: 'header' | 'footer'; text: string }[] = [];
  readonly shortcut: Shortcut = { element: 'row', take: (xml) => this.#takePlainRow(xml) };
  readonly #name: string;
  readonly #strings: string[];
  readonly #inline = new RichText();
  readonly #shared = new Map<string, { text: string; row: number; column: number; relative: Formula }>();
  #cells: StoredCell[] = [];
  #inOrder = true;
  #row = -1;
  #column = -1;
  #cell: Attributes | undefined;
  #formulaAttributes: Attributes | undefined;
  #field: 'v' | 'f' | undefined;
  #value = '';
  #formula = '';
  #inData = false;
  #margin: { text: string } | undefined;

  constructor(name: string, strings: string[], formats: (NumberFormat | undefined)[]) {
    this.#name = name;
    this.#strings = strings;
    this.grid = new SheetGrid(formats);
  }

  open(name: string, attributes: Attributes): void {
    if (this.#cell) {
      if (name === 'v' || name === 'f') this.#field = name;
      else this.#inline.open(name);
      if (name === 'f') this.#formulaAttributes = attributes;
    } else if (name === 'c' && this.#inData) {
      this.#moveTo(attributes.r);
      this.#cell = attributes;
    } else if (name === 'row' && this.#inData)
      this.#openRow(attributes.r === undefined ? this.#row + 1 : Number(attributes.r) - 1);
    else if (name === 'sheetData') this.#inData = true;
    else if (name === 'hyperlink') {
      const [area, id] = [areaOfRange(attributes.ref ?? ''), prefixedAttribute(attributes, 'id')];
      if (area && id) this.links.push({ area, id });
    } else if (name === 'mergeCell') {
      const area = areaOfRange(attributes.ref ?? '');
      if (area && this.grid.merges.push(area) > MAX_MERGES) throw pastLimit(MAX_MERGES, 'merged cells on a sheet');
    } else if (MARGIN.test(name)) {
      this.margins.push({ kind: name.endsWith('Header') ? 'header' : 'footer', text: '' });
      this.#margin = this.margins.at(-1);
    }
  }

  text(text: string): void {
    if (this.#field === 'v') this.#value += text;
    else if (this.#field === 'f') this.#formula += text;
    else if (this.#margin) this.#margin.text += text;
    else this.#inline.text(text);
  }

  close(name: string): void {
    if (name === 'c' && this.#cell) this.#closeCell(this.#cell.t, this.#cell.s, this.#inline.take());
    else if (name === this.#field) this.#field = undefined;
    else if (this.#cell) this.#inline.close(name);
    else if (this.#margin) this.#margin = undefined;
    else if (name === 'row') this.#closeRow();
    else if (name === 'sheetData') this.#inData = false;
    else if (name === 'mergeCells') this.grid.merges.sort((a, b) => a.top - b.top || a.left - b.left);
  }

  #takePlainRow(xml: string): boolean {
    PLAIN_ROW.lastIndex = 0;
    const row = this.#inData && !this.#cell && PLAIN_ROW.exec(xml);
    if (!row) return false;
    const cells: RegExpExecArray[] = [];
    for (PLAIN_CELL.lastIndex = PLAIN_ROW.lastIndex; PLAIN_CELL.lastIndex < xml.length; ) {
      const cell = PLAIN_CELL.exec(xml);
      if (!cell) return false;
      cells.push(cell);
    }
    this.#openRow(Number(row[1]) - 1);
    for (const { 1: letters, 2: style, 3: type, 4: formula, 5: value = '', 6: inline } of cells) {
      this.#moveTo(letters);
      this.#value = value;
      if (formula) [this.#formula, this.#formulaAttributes] = [formula, {}];
      this.#closeCell(type, style, inline ? cellText(inline) : '');
    }
    this.#closeRow();
    return true;
  }

  #damaged(fault: string): UnreadableFile {
    return new UnreadableFile('broken', `its sheet "${this.#name}" ${fault}`);
  }

  #openRow(row: number): void {
    if (!Number.isInteger(row) || row < 0) throw this.#damaged('has a row without a valid number');
    if (row >= MAX_ROWS) throw pastLimit(MAX_ROWS, 'rows');
    this.#row = row;
    this.#column = -1;
    this.#cells = this.grid.storedRow(row);
    this.#inOrder = this.#cells.length === 0;
  }

  #closeRow(): void {
    const unique = this.#inOrder
      ? this.#cells
      : [...new Map(this.#cells.map((cell) => [cell.column, cell])).values()].sort((a, b) => a.column - b.column);
    if (unique.length > 0) this.grid.setRow(this.#row, unique);
    this.#cells = [];
  }

  #moveTo(address: string | undefined): void {
    const column = address === undefined ? this.#column + 1 : columnOfAddress(address);
    if (column < 0 || column >= MAX_SHEET_COLUMNS || this.#row < 0)
      throw this.#damaged('has a cell without a valid address');
    if (column <= this.#column) this.#inOrder = false;
    this.#column = column;
  }

  #closeCell(type: string | undefined, style: string | undefined, inline: string): void {
    const value = inline || this.#valueOf(type);
    const formula = this.#formulaAttributes && this.#formulaOf(this.#formulaAttributes);
    const isUncalculated = formula !== undefined && value === null && type !== 'str';
    if (isUncalculated && this.uncalculated.count++ === 0)
      this.uncalculated.first = cellAddress(this.#row, this.#column);
    // A formula that gives empty text is how a template marks rows that are not yet in use.
    if (value !== null || isUncalculated) {
      this.#cells.push({ column: this.#column, value, style: Math.max(0, Number(style ?? 0) | 0), formula });
    }
    this.#cell = this.#formulaAttributes = this.#field = undefined;
    this.#value = this.#formula = '';
  }

  #valueOf(type: string | undefined): GridCell {
    const written = this.#value.trim();
    if (written === '') return null;
    if (type === 's') {
      const text = this.#strings[Number(written)];
      if (text === undefined)
        throw this.#damaged(`points from ${cellAddress(this.#row, this.#column)} to a text that the workbook lacks`);
      return text || null;
    }
    if (type === 'b') return written === '1' || written === 'true';
    if (type === 'd') {
      const date = readDate(written)?.ymd;
      if (date) return { date: date.replace(/T00:00:00(?:\.0+)?Z?$/, '') };
    }
    if (type === undefined || type === 'n') {
      const number = Number(written);
      // A float cannot hold a long identifier that some program wrote as a number.
      if (Number.isFinite(number) && (Math.abs(number) <= Number.MAX_SAFE_INTEGER || !/^\d+$/.test(written)))
        return number + 0;
    }
    return cellText(written) || null;
  }

  /** A shared formula is written once, and the other cells of its group point to it. */
  #formulaOf({ t: type, si: group = '' }: Attributes): Formula | undefined {
    if (this.#formula !== '') {
      const text = cellText(this.#formula).replace(/^=/, '');
      const relative = relativeFormula(text, this.#row);
      if (type === 'shared') this.#shared.set(group, { text, row: this.#row, column: this.#column, relative });
      return relative;
    }
    const origin = type === 'shared' ? this.#shared.get(group) : undefined;
    if (!origin || origin.column === this.#column) return origin?.relative;
    return relativeFormula(origin.text, origin.row, this.#column - origin.column);
  }
}
