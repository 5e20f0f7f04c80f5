import fs from 'node:fs';
import { extname, resolve } from 'node:path';
import { hasCode, LoreError, messageOf } from '../../objects/errors.ts';
import { shortBuildId } from '../../objects/link.ts';
import { replaceDurably } from '../../objects/store/disk.ts';
import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { counted, formatBytes, formatCount } from '../../plumbing/command/wording.ts';
import { DEFAULT_ROWS, QUERY_LIMITS, type TableQueryResult } from '../../runtime/contracts/tables.ts';
import { citationOf } from '../../runtime/sources/locator.ts';
import { csvOf } from '../../runtime/tables/csv-output.ts';
import { openBuild } from '../reading/open-build.ts';
import { gridLines } from './grid.ts';

const FORMATS = ['table', 'json', 'csv', 'xlsx'] as const;
type Format = (typeof FORMATS)[number];

/** A person at their own machine may ask for more than a server gives. */
const MAX_ROWS = 1_000_000;
const MAX_BYTES = 200_000_000;
const DEFAULT_SECONDS = QUERY_LIMITS.milliseconds / 1000;
const MAX_SECONDS = 86_400;

const sourceLines = ({ rows, buildId, tables }: TableQueryResult): string[] => [
  `${counted(rows.length, 'row')} from build ${shortBuildId(buildId)}`,
  ...tables.map(({ sqlName, locator, status }) => {
    return `  ${sqlName}: ${citationOf(locator)}${status === 'active' ? '' : ` (${status})`}`;
  }),
];

const tableLines = (style: Style, result: TableQueryResult): string[] => [
  ...gridLines(style, result.columns, result.rows),
  '',
  ...sourceLines(result).map(style.dim),
];

function formatOfFile(path: string): Format {
  const format = FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`);
  if (format) return format;
  throw invalidArgument(
    `The name ${path} does not tell its format.`,
    'End it in .csv, .xlsx or .json, or add --format.',
  );
}

async function fileOf(format: Format, result: TableQueryResult, sql: string): Promise<string | Uint8Array> {
  if (format === 'xlsx') return (await import('./xlsx-output.ts')).xlsxOf(result, sql);
  // Without a byte order mark, Excel does not read a CSV file as UTF-8.
  if (format === 'csv') return `\ufeff${csvOf(result)}`;
  if (format === 'json') return `${JSON.stringify(result)}\n`;
  const plain = { bold: String, dim: String, red: String, green: String, yellow: String, cyan: String };
  return `${tableLines(plain, result).join('\n')}\n`;
}

function save(path: string, content: string | Uint8Array): void {
  try {
    replaceDurably(path, content);
  } catch (cause) {
    if (!hasCode(cause, 'ENOENT', 'ENOTDIR', 'EISDIR')) throw cause;
    throw invalidArgument(`Cannot write ${path}.`, 'Name a file in a folder that exists.');
  }
}

function withHint(error: unknown): never {
  if (!hasCode(error, 'LORE_E_SQL_TIMEOUT')) throw error;
  throw new LoreError('LORE_E_SQL_TIMEOUT', messageOf(error), 'Narrow the query, or give it longer with --timeout.');
}

export default defineCommand({
  description: 'Runs one read-only SELECT, in the dialect of SQLite. `lore tables` lists the names to use.',
  arguments: [{ name: 'sql', help: 'The query, in quotes' }],
  flags: {
    limit: { value: 'rows', help: `The most rows to give (default: ${formatCount(DEFAULT_ROWS)})` },
    format: { value: 'format', choices: FORMATS, help: 'Default: table, or what the name of --output says' },
    output: { value: 'file', short: 'o', help: 'Write the result to this file' },
    force: { help: 'Replace the file if it exists' },
    timeout: { value: 'seconds', help: `Stop the query after this long (default: ${DEFAULT_SECONDS})` },
    build: BUILD_FLAG,
  },
  examples: [
    'lore query "SELECT sum(total) FROM orders"',
    'lore query "SELECT * FROM orders JOIN customers USING (customer_id)" --output ../report.xlsx',
  ],
  async run(input, context) {
    const sql = input.argument(0);
    const limit = input.integer('limit', { min: 1, max: MAX_ROWS });
    const seconds = input.integer('timeout', { min: 1, max: MAX_SECONDS }) ?? DEFAULT_SECONDS;
    const output = input.text('output');
    const path = output === undefined ? undefined : resolve(context.cwd, output);
    const format = input.choice('format', FORMATS) ?? (output === undefined ? 'table' : formatOfFile(output));
    if (format === 'xlsx' && !path) throw invalidArgument('A workbook cannot be printed.', 'Add --output result.xlsx.');
    if (path && fs.existsSync(path) && !input.has('force')) {
      throw invalidArgument(`${output} exists already.`, 'Choose another name, or add --force to replace it.');
    }

    const { runtime } = await openBuild(context, input.text('build'));
    const limits = { maxRows: MAX_ROWS, maxBytes: MAX_BYTES, milliseconds: seconds * 1000, signal: context.signal };
    const result = await runtime.queryTable({ sql, limit }, limits).catch(withHint);
    if (result.truncated) {
      const remedy =
        result.truncatedBy === 'rows' ? '--limit gives more' : `a result stops at ${formatBytes(MAX_BYTES)}`;
      context.note(`The query has more than these ${counted(result.rows.length, 'row')}: ${remedy}.`);
    }

    if (path) {
      save(path, await fileOf(format, result, sql));
      const { rows, ...rest } = result;
      return {
        json: { ...rest, output: path, rowCount: rows.length },
        human: [`Wrote ${output}`, ...sourceLines(result)],
      };
    }
    if (context.json || format === 'json') return { json: result, human: context.json ? [] : [JSON.stringify(result)] };
    if (format === 'table') return { json: result, human: tableLines(context.style, result) };
    context.note(sourceLines(result).join('\n'));
    return { json: result, human: csvOf(result) };
  },
});
