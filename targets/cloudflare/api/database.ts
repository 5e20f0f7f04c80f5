import * as z from 'zod/mini';
import type { Sql, SqlRow, Statement } from '../../../runtime/projection/sql.ts';
import { ApiError } from './api-error.ts';
import type { ApiClient, Call } from './client.ts';

const resultsSchema = z.array(
  z.object({
    success: z.optional(z.boolean()),
    results: z.nullish(z.array(z.record(z.string(), z.unknown()))),
    meta: z.optional(z.object({ rows_written: z.optional(z.number()), size_after: z.optional(z.number()) })),
  }),
);

const rawSchema = z.tuple([
  z.object({ results: z.object({ columns: z.array(z.string()), rows: z.array(z.array(z.unknown())) }) }),
]);

/** The API documents parameters as strings. */
const asSent = ({ sql, params = [] }: Statement) => ({
  sql,
  params: params.map((value) => {
    if (value === null) throw new TypeError('D1 takes no null parameter over REST');
    return String(value);
  }),
});

/** A D1 database over the REST API. A batch runs in order and stops at an error, but may not be atomic. */
export class RemoteDatabase implements Sql {
  /** As D1 reports them. */
  rowsWritten = 0;
  /** As of the last call. */
  sizeBytes = 0;
  readonly #client: ApiClient;
  readonly #path: string;

  constructor(client: ApiClient, accountId: string, databaseId: string) {
    this.#client = client;
    this.#path = `/accounts/${accountId}/d1/database/${databaseId}`;
  }

  read(statements: Statement[]): Promise<SqlRow[][]> {
    return this.run(statements);
  }

  /** Keeps the order of the columns, and names that repeat. */
  async raw(sql: string): Promise<{ columns: string[]; rows: unknown[][] }> {
    const [{ results }] = await this.#client.call(
      { method: 'POST', path: `${this.#path}/raw`, json: { sql } },
      rawSchema,
    );
    return results;
  }

  async run(statements: Statement[], { isLastWord = false } = {}): Promise<SqlRow[][]> {
    if (statements.length === 0) return [];
    const call: Call = {
      method: 'POST',
      path: `${this.#path}/query`,
      json: { batch: statements.map(asSent) },
      isLastWord,
    };
    const results = await this.#client.call(call, resultsSchema);
    if (results.length !== statements.length || results.some(({ success }) => success === false)) {
      throw new ApiError(call, { status: 200, reason: 'not every statement succeeded' });
    }
    for (const { meta } of results) {
      this.rowsWritten += meta?.rows_written ?? 0;
      this.sizeBytes = meta?.size_after ?? this.sizeBytes;
    }
    return results.map((result) => result.results ?? []);
  }
}
