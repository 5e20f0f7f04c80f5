import type { ListSourcesResult } from '../../../../runtime/sdk/types.ts';

export type Source = ListSourcesResult['sources'][number];

export interface TreeRow {
  path: string;
  name: string;
  /** From 1. */
  level: number;
  position: number;
  siblings: number;
  /** Absent for a folder. */
  source: Source | undefined;
  files: number;
  isOpen: boolean;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** The rows to be seen under `prefix`, folders first. A closed folder costs nothing below it. */
export function treeRows(sources: Source[], isOpen: (folder: string) => boolean, prefix = '', level = 1): TreeRow[] {
  const entries = [...Map.groupBy(sources, ({ path }) => path.slice(prefix.length).split('/', 1)[0] ?? '')]
    .map(([name, below]) => ({ name, below, source: below[0]?.path === prefix + name ? below[0] : undefined }))
    .sort((a, b) => Number(Boolean(a.source)) - Number(Boolean(b.source)) || byName(a.name, b.name));
  return entries.flatMap(({ name, below, source }, at) => {
    const path = prefix + name;
    const place = { level, position: at + 1, siblings: entries.length };
    const row = { path, name, source, ...place, files: below.length, isOpen: !source && isOpen(path) };
    return row.isOpen ? [row, ...treeRows(below, isOpen, `${path}/`, level + 1)] : [row];
  });
}
