import { rangeOf } from '../../../../objects/cell-address.ts';
import type { ParseWarning } from '../../../../objects/kinds/artifact.ts';
import { MAX_COLUMNS } from '../../../../objects/kinds/table.ts';
import type { ObjectWriter } from '../../../../objects/writer.ts';
import { foldName } from '../../../../runtime/tables/fold-name.ts';
import { normaliseText } from '../normalise-text.ts';
import { type Parsed, type Passage, pastLimit } from '../parser.ts';
import type { Grid } from './grid.ts';
import { type DeclaredTable, findTables, type Layout } from './layout.ts';
import { layoutWarnings } from './layout-warnings.ts';
import { MAX_CELLS, MAX_TABLES } from './limits.ts';
import { entryNamed, type SheetOptions } from './options.ts';
import { describeTable, looseText, type SheetText } from './sheet-text.ts';
import { importTable } from './table-writer.ts';

export interface Sheet {
  grid: Grid;
  /** A CSV file has none. */
  name?: string;
  hidden?: boolean;
  declared?: DeclaredTable[];
  /** Text besides the cells, such as comments and text boxes. */
  remarks?: SheetText[];
}

type FileOptions = SheetOptions & { sheets?: Record<string, SheetOptions> | undefined };

const MAX_WARNINGS = 50;

/** Turns the sheets of one file into tables, and into text that describes them and holds every other cell. */
export class SheetImporter {
  readonly warnings: ParseWarning[] = [];
  readonly #objects: ObjectWriter;
  readonly #options: FileOptions;
  readonly #passages: Passage[] = [];
  readonly #tables: NonNullable<Parsed['tables']> = [];
  readonly #sheetNames = new Set<string>();
  readonly #columnNames = new Set<string>();
  #cells = 0;

  constructor(objects: ObjectWriter, options: FileOptions) {
    this.#objects = objects;
    this.#options = options;
  }

  add(sheet: Sheet): void {
    const own = sheet.name === undefined ? undefined : entryNamed(this.#options.sheets, sheet.name);
    const options = { ...this.#options, ...own, columns: { ...this.#options.columns, ...own?.columns } };
    this.#sheetNames.add(foldName(sheet.name ?? ''));
    const layouts = findTables(sheet.grid, sheet.declared ?? [], options);
    const descriptions = layouts.map((layout) => ({ area: layout.area, lines: this.#import(sheet, layout, options) }));
    this.warnings.push(...layoutWarnings(sheet.grid, sheet.name, layouts, options));
    // Tables come first, because a search that matches only a file's name answers with its opening.
    const texts = [...descriptions, ...looseText(sheet.grid, layouts), ...(sheet.remarks ?? [])];
    for (const [index, text] of texts.entries()) this.#addText(sheet, text, index === 0);
  }

  finish(): Parsed {
    const unused = (names: object | undefined, seen: Set<string>) =>
      Object.keys(names ?? {}).filter((name) => !seen.has(foldName(name.normalize('NFC'))));
    const sheets = Object.values(this.#options.sheets ?? {});
    for (const name of unused(this.#options.sheets, this.#sheetNames))
      this.#warn('table-rule-unused', `A rule names the sheet "${name}", which the file lacks.`);
    for (const name of [this.#options, ...sheets].flatMap(({ columns }) => unused(columns, this.#columnNames))) {
      this.#warn('table-rule-unused', `A rule names the column "${name}", which the file lacks.`);
    }
    if (this.#passages.length === 0) this.#warn('table-empty', 'The file holds no cells.');
    const more = this.warnings.splice(MAX_WARNINGS).length;
    if (more > 0) this.#warn('table-more-warnings', `${more} more warnings about this file are not listed.`);
    return { passages: this.#passages, verbatim: false, warnings: this.warnings, tables: this.#tables };
  }

  #warn(code: string, message: string): void {
    this.warnings.push({ code, message });
  }

  #import({ grid, name: sheet }: Sheet, layout: Layout, options: SheetOptions): string[] {
    this.#cells += layout.rows.length * layout.columns.length;
    if (this.#cells > MAX_CELLS) throw pastLimit(MAX_CELLS, 'cells');
    if (layout.columns.length > MAX_COLUMNS) throw pastLimit(MAX_COLUMNS, 'columns in a table');
    if (this.#tables.length >= MAX_TABLES) throw pastLimit(MAX_TABLES, 'tables');

    const imported = importTable(this.#objects, layout, {
      grid,
      sheet,
      options,
      warn: (code, message) => this.#warn(code, message),
    });
    const { table } = imported;
    this.#tables.push({ link: this.#objects.write(table), rowCount: table.rowCount });
    for (const { name } of table.columns) this.#columnNames.add(foldName(name));
    return describeTable(imported);
  }

  #addText({ name, hidden }: Sheet, { area, lines }: SheetText, opensSheet: boolean): void {
    const title = opensSheet && name !== undefined ? name : undefined;
    const heading = title === undefined ? '' : `# ${title}${hidden ? ' (hidden sheet)' : ''}\n\n`;
    const start = title === undefined ? 0 : 2;
    this.#passages.push({
      text: normaliseText(`${heading}${lines.join('\n')}\n\n`),
      blocks: [
        ...(title === undefined ? [] : [{ kind: 'heading' as const, line: 0, heading: { depth: 1, title } }]),
        { kind: 'paragraph', line: start },
      ],
      place: { kind: 'sheet', title: name, attributes: { cellRange: rangeOf(area) } },
    });
  }
}
