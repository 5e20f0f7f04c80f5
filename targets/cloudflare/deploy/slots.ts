import { PROJECTION_VERSION, schemaStatements } from '../../../runtime/projection/schema.ts';
import { slotOfTable, slotPrefix } from '../storage/schema.ts';
import type { Slot, TargetState } from './state.ts';
import { schemaChange, type Write, write } from './writes.ts';

/** The analyser follows the Unicode tables of the machine that deploys. */
const SLOT_VERSION = `${PROJECTION_VERSION}, unicode ${process.versions.unicode}`;

export interface SlotChoice {
  id: number;
  /** Absent if the slot has to be made. */
  existing: Slot | undefined;
  /** The slots that remain. */
  kept: number[];
}

/** Takes the slot that holds `build`, else an idle one, else a new one: never that of the active or previous build. */
export function chooseSlot(state: TargetState, build: string, { afresh = false } = {}): SlotChoice {
  const { activeSlot, stack } = state;
  const usable = state.slots.filter(({ version }) => version === SLOT_VERSION && !afresh);
  const previous = usable.find((slot) => slot.build === stack[1] && slot !== activeSlot);
  const idle = usable.filter((slot) => slot !== activeSlot && slot !== previous);
  const existing =
    [...usable]
      .sort((a, b) => Number(b === activeSlot) - Number(a === activeSlot))
      .find((slot) => slot.build === build) ??
    idle.find((slot) => slot.build === null) ??
    idle[0];
  const id = existing?.id ?? state.step + 1;
  return { id, existing, kept: [id, ...[activeSlot, ...usable].flatMap((slot) => slot?.id ?? [])] };
}

/** A slot is struck off before its tables go, so tables that are left over belong to no slot, and go the next time. */
export function dropOtherSlots({ slots, tables }: TargetState, kept: number[]): Write[] {
  const isDropped = (slot: number | undefined) => slot !== undefined && !kept.includes(slot);
  return [
    ...slots
      .filter(({ id }) => isDropped(id))
      .map(({ id }) => write((held) => `DELETE FROM lore_slots WHERE id = ${id} AND ${held}`)),
    ...tables
      .filter(({ name }) => isDropped(slotOfTable(name)))
      .map(({ name, type }) => schemaChange(`DROP ${type} IF EXISTS "${name.replaceAll('"', '""')}"`)),
  ];
}

/** The slot's `state` is a view of its row in `lore_slots`. It is made first, so the table of that name is not. */
export function createSlot(id: number): Write[] {
  const prefix = slotPrefix(id);
  const view = `CREATE VIEW IF NOT EXISTS ${prefix}state AS SELECT version, build, stamp FROM lore_slots WHERE id = ${id}`;
  return [
    ...[view, ...schemaStatements(prefix)].map(schemaChange),
    write((held) => `INSERT OR IGNORE INTO lore_slots SELECT ${id}, ?, NULL, '' WHERE ${held}`, SLOT_VERSION),
  ];
}

const updateSlot = (id: number, assignments: string, ...params: string[]): Write =>
  write((held) => `UPDATE lore_slots SET ${assignments} WHERE id = ${id} AND ${held}`, ...params);

/** From here on, a request that still reads the slot finds that it has moved. */
export const emptySlot = (id: number): Write => updateSlot(id, "build = NULL, stamp = ''");

export const sealSlot = (id: number, build: string): Write =>
  updateSlot(id, 'build = ?, stamp = ?', build, crypto.randomUUID());

/** The next deploy drops it. */
export const condemnSlot = (id: number): Write => updateSlot(id, "version = '', build = NULL, stamp = ''");
