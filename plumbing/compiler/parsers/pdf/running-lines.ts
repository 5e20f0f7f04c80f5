import { roman } from '../conversion/numerals.ts';
import type { Line } from './lines.ts';
import type { Page } from './page.ts';

/** The share of a page's height, at each end, in which a running line may stand. */
const MARGIN = 0.18;
const MAX_LINES = 3;
/** Left, centre and right. A line with more parts heads the columns of a table. */
const MAX_PARTS = 3;
const MAX_FRONT_PAGES = 50;
const ROMAN_VALUES = new Map(Array.from({ length: MAX_FRONT_PAGES }, (_, index) => [roman(index + 1), index + 1]));
const PAGE_NUMBER =
  /^(?:page|p\.|seite|página|pagina)?[\s–—|[(-]*(?:\d+|[ivxl]+)(?: ?(?:of|von|de|sur|di|\/) ?\d+)?[\s–—|\]).-]*$/i;

/** The few lines at one edge of a page that a gap sets apart from its body, outermost first. */
function marginLines(page: Page, edge: number, bodySize: number): Line[] {
  const distance = (line: Line) => Math.abs(line.baseline - edge);
  const lines = page.lines
    .filter(({ direction }) => direction === page.direction)
    .sort((a, b) => distance(a) - distance(b));
  let apart = 0;
  for (const [index, line] of lines.slice(0, MAX_LINES).entries()) {
    if (distance(line) > (page.bottom - page.top) * MARGIN || line.size > bodySize * 1.2) break;
    if (line.text.split('\t').length > MAX_PARTS) break;
    const next = lines[index + 1];
    if (next ? distance(next) - distance(line) > line.size * 1.7 : PAGE_NUMBER.test(line.text)) apart = index + 1;
  }
  return lines.slice(0, apart);
}

/**
 * What a line would share with its like on other pages. A number may differ only by rising with the page, so rows of
 * figures never match each other.
 */
function signatures({ text }: Line, page: number): string[] {
  const found = [text];
  for (const { 0: digits, index } of text.matchAll(/\d{1,4}|\b[ivxl]{1,7}\b/gi)) {
    const offset = (ROMAN_VALUES.get(digits.toLowerCase()) ?? Number(digits)) - page;
    const [before, after] = [text.slice(0, index), text.slice(index + digits.length)];
    if (Number.isNaN(offset)) continue;
    // Beside a chapter's name, which changes, the page number stands alone at one end.
    const standsAlone = /^(?:|[^\t]*\t)$/.test(before) && /^(?:|\t[^\t]*)$/.test(after) && !(before && after);
    if (standsAlone) found.push(`\0${offset}`);
    else if (Math.abs(offset) <= MAX_FRONT_PAGES || PAGE_NUMBER.test(text))
      found.push(`${before}\0${offset}\0${after}`);
  }
  return found;
}

interface Candidate {
  line: Line;
  page: Page;
  distance: number;
  keys: string[];
}

/** Maps each page to the first that reads the same, since copies of one page show nothing to be running. */
function originalsOf(pages: Page[]): Map<Page, Page | undefined> {
  const copies = Map.groupBy(pages, ({ lines }) => lines.map(({ text }) => text).join('\n'));
  return new Map([...copies.values()].flatMap((alike) => alike.map((page) => [page, alike[0]])));
}

/** The lines along one edge that recur at one height, where other pages seldom have their body. */
function runningLines(pages: Page[], edge: 'top' | 'bottom', bodySize: number): Candidate[] {
  const candidates = pages.flatMap((page) =>
    marginLines(page, page[edge], bodySize).map((line) => ({
      line,
      page,
      distance: Math.abs(line.baseline - page[edge]),
      keys: signatures(line, page.number),
    })),
  );
  const inMargin = new Set(candidates.map(({ line }) => line));
  const bodyDistances = pages.map((page) =>
    page.lines
      .filter((line) => line.direction === page.direction && !inMargin.has(line))
      .reduce((nearest, line) => Math.min(nearest, Math.abs(line.baseline - page[edge])), Number.POSITIVE_INFINITY),
  );
  const sightings = Map.groupBy(
    candidates.flatMap((candidate) => candidate.keys.map((key) => ({ ...candidate, key }))),
    ({ key }) => key,
  );
  const originals = originalsOf(pages);
  const verdicts = new Map<string, boolean>();
  const recurs = (key: string, distance: number): boolean => {
    const alike = sightings.get(key)?.filter((other) => Math.abs(other.distance - distance) < bodySize / 2);
    const count = new Set(alike?.map((other) => originals.get(other.page))).size;
    if (count < (pages.length <= 4 ? 2 : 3)) return false;
    return count > bodyDistances.filter((body) => body < distance + bodySize / 2).length / 2;
  };
  return candidates.filter(({ keys, distance }) =>
    keys.some((key) => {
      const question = `${Math.round(distance)} ${key}`;
      if (!verdicts.has(question)) verdicts.set(question, recurs(key, Math.round(distance)));
      return verdicts.get(question);
    }),
  );
}

/** Takes running headers, footers and page numbers out of the pages. Returns their wording, page numbers aside. */
export function removeRunningLines(pages: Page[], bodySize: number): string[] {
  const wording = new Map<string, string>();
  // On the first page, a prominent header is the document's title.
  const headers = runningLines(pages, 'top', bodySize).filter(
    ({ line, page }) => page.number > 1 || PAGE_NUMBER.test(line.text) || !(line.isBold || line.size > bodySize * 1.05),
  );
  for (const { line, page } of [...headers, ...runningLines(pages, 'bottom', bodySize)]) {
    page.lines = page.lines.filter((other) => other !== line);
    const shape = line.text.replace(/[\d\s]+/g, '');
    if (!PAGE_NUMBER.test(line.text) && !wording.has(shape)) wording.set(shape, line.text.replaceAll('\t', ' '));
  }
  return [...wording.values()];
}
