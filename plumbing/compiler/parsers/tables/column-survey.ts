import { isMissingMark, readBoolean } from './cell-kind.ts';
import { DATE_ORDERS, type DateOrder, isIsoDay, readDate } from './dates.ts';
import { type GridCell, textOfCell } from './grid.ts';
import { DECIMAL_MARKS, type DecimalMark, plainDecimals, readNumber } from './numbers.ts';

/** How many cells of some kind a column has, and the first of them. */
export class Tally {
  count = 0;
  row = 0;
  text = '';

  add(cell: GridCell, row: number): void {
    if (this.count++ === 0) [this.row, this.text] = [row, textOfCell(cell)];
  }
}

/** Once a column has this many words and little else, nothing further down can change its type or its warnings. */
const WORDS_THAT_SETTLE = 200;
const DECIMALS = { '.': /\.\d/, ',': /,\d/ };
const DECIMAL_COMMA_CURRENCY = /^(?:[€₽₺₫₴]|EUR|R\$|BRL|kr\.?|[DN][KO]K|SEK|zł|PLN|Kč|CZK|Ft|HUF|RON|TRY|RUB)$/;
const ADDRESS = /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1\d\d)$/;

/** Gathers what every cell of a column could be. `column-type.ts` draws the conclusion. */
export class ColumnSurvey {
  readonly missing = new Tally();
  readonly words = new Tally();
  readonly booleans = new Tally();
  readonly numbers = new Tally();
  readonly dates = new Tally();
  /** The numbers that each decimal mark cannot explain. */
  readonly against: Record<DecimalMark, Tally> = { '.': new Tally(), ',': new Tally() };
  /** The numbers to which the two marks give different values. */
  readonly twoWayNumbers = new Tally();
  /** Whether one of those may have thousands even where a point is usual, as `1,234` and `€1.234` may. */
  mayHaveThousands = false;
  /** The numbers that are also IPv4 addresses. */
  addresses = 0;
  readonly fractional: Record<DecimalMark, boolean> = { '.': false, ',': false };
  readonly units = new Set<string>();
  /** A workbook's number format only dresses a value, so a mix of these casts no doubt on it. */
  readonly formatUnits = new Set<string>();
  /** The numbers other than zero that have no unit. */
  unitless = 0;
  readonly againstOrder: Record<DateOrder, Tally> = { ymd: new Tally(), dmy: new Tally(), mdy: new Tally() };
  /** The dates to which two orders give different days, or whose century is not written. */
  readonly twoWayDates = new Tally();
  shortYears = false;
  readonly #missingMarks: ReadonlySet<string> | undefined;

  constructor(missingMarks: string[] | undefined) {
    this.#missingMarks = missingMarks && new Set(missingMarks);
  }

  add(cell: GridCell, row: number): void {
    if (cell === null) return;
    if (this.words.count >= WORDS_THAT_SETTLE && this.words.count > this.numbers.count + this.dates.count) return;
    if (this.#missingMarks?.has(textOfCell(cell))) return;
    if (typeof cell === 'string') this.#addText(cell, row);
    else if (typeof cell === 'boolean') this.booleans.add(cell, row);
    else if (typeof cell === 'number') this.#addAmount(cell, undefined, row);
    else if ('date' in cell) this.dates.add(cell, row);
    else this.#addAmount(cell.amount, cell.unit, row);
  }

  #addAmount(amount: number, unit: string | undefined, row: number): void {
    this.numbers.add(amount, row);
    if (!Number.isSafeInteger(amount)) this.fractional['.'] = this.fractional[','] = true;
    if (unit) this.formatUnits.add(unit);
  }

  #addText(text: string, row: number): void {
    const decimals = plainDecimals(text);
    if (decimals >= 0 && (decimals !== 3 || this.against[','].count > 0)) {
      this.numbers.add(text, row);
      if (text !== '0') this.unitless++;
      if (decimals === 0) return;
      this.fractional['.'] = true;
      this.against[','].add(text, row);
    } else if (isIsoDay(text)) this.dates.add(text, row);
    else if (this.#addNumber(text, row) || this.#addDate(text, row)) return;
    else if (isMissingMark(text)) this.missing.add(text, row);
    else (readBoolean(text.trim()) === undefined ? this.words : this.booleans).add(text, row);
  }

  #addNumber(text: string, row: number): boolean {
    const number = readNumber(text);
    if (!number) return false;
    this.numbers.add(text, row);
    if (ADDRESS.test(text)) this.addresses++;
    if (number.unit) this.units.add(number.unit);
    else if (number['.'] !== 0 && number[','] !== 0) this.unitless++;
    for (const mark of DECIMAL_MARKS) {
      const value = number[mark];
      if (value === undefined) this.against[mark].add(text, row);
      else this.fractional[mark] ||= !Number.isSafeInteger(value) || DECIMALS[mark].test(text);
    }
    if (number['.'] !== undefined && number[','] !== undefined && number['.'] !== number[',']) {
      this.twoWayNumbers.add(text, row);
      this.mayHaveThousands ||= text.includes(',') || DECIMAL_COMMA_CURRENCY.test(number.unit ?? '');
    }
    return true;
  }

  #addDate(text: string, row: number): boolean {
    const date = readDate(text);
    if (!date) return false;
    this.dates.add(text, row);
    for (const order of DATE_ORDERS) if (!date[order]) this.againstOrder[order].add(text, row);
    this.shortYears ||= date.shortYear === true;
    if (date.shortYear || (date.dmy && date.mdy && date.dmy !== date.mdy)) this.twoWayDates.add(text, row);
    return true;
  }
}
