import * as z from 'zod/mini';
import { count, linkTo } from './fields.ts';

export const COLUMN_TYPES = ['text', 'integer', 'real', 'boolean', 'date', 'unknown'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

/** SQLite takes 2,000, and one of them holds the row ID. */
export const MAX_COLUMNS = 1999;

/** A date is ISO 8601 text. */
export type Cell = null | string | number | boolean;

/** A formula's text, with each relative row number replaced by its distance from the formula's own row. */
export type Formula = (string | number)[];

const isCell = (value: unknown): boolean =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' || value === null;

/** One plain loop, because a schema for each of millions of cells is slow. */
const cellRows = z.custom<Cell[][]>(
  (rows) => Array.isArray(rows) && rows.every((row) => Array.isArray(row) && row.every(isCell)),
);

const pageSchema = z.strictObject({
  type: z.literal('rows'),
  rows: cellRows,
  /** `[row, n]`: the source has `n` rows that are not data just above this row of the page. */
  gaps: z.optional(z.array(z.tuple([count, count]))),
  /** `[row, column, formula]`, in reading order. The cell holds the formula's cached value. */
  formulas: z.optional(z.array(z.tuple([count, count, z.array(z.union([z.string(), z.int()]))]))),
});

/** `count` is the number of rows below the link, and `span` adds their gaps. */
const pageLinkSchema = z.strictObject({ rows: linkTo('rows'), count, span: count });

/** A page of rows, or the pages that give them when joined in order. Neither knows where it lies in the source. */
export const rowsSchema = z.union([
  pageSchema,
  z.strictObject({ type: z.literal('rows'), pages: z.array(pageLinkSchema) }),
]);

const scalar = z.union([z.string(), z.number(), z.boolean()]);

const statisticsSchema = z.strictObject({
  nulls: count,
  /** Left out when there are more than 1,000. */
  distinct: z.optional(count),
  min: z.optional(scalar),
  max: z.optional(scalar),
  /** The most frequent short values that repeat, with their counts. */
  common: z.optional(z.array(z.tuple([scalar, count]))),
  /** How many cells hold a formula. */
  formulas: z.optional(count),
});

const columnSchema = z.strictObject({
  /** Unique within the table, whatever the case. */
  name: z.string().check(z.minLength(1)),
  type: z.enum(COLUMN_TYPES),
  nullable: z.boolean(),
  unit: z.optional(z.string()),
  /** The column of the source, from 1. */
  position: count,
  statistics: statisticsSchema,
});

export const tableSchema = z.strictObject({
  type: z.literal('table'),
  sheet: z.optional(z.string()),
  /** The name that the workbook declares for the table. */
  title: z.optional(z.string()),
  /** The SQL name that a rule asks for. */
  name: z.optional(z.string()),
  /** Includes the header. */
  cellRange: z.string(),
  /** The source row, from 1, just below the header. Gaps count from here. */
  firstRow: count,
  columns: z.array(columnSchema).check(z.minLength(1), z.maxLength(MAX_COLUMNS)),
  rowCount: count,
  rows: linkTo('rows'),
});

export type Page = z.infer<typeof pageSchema>;
export type PageLink = z.infer<typeof pageLinkSchema>;
export type Rows = z.infer<typeof rowsSchema>;
export type Statistics = z.infer<typeof statisticsSchema>;
export type Column = z.infer<typeof columnSchema>;
export type Table = z.infer<typeof tableSchema>;
