import * as z from 'zod/mini';
import { count, linkTo } from './fields.ts';

export const COLUMN_TYPES = ['text', 'integer', 'real', 'boolean', 'date', 'unknown'] as const;

const cellSchema = z.union([z.null(), z.string(), z.number(), z.boolean()]);

/** A page of rows, or the pages that give them when joined in order. */
export const rowsSchema = z.union([
  z.strictObject({ type: z.literal('rows'), rows: z.array(z.array(cellSchema)) }),
  z.strictObject({ type: z.literal('rows'), pages: z.array(z.strictObject({ rows: linkTo('rows'), count })) }),
]);

export const tableSchema = z.strictObject({
  type: z.literal('table'),
  sheet: z.optional(z.string()),
  cellRange: z.string(),
  columns: z.array(z.strictObject({ name: z.string(), type: z.enum(COLUMN_TYPES), nullable: z.boolean() })),
  rowCount: count,
  rows: linkTo('rows'),
});

export type Rows = z.infer<typeof rowsSchema>;
export type Table = z.infer<typeof tableSchema>;
