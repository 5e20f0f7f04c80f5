import { newerFormat } from '../../../objects/errors.ts';

/** The tables below, and the layout of packs. `spec/target.md` describes both. */
export const TARGET_FORMAT = 1;

export const CONTROL_TABLES = [
  `CREATE TABLE IF NOT EXISTS lore_builds (
    id TEXT PRIMARY KEY, step INTEGER NOT NULL, verified_at TEXT NOT NULL, capabilities TEXT NOT NULL,
    verification TEXT NOT NULL) WITHOUT ROWID`,
  `CREATE TABLE IF NOT EXISTS lore_packs (
    key TEXT NOT NULL UNIQUE, live INTEGER NOT NULL, ends TEXT NOT NULL, entries TEXT NOT NULL)`,
  `CREATE TABLE IF NOT EXISTS lore_slots (
    id INTEGER PRIMARY KEY, version TEXT NOT NULL, build TEXT, stamp TEXT NOT NULL)`,
  `CREATE TABLE IF NOT EXISTS lore_target (
    id INTEGER PRIMARY KEY CHECK (id = 1), format INTEGER NOT NULL, project TEXT NOT NULL,
    generation INTEGER NOT NULL DEFAULT 0, stack TEXT NOT NULL DEFAULT '[]', slot INTEGER,
    activated_at TEXT,
    step INTEGER NOT NULL DEFAULT 0, lease TEXT, lease_expires INTEGER NOT NULL DEFAULT 0,
    written_on TEXT, written INTEGER NOT NULL DEFAULT 0, worker TEXT,
    token_hash TEXT, probe_hash TEXT, probe_expires INTEGER NOT NULL DEFAULT 0)`,
];

/** Starts the name of each table of a slot. An ID is never used twice, so a late statement finds no other's table. */
export const slotPrefix = (slot: number): string => `lore_s${slot}_`;

export function slotOfTable(name: string): number | undefined {
  const digits = /^lore_s(\d+)_/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function refuseNewerTarget(format: unknown): void {
  if (typeof format === 'number' && format > TARGET_FORMAT) throw newerFormat('The target', format, TARGET_FORMAT);
}

/** The newest first, so that an object which was uploaded again is read from its new copy. */
export const LIVE_PACKS = 'SELECT key, ends, entries FROM lore_packs WHERE live ORDER BY rowid DESC';
