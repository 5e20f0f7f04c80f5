import type { Capability } from '../../objects/kinds/build.ts';

export const TARGET_CAPABILITIES: Capability[] = ['lexical-search', 'structured-context', 'table-query'];

/** Cloudflare's documented limits, as of December 2026. Local mode enforces only some of them. */
export const LIMITS = {
  columns: 100,
  parameters: 100,
  statementBytes: 100_000,
  /** A row, or one value, bound parameters included. */
  rowBytes: 2_000_000,
  objectKeyBytes: 1024,
  uploadBytes: 300_000_000,
  apiCalls: 1200,
  apiWindowMs: 5 * 60 * 1000,
} as const;

export const TIERS = ['free', 'paid'] as const;
export type Tier = (typeof TIERS)[number];

export const TIER_LIMITS: Record<Tier, { databaseBytes: number; dailyRows: number }> = {
  free: { databaseBytes: 500_000_000, dailyRows: 100_000 },
  paid: { databaseBytes: 10_000_000_000, dailyRows: Number.POSITIVE_INFINITY },
};

/** A limit that a deploy would break. */
export interface Breach {
  limit: 'columns' | 'row-size' | 'daily-writes' | 'database-size';
  message: string;
}

const encoder = new TextEncoder();
export const utf8Length = (text: string): number => encoder.encode(text).length;
