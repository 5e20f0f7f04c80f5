import { LoreError } from '../../objects/errors.ts';
import type { SqlRow } from './sql.ts';

export const invalidProjection = (reason: string, options?: ErrorOptions): LoreError =>
  new LoreError(
    'LORE_E_PROJECTION_INVALID',
    `The search index is not valid: ${reason}.`,
    'Delete .lore/cache, or deploy again. The index is made again from the build.',
    options,
  );

/** The slot no longer holds what the request began with. Whoever chose the slot chooses again. */
export class SlotMoved extends Error {}

export function textIn(row: SqlRow | undefined, column: string): string {
  const value = row?.[column];
  if (typeof value !== 'string') throw invalidProjection(`${column} is not text`);
  return value;
}

export const optionalTextIn = (row: SqlRow | undefined, column: string): string | null =>
  row?.[column] === null ? null : textIn(row, column);

export function numberIn(row: SqlRow | undefined, column: string): number {
  const value = row?.[column];
  if (typeof value !== 'number') throw invalidProjection(`${column} is not a number`);
  return value;
}

/** For JSON that the materialiser wrote, or that the statement itself made, and so is of the type asked for. */
export function jsonIn<Value>(row: SqlRow | undefined, column: string): Value {
  const text = optionalTextIn(row, column) ?? 'null';
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw invalidProjection(`${column} is not JSON`, { cause });
  }
}
