import * as z from 'zod/mini';
import { described } from './common.ts';

const change = z.enum(['added', 'changed', 'removed']);
const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);

/** What is added has no `before`, and what is removed has no `after`. */
const sides = <Schema extends z.ZodMiniType>(schema: Schema) => ({
  before: z.optional(schema),
  after: z.optional(schema),
});

const columnChangeSchema = z.object({
  change,
  ...sides(z.object({ name: z.string(), type: z.string(), unit: z.optional(z.string()) })),
  moved: z.optional(z.literal(true)),
});

const cellChangeSchema = z.object({
  column: z.string(),
  ...sides(cell),
  formula: z.optional(z.object(sides(z.string()))),
});

const rowChangeSchema = z.object({
  change,
  row: described(z.object(sides(z.int())), "The source's row numbers."),
  key: z.optional(described(z.object({ column: z.string(), value: cell }), 'What a changed row was recognised by.')),
  cells: described(z.array(cellChangeSchema), 'Of a changed row, only those that differ.'),
});

export const tableDiffSchema = z.object({
  change,
  ...sides(
    z.object({
      sheet: z.optional(z.string()),
      title: z.optional(z.string()),
      cellRange: z.string(),
      rowCount: z.int(),
    }),
  ),
  columns: z.array(columnChangeSchema),
  counts: described(
    z.object({ added: z.int(), changed: z.int(), removed: z.int() }),
    'Of rows, compared in the columns that both sides have. A row that only moved is no change.',
  ),
  rows: described(z.array(rowChangeSchema), 'The first of them. Empty for a table that is added or removed whole.'),
});

export type ColumnChange = z.infer<typeof columnChangeSchema>;
export type CellDifference = z.infer<typeof cellChangeSchema>;
export type RowChange = z.infer<typeof rowChangeSchema>;
export type TableDiff = z.infer<typeof tableDiffSchema>;
