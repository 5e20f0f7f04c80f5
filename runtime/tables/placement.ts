import type { PageLink } from '../../objects/kinds/table.ts';
import { align } from './alignment.ts';

/** A page that a SQL table holds, in the row IDs from `start` on. */
export interface HeldPage {
  id: number;
  page: string;
  start: number;
  count: number;
}

export interface Placement {
  removed: HeldPage[];
  added: { page: PageLink; start: number }[];
}

/** The unused row IDs after each page of a new table, and the fewest that a patch may leave. */
const ROOM = 2 ** 24;
const LEAST_ROOM = 2 ** 8;

/**
 * Gives new pages row IDs between those of the pages that stay. Row IDs then rise in source order, so a query gives
 * one answer however its table was made. Where the room has run out, the next page moves too, and brings its own.
 */
export function placePages(held: HeldPage[], pages: PageLink[]): Placement {
  const pairs = align(
    held.map(({ page }) => page),
    pages.map(({ rows }) => rows.id),
  );
  const staying = new Map(pairs.map(([before, after]) => [after, held[before]]));
  const removed = new Set(held);
  const added: Placement['added'] = [];
  let waiting: PageLink[] = [];
  let waitingRows = 0;
  let floor: number | undefined;

  function placeWaiting(from: number, room: number): void {
    let start = from + room;
    for (const page of waiting) {
      added.push({ page, start });
      start += page.count + room;
    }
    [waiting, waitingRows] = [[], 0];
  }

  for (const [index, page] of pages.entries()) {
    const same = staying.get(index);
    const gaps = waiting.length + 1;
    const from = floor ?? (same?.start ?? 0) - waitingRows - gaps * ROOM;
    const room = same ? Math.floor((same.start - from - waitingRows) / gaps) : 0;
    if (same && (waiting.length === 0 || room >= LEAST_ROOM)) {
      placeWaiting(from, room);
      removed.delete(same);
      floor = same.start + same.count;
    } else {
      waiting.push(page);
      waitingRows += page.count;
    }
  }
  placeWaiting(floor ?? 0, ROOM);
  return { removed: [...removed], added };
}
