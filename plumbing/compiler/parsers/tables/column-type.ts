import type { Cell, ColumnType } from '../../../../objects/kinds/table.ts';
import { UnreadableFile } from '../parser.ts';
import { readBoolean } from './cell-kind.ts';
import type { ColumnSurvey, Tally } from './column-survey.ts';
import { DATE_ORDERS, type DateOrder, isIsoDay, readDate } from './dates.ts';
import { type GridCell, textOfCell } from './grid.ts';
import { type DecimalMark, plainDecimals, readNumber } from './numbers.ts';
import type { ColumnOptions } from './options.ts';

/** How to read each cell of a column. */
export interface ColumnReading {
  type: ColumnType;
  unit?: string | undefined;
  convert(cell: NonNullable<GridCell>): Cell;
}

export interface ColumnContext {
  name: string;
  options: ColumnOptions;
  /** The decimal mark that the table's other columns prove, if they agree. */
  provenMark: DecimalMark | undefined;
  /** Whether `1.234` is a plain decimal unless something says otherwise, as in a comma-separated file. */
  pointIsUsual: boolean;
  /** Names the column in a message. */
  label: string;
  /** Quotes the first cell of a tally, with its address. */
  quote(tally: Tally): string;
  warn(code: string, message: string): void;
}

const VERSION_NAME = /(?:^|[ _.-])(?:version|Version|VERSION)$|[a-z]Version$/;

const TEXT: ColumnReading = { type: 'text', convert: textOfCell };

/** Why a column cannot have the type that most of its cells suggest. */
interface Doubt {
  code: string;
  reason: string;
  fix: string;
}

export function markProvenBy(survey: ColumnSurvey): DecimalMark | undefined {
  const [notPoint, notComma] = [survey.against['.'].count > 0, survey.against[','].count > 0];
  if (survey.words.count > 0 || notPoint === notComma) return undefined;
  return notPoint ? ',' : '.';
}

function decimalMarkOf(survey: ColumnSurvey, context: ColumnContext): DecimalMark | Doubt {
  const { against, twoWayNumbers } = survey;
  if (against['.'].count > 0 && against[','].count > 0) {
    const reason = `it mixes decimal marks, as in ${context.quote(against[','])} and ${context.quote(against['.'])}`;
    return { code: 'table-ambiguous-number', reason, fix: 'Write its numbers in one way.' };
  }
  const mark = markProvenBy(survey) ?? context.options.decimal ?? context.provenMark;
  if (mark) return mark;
  if (twoWayNumbers.count === 0 || (context.pointIsUsual && !survey.mayHaveThousands)) return '.';
  const reason = `${context.quote(twoWayNumbers)} may have a decimal mark or a thousands separator`;
  return { code: 'table-ambiguous-number', reason, fix: 'Set `decimal` to "." or "," in a rule.' };
}

/** Addresses only look like numbers. So do versions, of which 1.10 is not 1.1. */
const holdsNames = (survey: ColumnSurvey, { name }: ColumnContext): boolean =>
  survey.addresses === survey.numbers.count || (VERSION_NAME.test(name) && survey.fractional['.']);

function asNumbers(survey: ColumnSurvey, context: ColumnContext): ColumnReading | Doubt {
  if (!context.options.type && holdsNames(survey, context)) return TEXT;
  const mark = decimalMarkOf(survey, context);
  if (typeof mark !== 'string') return mark;
  const units = [...survey.units];
  const mixesPercent = survey.units.has('%') && (survey.unitless > 0 || survey.formatUnits.size > 0);
  if ((units.length > 1 || mixesPercent) && !context.options.type) {
    const reason = `it mixes units (${units.length > 1 ? units.slice(0, 5).join(', ') : '% and none'})`;
    return { code: 'table-mixed-units', reason, fix: 'Set its type to `real` in a rule to drop the units.' };
  }
  if (context.options.type === 'integer' && survey.fractional[mark]) {
    return { code: 'table-mixed-types', reason: 'it holds decimals', fix: '' };
  }
  const allUnits = [...new Set([...units, ...survey.formatUnits])];
  if (survey.formatUnits.size > 1) {
    context.warn(
      'table-mixed-units',
      `${context.label} shows its numbers in several units (${allUnits.slice(0, 5).join(', ')}).`,
    );
  }
  return {
    type: context.options.type ?? (survey.fractional[mark] ? 'real' : 'integer'),
    unit: allUnits.length === 1 ? allUnits[0] : undefined,
    convert(cell) {
      if (typeof cell === 'number') return cell;
      if (typeof cell !== 'string') return typeof cell === 'object' && 'amount' in cell ? cell.amount : null;
      const decimals = plainDecimals(cell);
      // Adding zero turns -0 into 0.
      return decimals === 0 || (decimals > 0 && mark === '.') ? Number(cell) + 0 : (readNumber(cell)?.[mark] ?? null);
    },
  };
}

function dateOrderOf(survey: ColumnSurvey, { options, quote }: ColumnContext): DateOrder | Doubt {
  const code = 'table-ambiguous-date';
  const possible = DATE_ORDERS.filter((order) => survey.againstOrder[order].count === 0);
  const [first] = possible;
  if (!first) {
    const reason = `it mixes date orders, as in ${quote(survey.againstOrder.mdy)} and ${quote(survey.againstOrder.dmy)}`;
    return { code, reason, fix: 'Write its dates in one way.' };
  }
  if (options.dateOrder && possible.includes(options.dateOrder)) return options.dateOrder;
  if (!survey.shortYears && (possible.length === 1 || survey.twoWayDates.count === 0)) return first;
  const doubt = survey.shortYears ? 'has a two-digit year' : 'may have the day or the month first';
  return {
    code,
    reason: `${quote(survey.twoWayDates)} ${doubt}`,
    fix: `Set \`dateOrder\` to ${possible.join(' or ')} in a rule.`,
  };
}

function asDates(survey: ColumnSurvey, context: ColumnContext): ColumnReading | Doubt {
  const order = dateOrderOf(survey, context);
  if (typeof order !== 'string') return order;
  return {
    type: 'date',
    convert: (cell) =>
      typeof cell !== 'string' || isIsoDay(cell) ? textOfCell(cell) : (readDate(cell)?.[order] ?? null),
  };
}

const asBooleans = (): ColumnReading => ({
  type: 'boolean',
  convert: (cell) => (typeof cell === 'boolean' ? cell : (readBoolean(textOfCell(cell).trim()) ?? null)),
});

function decide(survey: ColumnSurvey, context: ColumnContext): ColumnReading {
  const { type } = context.options;
  if (type === 'text') return TEXT;
  const kinds = [
    { tally: survey.numbers, types: ['integer', 'real'], noun: 'a number', read: asNumbers },
    { tally: survey.dates, types: ['date'], noun: 'a date', read: asDates },
    { tally: survey.booleans, types: ['boolean'], noun: 'true or false', read: asBooleans },
  ];
  const kind =
    kinds.find(({ types }) => type && types.includes(type)) ??
    kinds.reduce((a, b) => (b.tally.count > a.tally.count ? b : a));
  const misfits = [survey.words, ...kinds.map(({ tally }) => tally)].filter(
    (tally) => tally !== kind.tally && tally.count > 0,
  );
  const misfitCount = misfits.reduce((sum, { count }) => sum + count, 0);
  if (!type && kind.tally.count <= misfitCount) {
    return misfitCount + survey.missing.count === 0 ? { ...TEXT, type: 'unknown' } : TEXT;
  }

  const [misfit] = misfits;
  const outcome: ColumnReading | Doubt = misfit
    ? {
        code: 'table-mixed-types',
        reason: `${context.quote(misfit)} is not ${kind.noun}`,
        fix: 'In a rule, list such values under `missing`, or set its type to `text`.',
      }
    : kind.read(survey, context);
  if ('reason' in outcome) {
    if (type)
      throw new UnreadableFile(
        'broken',
        `a rule asks for the type ${type}, but ${outcome.reason}. ${context.label} cannot have it`,
      );
    // Postal codes and other identifiers are rightly text, even when only a few start with a zero.
    if (!misfit || !/^(?:0\d+|\d{16,})$/.test(misfit.text)) {
      context.warn(outcome.code, `${context.label} stays text, because ${outcome.reason}. ${outcome.fix}`);
    }
    return TEXT;
  }
  if (survey.missing.count > 0 && outcome !== TEXT) {
    const cells = survey.missing.count === 1 ? '1 cell' : `${survey.missing.count} cells`;
    const fix = 'List such values under `missing` in a rule to confirm this.';
    context.warn(
      'table-missing-values',
      `${context.label} has NULL for ${cells} such as ${context.quote(survey.missing)}. ${fix}`,
    );
  }
  return outcome;
}

/** A column gets a type only if all its cells fit it in exactly one way. Otherwise it stays text, with a warning. */
export function readingOfColumn(survey: ColumnSurvey, context: ColumnContext): ColumnReading {
  const reading = decide(survey, context);
  if (!context.options.missing) return reading;
  const marks = new Set(context.options.missing);
  return { ...reading, convert: (cell) => (marks.has(textOfCell(cell)) ? null : reading.convert(cell)) };
}
