import { baselineAt, type Direction, type Glyph } from './glyphs.ts';

/** What pdf.js tells of an annotation, as far as a form's buttons need it. */
interface Widget {
  rect: number[];
  checkBox?: boolean;
  radioButton?: boolean;
  hidden?: boolean;
  fieldValue?: unknown;
  exportValue?: string;
  buttonValue?: string;
}

function markOf({ rect, fieldValue, exportValue, buttonValue }: Widget, direction: Direction): Glyph {
  const [left = 0, bottom = 0, right = 0, top = 0] = rect;
  const size = Math.min(right - left, top - bottom);
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  const centre = x * direction[0] + y * direction[1];
  const isTicked =
    typeof fieldValue === 'string' && fieldValue !== 'Off' && fieldValue === (buttonValue ?? exportValue);
  return {
    text: isTicked ? '☒' : '☐',
    start: centre - size / 4,
    end: centre + size / 4,
    baseline: baselineAt(direction, x, y) + size / 4,
    size,
    direction,
    isBold: false,
    isAnnotation: true,
  };
}

/** Writes a form's check boxes and radio buttons by their values, since they may be drawn with any glyph or none. */
export function withTickBoxes(glyphs: Glyph[], annotations: Widget[]): Glyph[] {
  const direction = glyphs[0]?.direction;
  const boxes = annotations.filter(({ checkBox, radioButton, hidden }) => (checkBox || radioButton) && !hidden);
  if (!direction || boxes.length === 0) return glyphs;
  const marks = boxes.map((box) => markOf(box, direction));
  const covers = (mark: Glyph, glyph: Glyph) =>
    Math.abs(glyph.start - mark.start) < mark.size / 2 && Math.abs(glyph.baseline - mark.baseline) < mark.size / 2;
  return [...glyphs.filter((glyph) => !glyph.isAnnotation || !marks.some((mark) => covers(mark, glyph))), ...marks];
}
