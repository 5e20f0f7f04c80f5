import { rangeOf } from '../../../../objects/cell-address.ts';
import type { ParseWarning } from '../../../../objects/kinds/artifact.ts';
import { MAX_COLUMNS, type Table } from '../../../../objects/kinds/table.ts';
import type { ObjectWriter } from '../../../../objects/writer.ts';
import { normaliseText } from '../normalise-text.ts';
import type { Parsed, Passage } from '../parser.ts';
import type { Grid } from './grid.ts';
import { type DeclaredTable, findTables, type Layout } from './layout.ts';
import { MAX_CELLS, MAX_TABLES, pastLimit } from './limits.ts';
import { entryNamed, foldCase, type SheetOptions } from './options.ts';
import { describeTable, looseText, type SheetText } from './sheet-text.ts';
import { importTable } from './table-writer.ts';

export interface Sheet {
  grid: Grid;
  /** A CSV file has none. */
  name?: string;
  hidden?: boolean;
  declared?: DeclaredTable[];
  /** Text that lies over the grid: comments and text boxes. */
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
    this.#sheetNames.add(foldCase(sheet.name ?? ''));
    const layouts = findTables(sheet.grid, sheet.declared ?? [], options);
    if (sheet.name === undefined && layouts.length > 1) {
      const ranges = layouts.slice(0, 5).map(({ area }) => rangeOf(area));
      this.#warn(
        'table-split',
        `The file was read as ${layouts.length} tables (${ranges.join(', ')}). Set \`headerRow\` in a rule to read it as one.`,
      );
    }
    const descriptions = layouts.map((layout) => ({ area: layout.area, lines: this.#import(sheet, layout, options) }));
    // Tables come first, because a search that matches only a file's name answers with its opening.
    const texts = [...descriptions, ...looseText(sheet.grid, layouts), ...(sheet.remarks ?? [])];
    for (const [index, text] of texts.entries()) this.#addText(sheet, text, index === 0);
  }

  finish(): Parsed {
    const unused = (names: object | undefined, seen: Set<string>) =>
      Object.keys(names ?? {}).filter((name) => !seen.has(foldCase(name.normalize('NFC'))));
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
    for (const { name } of table.columns) this.#columnNames.add(foldCase(name));
    this.#warnOfShape(grid, layout, table);
    return describeTable(imported);
  }

  #warnOfShape(grid: Grid, { header, rows }: Layout, table: Table): void {
    const [names] = header.rows.slice(-1);
    const label = `The table at ${table.cellRange}${table.sheet === undefined ? '' : ` of sheet "${table.sheet}"`}`;
    if (header.doubtful) {
      const guess =
        names === undefined
          ? 'seems to have no header, so its first row is data'
          : `has numbers in row ${names + 1}, which were read as its header`;
      this.#warn(
        'table-header-guessed',
        `${label} ${guess}. Set \`headerRow\` in a rule to a row number or to \`none\`.`,
      );
    }
    if (grid.delimiter === undefined || names === undefined) return;
    const fields = grid.cells(names).length;
    const long = rows.filter((row) => (grid.filled(row).at(-1) ?? 0) >= fields);
    const short = rows.filter(
      (row) =>
        (grid.filled(row).at(-1) ?? 0) < (grid.filled(names).at(-1) ?? 0) &&
        grid.cells(row).length <= (grid.filled(names).at(-1) ?? 0),
    );
    for (const [found, fault] of [
      [long, 'more fields than the header, so values may have shifted'],
      [short, 'fewer fields than the header, and got NULL for the rest'],
    ] as const) {
      const [first] = found;
      if (first === undefined) continue;
      const subject =
        found.length === 1 ? `Row ${first + 1} has` : `Row ${first + 1} and ${found.length - 1} more have`;
      this.#warn('table-ragged-rows', `${subject} ${fault}.`);
    }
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
