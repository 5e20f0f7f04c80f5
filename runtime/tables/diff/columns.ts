import type { Column } from '../../../objects/kinds/table.ts';
import type { ColumnChange } from '../../contracts/table-diff.ts';
import { align, type Pair } from '../alignment.ts';

export interface ColumnDiff {
  changes: ColumnChange[];
  /** The columns that both sides have, in their new order. */
  shared: Pair[];
}

const summaryOf = ({ name, type, unit }: Column) => ({ name, type, ...(unit && { unit }) });

/** Columns pair by name. One that takes the place and the type of one that went is taken to be renamed. */
export function diffColumns(old: Column[], fresh: Column[]): ColumnDiff {
  const oldPlaces = new Map(old.map(({ name }, at) => [name, at]));
  const freshNames = new Set(fresh.map(({ name }) => name));
  const shared = fresh.flatMap(({ name, type }, at): Pair[] => {
    const replaced = old[at];
    const isRenamed = replaced?.type === type && !freshNames.has(replaced.name);
    const before = oldPlaces.get(name) ?? (isRenamed ? at : undefined);
    return before === undefined ? [] : [[before, at]];
  });
  const origins = new Map(shared.map(([before, after]) => [after, before]));
  const inOrder = align(
    old.map((_, at) => String(at)),
    fresh.map((_, at) => String(origins.get(at))),
  );
  const unmoved = new Set(inOrder.map(([, after]) => after));
  const kept = new Set(origins.values());

  const changes = fresh.flatMap((column, at): ColumnChange[] => {
    const origin = old[origins.get(at) ?? -1];
    if (!origin) return [{ change: 'added', after: summaryOf(column) }];
    const [before, after] = [summaryOf(origin), summaryOf(column)];
    if (!unmoved.has(at)) return [{ change: 'changed', before, after, moved: true }];
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ change: 'changed', before, after }];
  });
  const removed = old.filter((_, at) => !kept.has(at));
  return {
    changes: [...changes, ...removed.map((column) => ({ change: 'removed' as const, before: summaryOf(column) }))],
    shared,
  };
}
