import type { Locator } from '../../runtime/contracts/common.ts';

/** Where a passage stands in its file, as its reader would look for it. */
export function positionOf({ lineStart, lineEnd, page, slide, cell, turn, sheet, cellRange }: Locator): string {
  const places = Object.entries({ page, slide, cell, turn }).flatMap(([kind, at]) => (at ? [`${kind} ${at}`] : []));
  const lines = lineStart === lineEnd || !lineEnd ? `line ${lineStart}` : `lines ${lineStart}-${lineEnd}`;
  return [...places, [sheet, cellRange].filter(Boolean).join('!'), lineStart ? lines : ''].filter(Boolean).join(', ');
}
