import { LoreError } from '../../../objects/errors.ts';
import { jsonIn, numberIn, optionalTextIn, textIn } from '../../../runtime/projection/rows.ts';
import type { Sql } from '../../../runtime/projection/sql.ts';
import { type PackIndex, packIndexIn } from '../storage/pack.ts';
import { LIVE_PACKS, refuseNewerTarget } from '../storage/schema.ts';

export interface Slot {
  id: number;
  /** Empty until its tables exist, and once it is known to be unsound. */
  version: string;
  /** Null while it is being written. */
  build: string | null;
}

export interface TargetState {
  project: string;
  /** Rises with each activation. */
  generation: number;
  /** The active build first. */
  stack: string[];
  activeSlot: Slot | undefined;
  activatedAt: string | null;
  /** Rises with each call that writes under a lease. */
  step: number;
  /** Absent once it has run out. */
  lease: { holder: string; secondsLeft: number } | undefined;
  rowsWrittenToday: number;
  /** The digest of the Worker's script. */
  worker: string | null;
  hasToken: boolean;
  /** Whether the Worker serves the whole stack. */
  pastBuilds: boolean;
  slots: Slot[];
  /** Those that passed verification, the latest first. */
  builds: { id: string; verifiedAt: string }[];
  /** The names of all tables and views. */
  tables: { name: string; type: string }[];
}

const STATE = [
  `SELECT *, lease_expires - unixepoch() AS seconds_left, iif(written_on = date(), written, 0) AS written_today
    FROM lore_target`,
  'SELECT id, version, build FROM lore_slots ORDER BY id',
  'SELECT id, verified_at FROM lore_builds ORDER BY step DESC',
  "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY rowid",
];

const notSetUp = () =>
  new LoreError('LORE_E_REMOTE', 'The database of the target is not set up.', 'Run `lore target add cloudflare`.');

/** One call. Packs are the bulk of it, so they are read only on request. */
export async function readState(database: Sql, { withPacks = false } = {}) {
  const statements = [...STATE, ...(withPacks ? [LIVE_PACKS] : [])].map((sql) => ({ sql }));
  const [[row] = [], slotRows = [], builds = [], tables = [], packRows = []] = await database
    .read(statements)
    .catch((error: unknown) => {
      throw error instanceof LoreError && error.message.includes('no such table') ? notSetUp() : error;
    });
  if (!row) throw notSetUp();
  refuseNewerTarget(row.format);
  const slots = slotRows.map((slot) => ({
    id: numberIn(slot, 'id'),
    version: textIn(slot, 'version'),
    build: optionalTextIn(slot, 'build'),
  }));
  const [holder, secondsLeft] = [optionalTextIn(row, 'lease'), numberIn(row, 'seconds_left')];
  const state: TargetState = {
    project: textIn(row, 'project'),
    generation: numberIn(row, 'generation'),
    stack: jsonIn<string[]>(row, 'stack'),
    activeSlot: slots.find(({ id }) => id === row.slot),
    activatedAt: optionalTextIn(row, 'activated_at'),
    step: numberIn(row, 'step'),
    lease: holder !== null && secondsLeft > 0 ? { holder, secondsLeft } : undefined,
    rowsWrittenToday: numberIn(row, 'written_today'),
    worker: optionalTextIn(row, 'worker'),
    hasToken: row.token_hash !== null,
    pastBuilds: row.past_builds === 1,
    slots,
    builds: builds.map((build) => ({ id: textIn(build, 'id'), verifiedAt: textIn(build, 'verified_at') })),
    tables: tables.map((table) => ({ name: textIn(table, 'name'), type: textIn(table, 'type') })),
  };
  const packs: PackIndex[] = packRows.map(packIndexIn);
  return { state, packs };
}
