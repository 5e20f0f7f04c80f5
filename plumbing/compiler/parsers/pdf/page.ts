import { oneLine } from '../conversion/markdown-syntax.ts';
import { baselineAt, type Direction, readGlyphs } from './glyphs.ts';
import type { OpenPdf } from './library.ts';
import { type Line, linesOf } from './lines.ts';
import { withTickBoxes } from './tick-boxes.ts';

export interface Page {
  /** From 1, as a viewer counts, whatever number is printed on it. */
  number: number;
  lines: Line[];
  /** The direction of most of its text, and the baselines of its top and bottom edges in that frame. */
  direction: Direction;
  top: number;
  bottom: number;
  comments: string[];
  isDamaged: boolean;
  /** Whether text lies off the page. */
  isCropped?: boolean;
}

/** The value that the most characters have. */
export function commonest<T>(lines: Line[], valueFor: (line: Line) => T): T | undefined {
  const weights = new Map<T, number>();
  for (const line of lines) weights.set(valueFor(line), (weights.get(valueFor(line)) ?? 0) + line.text.length);
  return [...weights].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export const roundedSize = (line: Line): number => Math.round(line.size * 2) / 2;

/** Annotations whose text shows only when they are opened. */
const COMMENTS = new Set([
  'Text',
  'Highlight',
  'Underline',
  'Squiggly',
  'StrikeOut',
  'Caret',
  'Square',
  'Circle',
  'Ink',
]);

async function readContent({ document, operators }: OpenPdf, number: number) {
  const source = await document.getPage(number);
  const drawn = await readGlyphs(source, operators);
  const annotations = await source.getAnnotations();
  source.cleanup();
  return { ...drawn, annotations, view: source.view };
}

export async function readPage(pdf: OpenPdf, number: number): Promise<Page> {
  pdf.takeDamage();
  const content = await readContent(pdf, number).catch(pdf.noteFault);
  const isDamaged = pdf.takeDamage();
  if (!content) return { number, lines: [], direction: [1, 0], top: 0, bottom: 0, comments: [], isDamaged: true };
  const lines = linesOf(withTickBoxes(content.glyphs, content.annotations));
  const comments = content.annotations
    .filter(({ subtype }) => COMMENTS.has(subtype))
    .map(({ contentsObj }) => oneLine(contentsObj?.str ?? '').trim())
    .filter((comment) => comment !== '');

  const direction = commonest(lines, (line) => line.direction) ?? [1, 0];
  const [left = 0, lower = 0, right = 0, upper = 0] = content.view;
  const edges = [baselineAt(direction, left, lower), baselineAt(direction, right, upper)];
  return {
    number,
    lines,
    direction,
    top: Math.min(...edges),
    bottom: Math.max(...edges),
    comments,
    isDamaged,
    isCropped: content.isCropped,
  };
}
