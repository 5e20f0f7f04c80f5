const FIXED_WIDTH_FONT =
  /\bmono(?:space)?\b|\bcode\b|courier|consolas|menlo|monaco|inconsolata|cascadia|lucida (?:console|sans typewriter)/i;
/** A longer line is a paragraph of prose, typed in a typewriter's font. */
const MAX_LINE_LENGTH = 200;

export const isFixedWidth = (font: string | undefined): boolean => FIXED_WIDTH_FONT.test(font ?? '');

export const indentOf = (line: string): number => line.search(/[^ \t\xa0]/);

/** Whether `text` has short lines at several indents, which Markdown keeps only in a code block. */
export function isIndented(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return new Set(lines.map(indentOf)).size > 1 && lines.every(({ length }) => length <= MAX_LINE_LENGTH);
}

/** The runs of neighbours that all pass `test`. */
export function runsWhere<Item>(items: Item[], test: (item: Item) => boolean): Item[][] {
  const runs: Item[][] = [[]];
  for (const item of items) {
    if (test(item)) runs.at(-1)?.push(item);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs.filter(({ length }) => length > 0);
}
