import { LETTER, RIGHT_TO_LEFT } from './characters.ts';

/** Word draws the space that follows a Latin word on its other side. */
const RUN_TOGETHER = /[A-Za-z](?=[\u05d0-\u05ea\u0621-\u064a])/g;
const MIRRORS: Record<string, string> = { '(': ')', ')': '(', '[': ']', ']': '[' };

/** One letter a piece: right-to-left, left-to-right, digit, a sign inside or after a number, or neutral. */
function classOf(piece: string): string {
  if (RIGHT_TO_LEFT.test(piece)) return 'R';
  if (LETTER.test(piece)) return 'L';
  if (/[0-9\u0660-\u0669\u06f0-\u06f9]/.test(piece)) return 'D';
  return /^[.,:/\u066b\u066c-]$/.test(piece) ? 'S' : piece === '\t' ? 'T' : 'N';
}

function reverseRuns(pieces: string[], run: RegExp, inner = (found: string[]) => found): string[] {
  const ordered = [...pieces];
  for (const { 0: found, index } of pieces.map(classOf).join('').matchAll(run)) {
    const turned = inner(pieces.slice(index, index + found.length).reverse());
    for (const [offset, piece] of turned.entries()) ordered[index + offset] = piece;
  }
  return ordered;
}

/** Puts a line's glyphs and spaces, given from left to right, in the order in which they were typed. */
export function inReadingOrder(pieces: string[], isRightToLeft: boolean): string {
  const ordered = isRightToLeft
    ? reverseRuns(pieces, /L(?:[LDSN]*[LD])?|D+(?:SD+)*/g).reverse()
    : reverseRuns(pieces, /R(?:[RDSN]*R)?/g, (run) => reverseRuns(run, /D+(?:SD+)*/g));
  // Some writers map a mirrored bracket to its shape, and others to its meaning.
  const brackets = ordered.filter((piece) => Object.hasOwn(MIRRORS, piece)).join('');
  const typed = /^[)\]].*[([]$/.test(brackets)
    ? ordered.map((piece) => (Object.hasOwn(MIRRORS, piece) && MIRRORS[piece]) || piece)
    : ordered;
  return typed.join('').replace(RUN_TOGETHER, '$& ');
}
