import { glyphText } from './characters.ts';
import type { OpenPdf, PDFPageProxy } from './library.ts';

/**
 * A glyph, placed in the frame of its own writing direction, in points: `start` and `end` run along its line, and
 * `baseline` rises from each line to the next. So rotated and vertical text needs no rules of its own.
 */
export interface Glyph {
  text: string;
  start: number;
  end: number;
  baseline: number;
  size: number;
  direction: Direction;
  isBold: boolean;
  /** It belongs to a form field or other annotation, which are all drawn after the page. */
  isAnnotation: boolean;
}

/** A unit vector. Equal directions on a page are one object. */
export type Direction = readonly [x: number, y: number];
type Matrix = readonly [number, number, number, number, number, number];

interface Font {
  name: string;
  isBitmap: boolean;
  isDingbat: boolean;
  isBold: boolean;
  isVertical: boolean;
  /** Ems per unit of glyph width. */
  scale: number;
}

/** A number moves the pen back, in thousandths of an em. */
type Shown = number | { unicode: string; width: number; isSpace: boolean; vmetric?: number[] | null };

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const NO_FONT: Font = { name: '', isBitmap: false, isDingbat: false, isBold: false, isVertical: false, scale: 0.001 };
/** Text recognised from a scan leans a little. */
const LEAN = 0.1;

const matrixOf = ([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: Iterable<number> = []): Matrix => [a, b, c, d, e, f];
const multiply = (m: Matrix, n: Matrix): Matrix => [
  m[0] * n[0] + m[2] * n[1],
  m[1] * n[0] + m[3] * n[1],
  m[0] * n[2] + m[2] * n[3],
  m[1] * n[2] + m[3] * n[3],
  m[0] * n[4] + m[2] * n[5] + m[4],
  m[1] * n[4] + m[3] * n[5] + m[5],
];
/** Unlike `Math.hypot`, a square root is the same in every engine. */
const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);

export const baselineAt = ([dx, dy]: Direction, x: number, y: number): number => x * dy - y * dx;

const initialState = () => ({
  transform: IDENTITY,
  font: NO_FONT,
  fontSize: 0,
  characterSpacing: 0,
  wordSpacing: 0,
  stretch: 1,
  leading: 0,
  rise: 0,
});

/** Follows the text operators of one page (ISO 32000, 9.4). */
class Pen {
  readonly glyphs: Glyph[] = [];
  state = initialState();
  isAnnotation = false;
  isCropped = false;
  readonly #saved: Pen['state'][] = [];
  readonly #directions = new Map<string, Direction>();
  readonly #view: number[];
  #line = IDENTITY;
  #x = 0;
  #y = 0;

  constructor(view: number[]) {
    this.#view = view;
  }

  save(): void {
    this.#saved.push({ ...this.state });
  }

  restore(): void {
    this.state = this.#saved.pop() ?? this.state;
  }

  transform(matrix: Iterable<number> | null): void {
    this.state.transform = multiply(this.state.transform, matrixOf(matrix ?? []));
  }

  startLine(matrix: Matrix): void {
    this.#line = matrix;
    this.#x = 0;
    this.#y = 0;
  }

  moveLine(x: number, y: number): void {
    this.startLine(multiply(this.#line, [1, 0, 0, 1, x, y]));
  }

  show(shown: Shown[]): void {
    const { font, fontSize, characterSpacing, wordSpacing, stretch, rise } = this.state;
    const [a, b, c, d, e, f] = multiply(this.state.transform, this.#line);
    const sign = Math.sign(fontSize * stretch);
    const direction = font.isVertical ? this.#direction(-c, -d) : this.#direction(a * sign, b * sign);
    const unit = font.isVertical ? lengthOf(c, d) : lengthOf(a, b) * stretch;
    const size = Math.abs((fontSize * (a * d - b * c)) / lengthOf(a, b)) * emOf(font, shown);
    for (const item of shown) {
      let advance: number;
      if (typeof item === 'number') advance = ((font.isVertical ? item : -item) * fontSize) / 1000;
      else {
        const width = (font.isVertical ? -(item.vmetric?.[0] ?? -1000) : item.width) * font.scale * fontSize;
        const spacing = characterSpacing + (item.isSpace ? wordSpacing : 0);
        advance = font.isVertical ? width - spacing : width + spacing;
        const x = a * this.#x + c * (this.#y + rise) + e;
        const y = b * this.#x + d * (this.#y + rise) + f;
        const start = x * direction[0] + y * direction[1];
        const glyph = {
          text: glyphText(item.unicode, font),
          start,
          end: start + Math.abs(width * unit),
          baseline: baselineAt(direction, x, y),
          size,
          direction,
          isBold: font.isBold,
          isAnnotation: this.isAnnotation,
        };
        if (size > 0 && glyph.text !== '') {
          if (this.#belongsToPage(glyph, x, y)) this.glyphs.push(glyph);
          else this.isCropped ||= glyph.text !== ' ';
        }
      }
      if (font.isVertical) this.#y -= advance;
      else this.#x += advance * stretch;
    }
  }

  /** What was cropped away is left out, but a line that overruns the edge is read to its end. */
  #belongsToPage({ start, baseline, size }: Glyph, x: number, y: number): boolean {
    const [left = 0, bottom = 0, right = 0, top = 0] = this.#view;
    if (x > left - size && x < right + size && y > bottom - size && y < top + size) return true;
    const last = this.glyphs.at(-1);
    return last !== undefined && Math.abs(last.baseline - baseline) < size / 2 && Math.abs(start - last.end) < size;
  }

  #direction(x: number, y: number): Direction {
    const length = lengthOf(x, y);
    let direction: Direction = [x / length, y / length];
    if (Math.abs(direction[1]) < LEAN) direction = [Math.sign(x), 0];
    else if (Math.abs(direction[0]) < LEAN) direction = [0, Math.sign(y)];
    const key = direction.map((part) => Math.round(part * 20)).join();
    if (!this.#directions.has(key)) this.#directions.set(key, direction);
    return this.#directions.get(key) ?? direction;
  }
}

/** A bitmap font may have any scale, so its em is judged from its widths when they are far from usual. */
function emOf(font: Font, shown: Shown[]): number {
  if (!font.isBitmap) return 1;
  const widths = shown.flatMap((item) => (typeof item === 'number' || !item.width ? [] : item.width * font.scale));
  const mean = Math.abs(widths.reduce((sum, width) => sum + width, 0) / widths.length);
  return mean < 0.1 || mean > 2 ? mean * 2 : 1;
}

async function loadFont(page: PDFPageProxy, id: string): Promise<Font> {
  const loaded = await new Promise<{
    name?: string;
    isType3Font?: boolean;
    vertical?: boolean;
    fontMatrix?: number[];
  } | null>((resolve) => page.commonObjs.get(id, resolve));
  const name = loaded?.name ?? '';
  return {
    name,
    isBitmap: loaded?.isType3Font === true,
    isDingbat: /ZapfDingbats|Wingdings|Webdings/i.test(name),
    isBold: /bold|black|heavy|demi|-Medi$|CMBX|SFBX/i.test(name),
    isVertical: loaded?.vertical === true,
    scale: loaded?.fontMatrix?.[0] ?? NO_FONT.scale,
  };
}

export interface Drawn {
  glyphs: Glyph[];
  /** Whether some lay off the page, and were left out. */
  isCropped: boolean;
}

/**
 * A page's glyphs in the order drawn. The library's own text items cannot serve: they have already merged overprinted
 * glyphs with their neighbours, and reversed the letters inside Arabic ligatures.
 */
export async function readGlyphs(page: PDFPageProxy, operators: OpenPdf['operators']): Promise<Drawn> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const pen = new Pen(page.view);
  const fonts = new Map<string, Font>();
  const setFont = async (id: string, fontSize: number) => {
    const font = fonts.get(id) ?? (await loadFont(page, id));
    fonts.set(id, font);
    Object.assign(pen.state, { font, fontSize });
  };
  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index];
    switch (operator) {
      case operators.showText:
        pen.show(args[0]);
        break;
      case operators.save:
        pen.save();
        break;
      case operators.restore:
      case operators.paintFormXObjectEnd:
        pen.restore();
        break;
      case operators.transform:
        pen.transform(args);
        break;
      case operators.paintFormXObjectBegin:
        pen.save();
        pen.transform(args[0]);
        break;
      case operators.beginAnnotation:
        pen.state = initialState();
        pen.isAnnotation = true;
        pen.transform(args[2]);
        pen.transform(args[3]);
        break;
      case operators.beginText:
        pen.startLine(IDENTITY);
        break;
      case operators.setTextMatrix:
        pen.startLine(matrixOf(args[0]));
        break;
      case operators.setLeadingMoveText:
        pen.state.leading = -args[1];
        pen.moveLine(args[0], args[1]);
        break;
      case operators.moveText:
        pen.moveLine(args[0], args[1]);
        break;
      case operators.nextLine:
        pen.moveLine(0, -pen.state.leading);
        break;
      case operators.setFont:
        await setFont(args[0], args[1]);
        break;
      case operators.setGState:
        for (const [key, value] of args[0]) if (key === 'Font') await setFont(value[0], value[1]);
        break;
      case operators.setLeading:
        pen.state.leading = args[0];
        break;
      case operators.setCharSpacing:
        pen.state.characterSpacing = args[0];
        break;
      case operators.setWordSpacing:
        pen.state.wordSpacing = args[0];
        break;
      case operators.setHScale:
        pen.state.stretch = args[0] / 100;
        break;
      case operators.setTextRise:
        pen.state.rise = args[0];
        break;
    }
  }
  return { glyphs: pen.glyphs, isCropped: pen.isCropped };
}
