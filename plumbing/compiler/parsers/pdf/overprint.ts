import type { Glyph } from './glyphs.ts';

const CELL_POINTS = 8;

/** Drops each glyph that is drawn again almost where it already stands, as for false bold, outlines and shadows. */
export function withoutOverprint(glyphs: Glyph[]): Glyph[] {
  const cells = new Map<number, Glyph[]>();
  const cellOf = (glyph: Glyph, start: number) => Math.floor(start / CELL_POINTS) * 0x10000 + glyph.text.charCodeAt(0);
  return glyphs.filter((glyph) => {
    const reach = Math.min(glyph.size * 0.15, (glyph.end - glyph.start) * 0.45, CELL_POINTS / 2);
    const repeats = (other: Glyph) =>
      other.text === glyph.text &&
      other.direction === glyph.direction &&
      Math.abs(other.start - glyph.start) < reach &&
      Math.abs(other.baseline - glyph.baseline) < glyph.size * 0.15 &&
      Math.abs(other.size - glyph.size) < glyph.size * 0.1;
    if (cells.get(cellOf(glyph, glyph.start - reach))?.some(repeats)) return false;
    if (cells.get(cellOf(glyph, glyph.start + reach))?.some(repeats)) return false;
    const cell = cellOf(glyph, glyph.start);
    if (!cells.get(cell)?.push(glyph)) cells.set(cell, [glyph]);
    return true;
  });
}
