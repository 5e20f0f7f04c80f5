import type { Area } from '../../../../../objects/cell-address.ts';
import type { Formula } from '../../../../../objects/kinds/table.ts';
import { pastLimit } from '../../parser.ts';
import { FilledLists, type Grid, type GridCell } from '../grid.ts';
import { MAX_CELLS } from '../limits.ts';
import type { NumberFormat } from './number-formats.ts';

/** A cell as the sheet's XML gives it. */
export interface StoredCell {
  column: number;
  value: GridCell;
  /** The index of the number format, for a number. */
  style: number;
  formula: Formula | undefined;
}

const BLOCK = 1 << 14;
const NOT_A_NUMBER = -1;
const NONE: readonly number[] = [];

/** A worksheet in typed arrays, since an object for each of millions of cells would not fit in memory. */
export class SheetGrid implements Grid {
  readonly merges: Area[] = [];
  height = 0;
  readonly #formats: (NumberFormat | undefined)[];
  /** For each cell a number, or an index into `#others`; and its style, or `NOT_A_NUMBER`. */
  readonly #blocks: { values: Float64Array; styles: Int32Array }[] = [];
  readonly #others: GridCell[] = [];
  readonly #starts: number[] = [];
  readonly #filled: (readonly number[])[] = [];
  readonly #formulas: (ReadonlyMap<number, Formula> | undefined)[] = [];
  readonly #lists = new FilledLists();
  #size = 0;

  constructor(formats: (NumberFormat | undefined)[]) {
    this.#formats = formats;
  }

  /** `cells` are in rising order of column. Rows may come in any order. */
  setRow(row: number, cells: StoredCell[]): void {
    for (; this.height <= row; this.height++) {
      this.#starts.push(0);
      this.#filled.push(NONE);
      this.#formulas.push(undefined);
    }
    this.#starts[row] = this.#size;
    this.#filled[row] = this.#lists.share(cells.map(({ column }) => column));
    for (const cell of cells) this.#store(cell);

    if (!cells.some(({ formula }) => formula)) return;
    const formulas = cells.flatMap(({ column, formula }) => (formula ? [[column, formula] as const] : []));
    const above = this.#formulas[row - 1];
    const repeats =
      above?.size === formulas.length && formulas.every(([column, formula]) => sameFormula(above.get(column), formula));
    this.#formulas[row] = repeats ? above : new Map(formulas);
  }

  /** What `setRow` was given, for the rare sheet that lists a row twice. */
  storedRow(row: number): StoredCell[] {
    const cells = this.cells(row);
    return this.filled(row).map((column) => ({
      column,
      value: cells[column] ?? null,
      style: 0,
      formula: this.formulas(row)?.get(column),
    }));
  }

  filled(row: number): readonly number[] {
    return this.#filled[row] ?? NONE;
  }

  cells(row: number, last = Number.POSITIVE_INFINITY): GridCell[] {
    const cells: GridCell[] = [];
    let at = this.#starts[row] ?? 0;
    for (const column of this.filled(row)) {
      if (column > last) break;
      const block = this.#blocks[Math.floor(at / BLOCK)];
      const value = block?.values[at % BLOCK] ?? 0;
      const style = block?.styles[at++ % BLOCK] ?? 0;
      cells[column] = style === NOT_A_NUMBER ? (this.#others[value] ?? null) : (this.#formats[style]?.(value) ?? value);
    }
    return cells;
  }

  formulas(row: number): ReadonlyMap<number, Formula> | undefined {
    return this.#formulas[row];
  }

  #store({ value, style }: StoredCell): void {
    if (this.#size >= MAX_CELLS) throw pastLimit(MAX_CELLS, 'cells');
    const at = this.#size++ % BLOCK;
    let block = this.#blocks.at(-1);
    if (!block || at === 0) {
      block = { values: new Float64Array(BLOCK), styles: new Int32Array(BLOCK) };
      this.#blocks.push(block);
    }
    block.values[at] = typeof value === 'number' ? value : this.#others.push(value) - 1;
    block.styles[at] = typeof value === 'number' ? style : NOT_A_NUMBER;
  }
}

const sameFormula = (a: Formula | undefined, b: Formula): boolean =>
  a?.length === b.length && a.every((part, index) => part === b[index]);
