import type { GuardedQuery, QueryRows } from '../../../runtime/tables/sql/engine.ts';

export interface Job {
  /** The slot's file. */
  path: string;
  query: Omit<GuardedQuery, 'signal'>;
}

/** The child says `ready` once, and then answers each job. `errcode` is SQLite's. */
export type Reply = 'ready' | { result: QueryRows } | { failure: { message: string; errcode: number | undefined } };

/** The child ends itself past this much memory. */
export const MAX_MEMORY_BYTES = 1024 * 1024 * 1024;
