import { Cutter, foldList, rankOfText } from '../../../../objects/cutting.ts';
import type { Cell, Formula, Page, PageLink } from '../../../../objects/kinds/table.ts';
import type { Link } from '../../../../objects/link.ts';
import type { ObjectWriter } from '../../../../objects/writer.ts';
import { pastLimit } from '../parser.ts';
import { MAX_ROW_LENGTH } from './limits.ts';

export interface SourceRow {
  cells: Cell[];
  /** How many rows of the source lie between this row and the one before. */
  gap: number;
  formulas: [column: number, formula: Formula][] | undefined;
}

const MAX_PAGE_WEIGHT = 32 * 1024;
const MIN_PAGE_WEIGHT = 8 * 1024;
/** Keeps a page to 256 rows, since an edit rewrites whole pages of a SQL table. */
const MIN_ROW_WEIGHT = 128;

function weightOf({ cells }: SourceRow): number {
  let weight = 0;
  for (const cell of cells) weight += typeof cell === 'string' ? cell.length + 1 : cell === null ? 1 : 8;
  if (weight > MAX_ROW_LENGTH) throw pastLimit(MAX_ROW_LENGTH, 'characters in a row');
  return Math.max(weight, MIN_ROW_WEIGHT);
}

const float = new DataView(new ArrayBuffer(8));

function rankOf({ cells }: SourceRow): number {
  let rank = 0;
  for (const cell of cells) {
    let part = 0;
    if (typeof cell === 'string') part = rankOfText(cell);
    else if (cell !== null) {
      float.setFloat64(0, Number(cell));
      part = float.getInt32(0) ^ float.getInt32(4);
    }
    rank = Math.imul(rank ^ part, 0x85ebca6b);
    rank = Math.imul(rank ^ (rank >>> 15), 0xc2b2ae35);
    rank ^= rank >>> 16;
  }
  return rank >>> 0;
}

const total = (pages: PageLink[], field: 'count' | 'span'): number => pages.reduce((sum, page) => sum + page[field], 0);

/** Stores rows in pages that are cut by their content, so that an edit makes only a few new ones. */
export class PageWriter {
  readonly #objects: ObjectWriter;
  readonly #pages: PageLink[] = [];
  readonly #cutter = new Cutter<SourceRow>(
    { min: MIN_PAGE_WEIGHT, max: MAX_PAGE_WEIGHT, weight: weightOf, rank: rankOf },
    (rows) => this.#writePage(rows),
  );

  constructor(objects: ObjectWriter) {
    this.#objects = objects;
  }

  add(row: SourceRow): void {
    this.#cutter.push(row);
  }

  /** Always gives a list of pages, even of one or none. */
  finish(): Link<'rows'> {
    this.#cutter.finish();
    const group = (pages: PageLink[]): PageLink => ({
      rows: this.#objects.write({ type: 'rows', pages }),
      count: total(pages, 'count'),
      span: total(pages, 'span'),
    });
    return group(foldList(this.#pages, ({ rows }) => rows.id, group)).rows;
  }

  #writePage(rows: SourceRow[]): void {
    const page: Page = { type: 'rows', rows: rows.map(({ cells }) => cells) };
    let span = rows.length;
    for (const [index, { gap, formulas }] of rows.entries()) {
      span += gap;
      if (gap > 0) {
        page.gaps ??= [];
        page.gaps.push([index, gap]);
      }
      for (const [column, formula] of formulas ?? []) {
        page.formulas ??= [];
        page.formulas.push([index, column, formula]);
      }
    }
    this.#pages.push({ rows: this.#objects.write(page), count: rows.length, span });
  }
}
