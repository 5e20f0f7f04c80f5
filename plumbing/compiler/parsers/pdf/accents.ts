import { LETTER } from './characters.ts';
import type { Glyph } from './glyphs.ts';

const SPACING = '`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~';
const COMBINING = '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303';
const POINTS = /^[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]+$/;

export const centreOf = ({ start, end }: Glyph): number => (start + end) / 2;

/** TeX draws an accent as a glyph of its own, over the letter beside it. */
export function withAccents(glyphs: Glyph[]): Glyph[] {
  return glyphs.filter((glyph, index) => {
    const mark = glyph.text.length === 1 ? COMBINING[SPACING.indexOf(glyph.text)] : undefined;
    if (!mark) return true;
    const centre = centreOf(glyph);
    const base = [glyphs[index + 1], glyphs[index - 1]].find(
      (letter) => letter && LETTER.test(letter.text) && letter.start < centre && centre < letter.end,
    );
    if (base) base.text = `${base.text.replace('ı', 'i')}${mark}`.normalize('NFC');
    return !base;
  });
}

/** Joins Hebrew and Arabic vowel points to the letters that they stand on, so that reordering keeps them together. */
export function withPoints(glyphs: Glyph[]): Glyph[] {
  const letters = glyphs.filter((glyph) => !POINTS.test(glyph.text));
  if (letters.length === 0) return glyphs;
  for (const point of glyphs) {
    if (!POINTS.test(point.text)) continue;
    const at = centreOf(point) + point.size * 0.05;
    const distance = ({ start, end, text }: Glyph) =>
      text === ' ' ? Number.POSITIVE_INFINITY : Math.max(start - at, at - end);
    letters.reduce((nearest, letter) => (distance(letter) < distance(nearest) ? letter : nearest)).text += point.text;
  }
  return letters;
}
