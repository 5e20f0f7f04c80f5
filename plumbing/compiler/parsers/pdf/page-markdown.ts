import { BlockWriter } from '../conversion/block-writer.ts';
import { heading, inlineText, paragraph, quote } from '../conversion/markdown-syntax.ts';
import type { Hyphens } from './hyphens.ts';
import type { Line } from './lines.ts';
import { BULLET, isTabular, paragraphText } from './paragraphs.ts';

const NUMBERED = /^(\d{1,3}[.)])[ \t]+(?=\S)/;
const MAX_CELL_CHARACTERS = 120;

const EMPTY_CELL = /(?<=^|\t)(?=\t)/gm;

const inline = (plain: string): string => plain.replace(/[^\n\t]+/g, inlineText).replace(EMPTY_CELL, '_');

const isCell = (lines: Line[]): boolean => lines.reduce((sum, { text }) => sum + text.length, 0) <= MAX_CELL_CHARACTERS;

/** Whether two paragraphs stand side by side, as the cells of a row do when their text wraps. */
function standsBeside(left: Line[], right: Line[]): boolean {
  const [last, first] = [left.at(-1), right[0]];
  if (!last || !first || left[0]?.depth || first.depth || last.direction !== first.direction) return false;
  const overlaps = first.baseline <= last.baseline + 1 && (right.at(-1)?.baseline ?? 0) >= (left[0]?.baseline ?? 0) - 1;
  return overlaps && first.start > last.end && (isCell(left) || isCell(right));
}

/** The paragraphs as text, with the cells of a row joined by tabs. */
function rowsOf(paragraphs: Line[][], hyphens: Hyphens): { first: Line; text: string }[] {
  const rows: { first: Line; text: string }[] = [];
  for (const [index, lines] of paragraphs.entries()) {
    const [first, row] = [lines[0], rows.at(-1)];
    const text = paragraphText(lines, hyphens);
    if (row && !BULLET.test(text) && standsBeside(paragraphs[index - 1] ?? [], lines)) row.text += `\t${text}`;
    else if (first) rows.push({ first, text });
  }
  return rows;
}

/** Gives each list item in turn its level: one below the last item that starts a little to its left. */
function listLevels(): (item: Line) => number {
  let open: number[] = [];
  return ({ start, end, size, isRightToLeft }) => {
    const indent = isRightToLeft ? -end : start;
    open = [...open.filter((outer) => indent - outer > size * 0.8 && indent - outer < size * 10), indent];
    return open.length - 1;
  };
}

export function pageMarkdown(paragraphs: Line[][], comments: string[], hyphens: Hyphens): string {
  const writer = new BlockWriter();
  const levelOf = listLevels();
  let table: string[] = [];
  const endTable = () => {
    writer.add(paragraph(inline(table.join('\n'))));
    table = [];
  };
  for (const { first, text } of rowsOf(paragraphs, hyphens)) {
    if (!first.depth && isTabular({ text }) && !/^[•●]/.test(text)) {
      table.push(text);
      continue;
    }
    endTable();
    const [marker, number = ''] = NUMBERED.exec(text) ?? BULLET.exec(text) ?? [];
    if (first.depth) writer.add(heading(first.depth, inlineText(text)));
    else if (marker) writer.addItem(levelOf(first), number, inline(text.slice(marker.length)));
    else writer.add(paragraph(inline(text)));
  }
  endTable();
  for (const comment of comments) writer.add(quote(`Comment: ${inlineText(comment)}`));
  return writer.toString();
}
