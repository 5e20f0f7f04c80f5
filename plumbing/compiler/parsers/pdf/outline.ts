import { oneLine } from '../conversion/markdown-syntax.ts';
import { baselineAt } from './glyphs.ts';
import type { PDFDocumentProxy } from './library.ts';
import type { Line } from './lines.ts';
import type { Page } from './page.ts';

const MAX_TITLE_LINES = 4;
const NUMBER_BEFORE_TITLE = /^(?:chapter|part|section|appendix|annex|kapitel|chapitre)?(?:[a-z]?\d*|[ivxlc]+)$/;

/** Scanners and slide programs bookmark each page by its number, alone or before its title. */
const PAGE_LABEL = /^(?:page|slide|seite|folie|diapositiv[ae]|página) ?\d+(?:: |$)/i;

type Item = Awaited<ReturnType<PDFDocumentProxy['getOutline']>>[number];

export interface Bookmark {
  title: string;
  depth: number;
  page: number;
  /** Where on the page it leads, if it says. */
  point?: [x: number, y: number] | undefined;
}

async function destinationOf(
  document: PDFDocumentProxy,
  { dest }: Item,
): Promise<Pick<Bookmark, 'page' | 'point'> | undefined> {
  const [target, view, ...numbers] = (typeof dest === 'string' ? await document.getDestination(dest) : dest) ?? [];
  if (target === undefined || target === null) return undefined;
  const page = 1 + (typeof target === 'number' ? target : await document.getPageIndex(target));
  const [x, y] = view?.name === 'XYZ' ? numbers : /^FitB?H$/.test(view?.name) ? [0, numbers[0]] : [];
  return { page, point: typeof y === 'number' ? [x ?? 0, y] : undefined };
}

/** The outline in reading order, without entries that lead to no page. */
export async function readOutline(document: PDFDocumentProxy): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  const top = (await document.getOutline().catch(() => undefined)) ?? [];
  const pending = top.map((item) => ({ item, depth: 1 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const title = oneLine(next.item.title).trim().replace(PAGE_LABEL, '');
    const destination = await destinationOf(document, next.item).catch(() => undefined);
    if (title && destination) bookmarks.push({ title, depth: next.depth, ...destination });
    for (const item of next.item.items.toReversed()) pending.push({ item, depth: next.depth + 1 });
  }
  return bookmarks;
}

const wordingOf = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff]/g, '');

/** Each run of lines that reads as the title, with or without a number before it. */
function printedTitles(lines: Line[], title: string): { index: number; length: number }[] {
  const wanted = wordingOf(title);
  const wordings = lines.map((line) => (line.depth ? '' : wordingOf(line.text)));
  const differsByNumber = (long: string, short: string) =>
    short !== '' && long.endsWith(short) && NUMBER_BEFORE_TITLE.test(long.slice(0, long.length - short.length));
  return lines.flatMap((line, index) => {
    let printed = '';
    for (let length = 1; length <= MAX_TITLE_LINES && wordings[index + length - 1]; length++) {
      if (Math.abs((lines[index + length - 1]?.size ?? 0) - line.size) > line.size * 0.3) break;
      printed += wordings[index + length - 1];
      if (differsByNumber(printed, wanted) || differsByNumber(wanted, printed)) return { index, length };
    }
    return [];
  });
}

/** Makes a heading of the lines that print a bookmark's title, or else adds one where the bookmark leads. */
export function placeBookmark(page: Page, { title, depth, point }: Bookmark): void {
  const { lines, direction } = page;
  const target = point && baselineAt(direction, ...point);
  const distance = (line: Line | undefined) =>
    !line ? 0 : target === undefined ? -line.size : Math.abs(line.baseline - line.size - target);
  const [printed] = printedTitles(lines, title).sort((a, b) => distance(lines[a.index]) - distance(lines[b.index]));
  const parts = printed ? lines.slice(printed.index, printed.index + printed.length) : [];
  if (printed && parts[0]) {
    lines.splice(printed.index, printed.length, { ...parts[0], text: parts.map(({ text }) => text).join(' '), depth });
    return;
  }
  const along = point ? point[0] * direction[0] + point[1] * direction[1] : Number.NEGATIVE_INFINITY;
  const isBelow = (line: Line) =>
    !line.depth && (target === undefined || (line.baseline >= target - 1 && line.end > along));
  const below = lines.findIndex(isBelow);
  const style = { start: 0, end: 0, baseline: 0, size: 0, isBold: false, isRightToLeft: false, isMonospaced: false };
  lines.splice(below === -1 ? lines.length : below, 0, { ...style, direction, text: title, spans: [], depth });
}
