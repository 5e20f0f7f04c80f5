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

/** The unused row IDs after each page of a new table. */
const ROOM = 2 ** 24;

/** The further a patch has had to reach, the more room it must leave, so that it is not soon needed again. */
const roomNeeded = (reach: number): number => Math.min((16 * reach) ** 3, ROOM / 4);

interface Spot {
  page: PageLink;
  /** The page as it is held, for as long as it may stay. */
  held: HeldPage | undefined;
  start: number | undefined;
}

/** Spreads the spots from `first` on that have no start, and as many neighbours as it takes to find them room. */
function spread(spots: Spot[], first: number): void {
  for (let [from, to, reach] = [first, first, 0]; ; [from, to, reach] = [Math.max(0, from - 1), to + 1, reach + 1]) {
    while (to < spots.length && spots[to]?.start === undefined) to++;
    const run = spots.slice(from, to);
    const rows = run.reduce((sum, { page }) => sum + page.count, 0);
    const [before, gaps] = [spots[from - 1], run.length + 1];
    const ceiling = spots[to]?.start;
    const floor = before
      ? (before.start ?? 0) + before.page.count
      : (ceiling ?? rows + gaps * ROOM) - rows - gaps * ROOM;
    const room = ceiling === undefined ? ROOM : Math.floor((ceiling - floor - rows) / gaps);
    if (room < roomNeeded(reach)) continue;

    let start = floor + room;
    for (const spot of run) {
      [spot.held, spot.start] = [undefined, start];
      start += spot.page.count + room;
    }
    return;
  }
}

/**
 * Gives new pages row IDs between those of the pages that stay. Row IDs then rise in source order, so a query gives
 * one answer however its table was made.
 */
export function placePages(held: HeldPage[], pages: PageLink[]): Placement {
  const pairs = align(
    held.map(({ page }) => page),
    pages.map(({ rows }) => rows.id),
  );
  const staying = new Map(pairs.map(([before, after]) => [after, held[before]]));
  const spots = pages.map((page, at): Spot => ({ page, held: staying.get(at), start: staying.get(at)?.start }));
  for (const [at, { start }] of spots.entries()) if (start === undefined) spread(spots, at);

  const kept = new Set(spots.map((spot) => spot.held));
  return {
    removed: held.filter((page) => !kept.has(page)),
    added: spots.filter((spot) => !spot.held).map(({ page, start = 0 }) => ({ page, start })),
  };
}
