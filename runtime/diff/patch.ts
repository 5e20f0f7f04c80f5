import { structuredPatch } from 'diff';

/** The search for the shortest patch is quadratic in its length. */
const MAX_EDITED_LINES = 2000;

function wholeReplacement(before: string, after: string): string {
  const [old = [], fresh = []] = [before, after].map((text) =>
    text === '' ? [] : text.replace(/\n$/, '').split('\n'),
  );
  const header = `@@ -${Math.min(1, old.length)},${old.length} +${Math.min(1, fresh.length)},${fresh.length} @@`;
  return `${[header, ...old.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)].join('\n')}\n`;
}

/** The hunks of a unified diff. A text that is mostly rewritten is shown as replaced whole. */
export function unifiedHunks(before: string, after: string): string {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITED_LINES });
  if (!patch) return wholeReplacement(before, after);
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  return patch.hunks
    .map((hunk) => {
      const header = `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`;
      return `${[header, ...hunk.lines].join('\n')}\n`;
    })
    .join('');
}
