import type { Cell, ColumnType, Statistics } from '../../../../objects/kinds/table.ts';

const MAX_DISTINCT = 1000;
const MAX_COMMON = 10;
const MAX_COMMON_LENGTH = 60;

export class StatisticsCollector {
  formulas = 0;
  #nulls = 0;
  #counts: Map<NonNullable<Cell>, { count: number }> | undefined = new Map();
  #min: NonNullable<Cell> | undefined;
  #max: NonNullable<Cell> | undefined;
  readonly #ordered: boolean;

  constructor(type: ColumnType) {
    this.#ordered = type === 'integer' || type === 'real' || type === 'date';
  }

  add(cell: Cell): void {
    if (cell === null) {
      this.#nulls++;
      return;
    }
    const seen = this.#counts?.get(cell);
    if (seen) {
      seen.count++;
      return;
    }
    if (this.#counts && this.#counts.set(cell, { count: 1 }).size > MAX_DISTINCT) this.#counts = undefined;
    if (!this.#ordered) return;
    if (this.#min === undefined || cell < this.#min) this.#min = cell;
    if (this.#max === undefined || cell > this.#max) this.#max = cell;
  }

  finish(): Statistics {
    const common = [...(this.#ordered ? [] : (this.#counts ?? []))]
      .map(([value, { count }]): [NonNullable<Cell>, number] => [value, count])
      .filter(([value, count]) => count > 1 && String(value).length <= MAX_COMMON_LENGTH)
      .sort(([, a], [, b]) => b - a)
      .slice(0, MAX_COMMON);
    return {
      nulls: this.#nulls,
      distinct: this.#counts?.size,
      min: this.#min,
      max: this.#max,
      common: common.length > 0 ? common : undefined,
      formulas: this.formulas || undefined,
    };
  }
}
