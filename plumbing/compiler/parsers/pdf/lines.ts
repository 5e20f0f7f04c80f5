import { scriptMark } from '../conversion/markdown-syntax.ts';
import { centreOf, withAccents, withPoints } from './accents.ts';
import { LETTER, RIGHT_TO_LEFT, UNSPACED } from './characters.ts';
import type { Glyph } from './glyphs.ts';
import { withoutOverprint } from './overprint.ts';
import { inReadingOrder } from './reading-order.ts';

/** In ems. */
const WORD_GAP = 0.13;
const COLUMN_GAP = 1.5;
const UNSPACED_GAP = 0.7;
const CELL_GAP = 0.18;
/** Where words are parted by gaps alone, as TeX parts them. */
const CELL_GAP_WITHOUT_SPACES = 0.55;
/** The dots that lead from an entry to its page number or amount. */
const DOT_LEADER = /(?<=[^. ]) ?(?:\. ?){7,}\t?(?=[^. ])/g;

/** A part of a line between gaps that are wider than a space. */
export type Span = Pick<Glyph, 'text' | 'start' | 'end'>;

/** A line of text, in which a tab stands for a gap as wide as those between a table's columns. */
export interface Line extends Omit<Glyph, 'isAnnotation'> {
  isRightToLeft: boolean;
  isMonospaced: boolean;
  /** None in a line with right-to-left text. */
  spans: Span[];
  /** Set when the line is a heading. */
  depth?: number;
}

interface PageHabits {
  isRightToLeft: boolean;
  drawsSpaces: boolean;
}

export const median = (values: number[]): number | undefined => values.toSorted((a, b) => a - b)[values.length >> 1];

const isInked = (glyph: Glyph): boolean => glyph.text !== ' ';
const sharesLine = (a: Glyph, b: Glyph): boolean =>
  a.direction === b.direction &&
  Math.abs(a.baseline - b.baseline) < Math.min(Math.max(a.size, b.size) * 0.6, Math.min(a.size, b.size) * 0.9);

/** A form field joins the line of its label, which starts before it or just after. */
const labels = (first: Glyph | undefined, field: Glyph): boolean =>
  first !== undefined && sharesLine(first, field) && first.start < field.end + field.size * 2;

/** Glyphs that are drawn one after another on one baseline. The order of drawing is what keeps columns apart. */
function rowsOf(glyphs: Glyph[]): Glyph[][] {
  const rows: { anchor: Glyph; glyphs: Glyph[] }[] = [];
  let row: (typeof rows)[number] | undefined;
  for (const glyph of glyphs) {
    if (!row || !sharesLine(row.anchor, glyph)) {
      if (!isInked(glyph)) continue;
      row = glyph.isAnnotation ? rows.findLast((other) => labels(other.glyphs[0], glyph)) : undefined;
      if (!row) {
        row = { anchor: glyph, glyphs: [] };
        rows.push(row);
      }
    }
    row.glyphs.push(glyph);
    if (isInked(glyph) && glyph.size > row.anchor.size * 0.85) row.anchor = glyph;
  }
  return rows.map((found) => found.glyphs);
}

/** Orders whole runs, never single glyphs, so that two texts that overlap are not shuffled together. */
function leftToRight(glyphs: Glyph[]): Glyph[] {
  const runs: Glyph[][] = [];
  for (const [index, glyph] of glyphs.entries()) {
    const previous = glyphs[index - 1];
    const follows =
      previous?.isAnnotation === glyph.isAnnotation &&
      glyph.start > previous.start - glyph.size &&
      glyph.start < previous.end + glyph.size;
    if (follows) runs.at(-1)?.push(glyph);
    else runs.push([glyph]);
  }
  const inked = runs.filter((run) => run.some(isInked));
  return inked.sort((a, b) => (a[0]?.start ?? 0) - (b[0]?.start ?? 0)).flat();
}

/** The extra space between all letters of a line, as in a spaced-out title, in ems. */
function trackingOf(glyphs: Glyph[]): number {
  const gaps: number[] = [];
  for (const [index, glyph] of glyphs.entries()) {
    const previous = glyphs[index - 1];
    if (previous && LETTER.test(previous.text) && LETTER.test(glyph.text))
      gaps.push((glyph.start - previous.end) / glyph.size);
  }
  const usual = gaps.length < 4 ? 0 : (median(gaps) ?? 0);
  return usual > 0 && usual < 0.6 ? usual : 0;
}

function piecesOf(glyphs: Glyph[]): string[] {
  const tracking = trackingOf(glyphs);
  const pieces: string[] = [];
  let previous: Glyph | undefined;
  let reached = Number.NEGATIVE_INFINITY;
  let spaced = false;
  for (const glyph of glyphs) {
    if (!isInked(glyph)) {
      spaced = true;
      continue;
    }
    if (previous) {
      const gap = (glyph.start - reached) / Math.max(glyph.size, previous.size);
      const least = UNSPACED.test(glyph.text) && UNSPACED.test(previous.text) ? UNSPACED_GAP : WORD_GAP + tracking;
      const lift = (previous.baseline - glyph.baseline) / previous.size;
      if (gap > COLUMN_GAP) pieces.push('\t');
      else if (spaced || gap > least || (gap < -COLUMN_GAP && glyph.start < previous.start)) pieces.push(' ');
      else if (glyph.size < previous.size * 0.9 && Math.abs(lift) > 0.1) {
        const script = /^[-+\u2212]$/.test(glyph.text) ? `${glyph.text}0` : glyph.text;
        pieces.push(scriptMark(pieces.slice(-4).join(''), script, lift > 0 ? 'super' : 'sub'));
      } else if (
        previous.size < glyph.size * 0.9 &&
        lift < -0.1 &&
        pieces.length < 4 &&
        /^\d{1,3}$/.test(pieces.join(''))
      ) {
        // The number of a footnote, before its first word.
        pieces.push(' ');
      }
    }
    pieces.push(glyph.text);
    reached = previous && glyph.start > previous.start - glyph.size ? Math.max(reached, glyph.end) : glyph.end;
    previous = glyph;
    spaced = false;
  }
  return pieces;
}

function spansOf(glyphs: Glyph[], { drawsSpaces }: PageHabits): Span[] {
  const least = (drawsSpaces ? CELL_GAP : CELL_GAP_WITHOUT_SPACES) + trackingOf(glyphs);
  const runs: { glyphs: Glyph[]; start: number; end: number }[] = [];
  for (const glyph of glyphs) {
    const run = runs.at(-1);
    const gap = (glyph.start - (run?.glyphs.at(-1)?.end ?? 0)) / glyph.size;
    const isNear = gap < (UNSPACED.test(glyph.text) ? UNSPACED_GAP : least);
    if (run && isNear && glyph.start - run.end < glyph.size * COLUMN_GAP) {
      run.glyphs.push(glyph);
      if (isInked(glyph)) run.end = Math.max(run.end, glyph.end);
    } else if (isInked(glyph)) runs.push({ glyphs: [glyph], start: glyph.start, end: glyph.end });
  }
  return runs.map(({ glyphs: own, start, end }) => ({ text: piecesOf(own).join(''), start, end }));
}

const count = (glyphs: Glyph[], script: RegExp): number => glyphs.filter(({ text }) => script.test(text)).length;

function lineOf(drawn: Glyph[], page: PageHabits): Line[] {
  const rightToLeft = count(drawn, RIGHT_TO_LEFT);
  const isRightToLeft = rightToLeft > 0 && (page.isRightToLeft || rightToLeft > count(drawn, LETTER));
  const glyphs =
    rightToLeft > 0 ? withPoints(drawn).sort((a, b) => centreOf(a) - centreOf(b)) : leftToRight(withAccents(drawn));
  const inked = glyphs.filter(isInked);
  const size = median(inked.map((glyph) => glyph.size));
  const typical = inked.find((glyph) => glyph.size === size);
  if (!typical) return [];
  const pieces = piecesOf(glyphs);
  const text = rightToLeft > 0 ? inReadingOrder(pieces, isRightToLeft) : pieces.join('');
  const width = typical.end - typical.start;
  return [
    {
      text: text.replace(DOT_LEADER, '\t'),
      start: inked[0]?.start ?? 0,
      end: inked.at(-1)?.end ?? 0,
      baseline: typical.baseline,
      size: typical.size,
      direction: typical.direction,
      isBold: inked.every((glyph) => glyph.isBold || !LETTER.test(glyph.text)) && inked.some((glyph) => glyph.isBold),
      spans: rightToLeft > 0 ? [] : spansOf(glyphs, page),
      isRightToLeft,
      isMonospaced:
        count(inked, LETTER) > 3 && inked.every(({ start, end }) => Math.abs(end - start - width) < width / 100),
    },
  ];
}

/** A page's lines, in the order drawn. */
export function linesOf(glyphs: Glyph[]): Line[] {
  const rightToLeft = count(glyphs, RIGHT_TO_LEFT);
  const isRightToLeft = rightToLeft > 0 && rightToLeft > count(glyphs, LETTER);
  const drawsSpaces = count(glyphs, / /) > glyphs.length / 50;
  return rowsOf(withoutOverprint(glyphs)).flatMap((row) => lineOf(row, { isRightToLeft, drawsSpaces }));
}
