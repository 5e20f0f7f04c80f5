import { diffArrays } from 'diff';
import { isRecord } from '../../../../plumbing/json-text.ts';

export interface ValueChange {
  /** The way down to the value, such as `#2 › authority`. */
  field: string;
  before: unknown;
  after: unknown;
}

const isListOfRecords = (value: unknown): value is unknown[] | null | undefined =>
  value === undefined || value === null || (Array.isArray(value) && value.every(isRecord));

const areEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Aligned, so that an inserted item does not change all those after it. Each pair has its place, from 1. */
function differingItems(before: unknown[], after: unknown[]): [number, unknown, unknown][] {
  const pairs: [number, unknown, unknown][] = [];
  const parts = diffArrays(before, after, { comparator: areEqual });
  let place = 1;
  for (const [at, { added, removed, value }] of parts.entries()) {
    const [previous, next] = [parts[at - 1], parts[at + 1]];
    if (removed) {
      const replaced = next?.added ? next.value.length : 0;
      for (const [index, item] of value.entries()) if (index >= replaced) pairs.push([place + index, item, undefined]);
      continue;
    }
    const old = previous?.removed ? previous.value : [];
    if (added) for (const [index, item] of value.entries()) pairs.push([place + index, old[index], item]);
    place += value.length;
  }
  return pairs;
}

/** The smallest parts of a setting that differ. */
export function valueChanges(before: unknown, after: unknown, way: string[] = []): ValueChange[] {
  if (areEqual(before, after)) return [];
  if (isRecord(before) && isRecord(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key) => valueChanges(before[key], after[key], [...way, key]));
  }
  if (isListOfRecords(before) && isListOfRecords(after)) {
    const items = differingItems(before ?? [], after ?? []);
    return items.flatMap(([place, was, is]) => valueChanges(was, is, [...way, `#${place}`]));
  }
  return [{ field: way.join(' › '), before, after }];
}
