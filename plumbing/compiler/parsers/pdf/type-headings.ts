import { LETTER, RIGHT_TO_LEFT, startsInLowerCase, UNSPACED } from './characters.ts';
import type { Line } from './lines.ts';
import { roundedSize } from './page.ts';
import { BULLET } from './paragraphs.ts';

const MAX_CHARACTERS = 150;
const CAPTION = /^(?:table|figure|fig\.) ?\d/i;

function isHeading(lines: Line[], next: Line | undefined, bodySize: number): boolean {
  const [first] = lines;
  const text = lines.map((line) => line.text).join(' ');
  // A slanted line is a watermark.
  if (!first?.direction.includes(0) || lines.length > 3 || text.length > MAX_CHARACTERS || text.length < 2)
    return false;
  if (/[.,;。、]$/.test(text) || startsInLowerCase(text) || BULLET.test(text) || CAPTION.test(text)) return false;
  const hasWords = [LETTER, UNSPACED, RIGHT_TO_LEFT, /[\u0900-\u0dff\uac00-\ud7a3]/].some((script) =>
    script.test(text),
  );
  if (!hasWords || text.replace(/^[\d.]+\t/, '').includes('\t')) return false;
  if (first.size >= bodySize * 1.15) return true;
  const leadsProse = next !== undefined && !next.isBold && next.text.length > 30 && !next.text.includes('\t');
  return lines.length === 1 && first.isBold && first.size >= bodySize * 0.95 && leadsProse;
}

/** For a file with no outline: short paragraphs in larger or bold type are headings, and larger ones rank higher. */
export function markHeadingsByType(paragraphs: Line[][], bodySize: number): void {
  const openings = paragraphs.flatMap(
    (lines, index) => (isHeading(lines, paragraphs[index + 1]?.[0], bodySize) && lines[0]) || [],
  );
  const sizes = [...new Set(openings.map(roundedSize))].sort((a, b) => b - a);
  for (const line of openings) line.depth = sizes.indexOf(roundedSize(line)) + 1;
}
