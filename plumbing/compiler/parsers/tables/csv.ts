import type { ParseWarning } from '../../../../objects/kinds/artifact.ts';
import { decodeText } from '../decode-text.ts';
import { normaliseText } from '../normalise-text.ts';
import { type Parser, pastLimit } from '../parser.ts';
import { detectDelimiter, escapesWithBackslash } from './csv-dialect.ts';
import { RecordReader } from './csv-records.ts';
import { FilledLists, type Grid } from './grid.ts';
import { MAX_CELLS, MAX_ROWS, MAX_SHEET_COLUMNS } from './limits.ts';
import { tableOptionsSchema } from './options.ts';
import { SheetImporter } from './sheet-importer.ts';

const SEPARATOR_LINE = /^"?sep=([^\n"])"?[,;\t ]*(?:\n|$)/i;

/** Many programs write tab-separated text without quoting, and there two quotes may lie rows apart. */
const holdsRows = (field: string | null): boolean => field !== null && /\n.*\t/.test(field);

/** Holds the text and where each record starts. A row is a record, as a spreadsheet program would number it. */
class CsvGrid implements Grid {
  readonly merges = [];
  readonly delimiter: string;
  readonly warnings: ParseWarning[] = [];
  readonly #reader: RecordReader;
  readonly #starts: number[] = [];
  readonly #fieldCounts: number[] = [];
  readonly #filled: (readonly number[])[] = [];

  constructor(text: string, delimiter: string) {
    this.delimiter = delimiter;
    const reader = new RecordReader(text, delimiter, escapesWithBackslash(text));
    this.#reader = reader;
    const lists = new FilledLists();
    let cells = 0;
    while (reader.next < text.length) {
      if (this.#starts.push(reader.next) > MAX_ROWS) throw pastLimit(MAX_ROWS, 'rows');
      const fields = reader.read(reader.next, MAX_SHEET_COLUMNS);
      if (fields.length > MAX_SHEET_COLUMNS) throw pastLimit(MAX_SHEET_COLUMNS, 'fields in a row');
      cells += fields.length;
      this.#fieldCounts.push(fields.length);
      if (cells > MAX_CELLS) throw pastLimit(MAX_CELLS, 'cells');
      const filled: number[] = [];
      for (let column = 0; column < fields.length; column++) if (fields[column] !== null) filled.push(column);
      this.#filled.push(lists.share(filled));
      if (reader.strayQuote !== undefined && this.warnings.length === 0) {
        const message = `Row ${this.height} opens a quote that never closes, so the quote was read as text. The file may be cut short.`;
        this.warnings.push({ code: 'table-stray-quote', message });
      }
      if (delimiter === '\t' && this.warnings.length === 0 && fields.some(holdsRows)) {
        const message = `Row ${this.height} has a quoted value with tabs and line breaks. If its quotes are plain text, several rows were read as one.`;
        this.warnings.push({ code: 'table-stray-quote', message });
      }
    }
  }

  get height(): number {
    return this.#starts.length;
  }

  filled(row: number): readonly number[] {
    return this.#filled[row] ?? [];
  }

  cells(row: number, last?: number): (string | null)[] {
    const start = this.#starts[row];
    return start === undefined ? [] : this.#reader.read(start, last);
  }

  fieldCount(row: number): number {
    return this.#fieldCounts[row] ?? 0;
  }

  formulas(): undefined {}
}

const parserOf =
  (expectedDelimiter: string): Parser =>
  async ({ bytes, options: given, objects }) => {
    const options = tableOptionsSchema.parse(given);
    const decoded = await decodeText(bytes, given.encoding?.toString());
    let text = normaliseText(decoded.text);
    // DOS programs end a file with Ctrl-Z.
    if (text.endsWith('\x1a')) text = text.slice(0, -1);
    const declared = SEPARATOR_LINE.exec(text);
    text = text.slice(declared?.[0].length ?? 0);

    const grid = new CsvGrid(text, options.delimiter ?? declared?.[1] ?? detectDelimiter(text, expectedDelimiter));
    const importer = new SheetImporter(objects, options);
    importer.warnings.push(...decoded.warnings, ...grid.warnings);
    importer.add({ grid });
    return importer.finish();
  };

export const parseCsv = parserOf(',');
export const parseTsv = parserOf('\t');
