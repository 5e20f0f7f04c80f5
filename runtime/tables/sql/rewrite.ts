import type { Table } from '../../../objects/kinds/table.ts';
import type { CheckedQuery } from './guard.ts';

export interface Binding {
  /** As the query writes it. */
  name: string;
  cells: string;
  table: Table;
}

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** `main.` keeps a part of the user's WITH from standing in for the cells. SQLite plans this as the table itself. */
function definitionOf({ name, cells, table: { columns } }: Binding): string {
  const names = columns.map((column) => quoted(column.name));
  const sources = columns.map((_, index) => `c${index}`);
  return `${quoted(name)}(${names.join(', ')}) AS NOT MATERIALIZED (SELECT ${sources.join(', ')} FROM main.${cells})`;
}

function withLimit({ text, select }: CheckedQuery, rows: number): string {
  const last = select.compounds?.at(-1)?.select ?? select.select;
  if (!select.limit) return last.type === 'SelectValues' ? text : `${text} LIMIT ${rows}`;
  const { offset, length } = select.limit.expr.span;
  const asked = text.slice(offset, offset + length);
  // A negative limit means none.
  const capped = `(SELECT CASE WHEN n < 0 OR n > ${rows} THEN ${rows} ELSE n END FROM (SELECT (${asked}) + 0 AS n))`;
  const limit = /^\d+$/.test(asked) ? Math.min(Number(asked), rows) : capped;
  return `${text.slice(0, offset)} ${limit} ${text.slice(offset + length)}`;
}

/**
 * The user's statement with its tables defined in front, and at most `rows` rows. It is not wrapped in another
 * SELECT, which would rename repeated columns and owe nothing to its ORDER BY.
 */
export function rewrite(query: CheckedQuery, bindings: Binding[], rows: number): string {
  const text = withLimit(query, rows);
  const definitions = bindings.map(definitionOf);
  const [firstPart] = query.select.with?.ctes ?? [];
  if (firstPart) return `WITH RECURSIVE ${[...definitions, text.slice(firstPart.tblName.span.offset)].join(', ')}`;
  const body = text.slice(query.select.select.span.offset);
  return definitions.length > 0 ? `WITH ${definitions.join(', ')} ${body}` : body;
}
