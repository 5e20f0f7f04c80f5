import * as z from 'zod/mini';
import type { SqlRow, Statement } from '../../../runtime/projection/sql.ts';

/** A local account has room for one of each resource. */
export const inventorySchema = z.object({
  database: z.optional(z.object({ uuid: z.string(), name: z.string() })),
  bucket: z.optional(z.string()),
  worker: z.optional(
    z.object({
      name: z.string(),
      script: z.string(),
      compatibilityDate: z.string(),
      bindings: z.array(
        z.union([
          z.object({ type: z.literal('d1'), name: z.string(), database_id: z.string() }),
          z.object({ type: z.literal('r2_bucket'), name: z.string(), bucket_name: z.string() }),
        ]),
      ),
    }),
  ),
});
export type Inventory = z.infer<typeof inventorySchema>;

/** Both reject with D1's message. */
export interface LocalDatabase {
  query(statements: Statement[]): Promise<{ results: SqlRow[]; meta: { rows_written: number; size_after: number } }[]>;
  /** The names of the columns come first. */
  raw(statement: Statement): Promise<unknown[][]>;
}

export interface LocalBucket {
  put(key: string, bytes: Uint8Array): Promise<unknown>;
  get(key: string): Promise<{ arrayBuffer(): Promise<ArrayBuffer> } | null>;
  delete(key: string): Promise<void>;
  list(options: { prefix: string; limit: number; cursor?: string }): Promise<{
    objects: { key: string; size: number }[];
    truncated: boolean;
    cursor?: string;
  }>;
}

/** What lies behind the stand-in for the REST API. */
export interface Platform {
  readonly inventory: Inventory;
  /** Stores the inventory, and resolves once its resources run. */
  change(inventory: Inventory): Promise<void>;
  database(): Promise<LocalDatabase>;
  bucket(): Promise<LocalBucket>;
}
