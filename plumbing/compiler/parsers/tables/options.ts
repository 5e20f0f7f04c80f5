import * as z from 'zod/mini';
import { areaOfRange } from '../../../../objects/cell-address.ts';
import { foldName } from '../../../../runtime/tables/fold-name.ts';

const notation = {
  decimal: z.optional(z.enum(['.', ','])),
  dateOrder: z.optional(z.enum(['dmy', 'mdy', 'ymd'])),
  /** More words that mean "no value". */
  missing: z.optional(z.array(z.string())),
};

const columnType = z.enum(['text', 'integer', 'real', 'boolean', 'date']);
const columnOptions = z.strictObject({ type: z.optional(columnType), ...notation });

const sheetOptions = z.strictObject({
  table: z.optional(z.string().check(z.regex(/^[a-z_][a-z0-9_]*$/, 'use lower-case letters, digits and underscores'))),
  /** From 1, or `none`. With this or `range`, the sheet holds exactly one table. */
  headerRow: z.optional(z.union([z.int().check(z.positive()), z.literal('none', 'use a row number, or none')])),
  range: z.optional(
    z.string().check(z.refine((range) => areaOfRange(range) !== undefined, 'use a range such as A3:F90')),
  ),
  totals: z.optional(z.enum(['detect', 'keep'])),
  ...notation,
  columns: z.optional(z.record(z.string(), z.union([columnType, columnOptions]))),
});

/** The keys of a rule's `read` that concern tables. */
export const tableReadShape = {
  delimiter: z.optional(z.string().check(z.regex(/^[^"\r\n]$/, 'use one character, such as ";" or "\\t"'))),
  ...sheetOptions.shape,
  sheets: z.optional(z.record(z.string(), sheetOptions)),
};

export const tableOptionsSchema = z.object(tableReadShape);

export type ColumnOptions = z.infer<typeof columnOptions>;
export type SheetOptions = z.infer<typeof sheetOptions>;

export const entryNamed = <Value>(entries: Record<string, Value> | undefined, name: string): Value | undefined =>
  Object.entries(entries ?? {}).find(([key]) => foldName(key.normalize('NFC')) === foldName(name))?.[1];

export function optionsOfColumn(sheet: SheetOptions, name: string): ColumnOptions {
  const own = entryNamed(sheet.columns, name);
  const { decimal, dateOrder, missing } = sheet;
  return { decimal, dateOrder, missing, ...(typeof own === 'string' ? { type: own } : own) };
}
