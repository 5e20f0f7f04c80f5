import * as z from 'zod/mini';
import { COLUMN_TYPES } from '../../objects/kinds/table.ts';
import { described, locatorSchema, positive, provenanceFields, standingFields } from './common.ts';

export const MAX_SQL_LENGTH = 20_000;
export const DEFAULT_ROWS = 1000;

/** The ceilings of one query. They are the host's to set, never the request's. */
export interface QueryLimits {
  maxRows: number;
  /** Of the rows as JSON. */
  maxBytes: number;
  milliseconds: number;
  /** Stops the query, where the target can. */
  signal?: AbortSignal;
}

export const QUERY_LIMITS: QueryLimits = { maxRows: 10_000, maxBytes: 4_000_000, milliseconds: 5000 };

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const valueSchema = z.union([z.string(), z.number(), z.null()]);

const columnFields = {
  name: z.string(),
  type: described(z.enum(COLUMN_TYPES), 'In SQL a date is ISO 8601 text, and a boolean is 1 or 0.'),
  nullable: z.boolean(),
  unit: z.optional(described(z.string(), 'What stood beside the numbers, such as $ or %.')),
};

const tableFields = {
  id: z.string(),
  artifactId: z.string(),
  name: z.string(),
  sheet: z.optional(z.string()),
  sqlName: described(z.string(), 'The name to use in SQL.'),
  rowCount: z.int(),
  locator: locatorSchema,
  ...standingFields,
};

export const loreTableSchema = z.object({ ...tableFields, columns: z.array(z.object(columnFields)) });

export const tableListSchema = z.object({ ...provenanceFields, tables: z.array(loreTableSchema) });

export const tableNameSchema = described(
  z.string().check(z.minLength(1), z.maxLength(4096)),
  "The table's SQL name, or the path of a file that holds one table.",
);

const describedColumnSchema = z.object({
  ...columnFields,
  sourceColumn: described(z.string(), 'Its letters in a spreadsheet.'),
  statistics: z.object({
    nulls: z.int(),
    distinct: z.optional(described(z.int(), 'Left out when there are more than 1,000.')),
    min: z.optional(scalar),
    max: z.optional(scalar),
    common: z.optional(z.array(z.object({ value: scalar, count: z.int() }))),
    formulas: z.optional(described(z.int(), 'How many cells hold a formula. SQL sees their cached values.')),
  }),
  formula: z.optional(described(z.object({ cell: z.string(), text: z.string() }), 'The first formula near the top.')),
});

export const tableDescriptionSchema = z.object({
  ...provenanceFields,
  ...tableFields,
  aliases: described(z.array(z.string()), 'Other names that mean this table in this build.'),
  columns: z.array(describedColumnSchema),
  sample: described(z.array(z.array(valueSchema)), 'The first rows as SQL gives them, with long text cut.'),
  warnings: described(z.array(z.object({ code: z.string(), message: z.string() })), 'About its whole file.'),
});

export const tableQueryRequestSchema = z.strictObject({
  sql: described(
    z.string().check(z.minLength(1), z.maxLength(MAX_SQL_LENGTH)),
    'One SQLite SELECT, which may join tables and use WITH and window functions. Put column names in double quotes.',
  ),
  limit: z.optional(described(positive, `The most rows to return. Default ${DEFAULT_ROWS}.`)),
});

export const tableQueryResultSchema = z.object({
  ...provenanceFields,
  columns: z.array(z.string()),
  rows: described(z.array(z.array(valueSchema)), 'An integer past 2^53 is given as text, and a blob in hex.'),
  truncated: described(z.boolean(), 'Whether the query has more rows than these.'),
  truncatedBy: z.optional(z.enum(['rows', 'bytes'])),
  tables: described(
    z.array(z.object({ sqlName: z.string(), locator: locatorSchema, ...standingFields })),
    'The tables that the query reads.',
  ),
});

export type QueryValue = z.infer<typeof valueSchema>;
export type LoreTable = z.infer<typeof loreTableSchema>;
export type TableList = z.infer<typeof tableListSchema>;
export type TableDescription = z.infer<typeof tableDescriptionSchema>;
export type TableQueryRequest = z.infer<typeof tableQueryRequestSchema>;
export type TableQueryResult = z.infer<typeof tableQueryResultSchema>;
