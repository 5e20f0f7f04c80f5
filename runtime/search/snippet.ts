import type { Snippet } from '../contracts/search.ts';
import { findTerms, type Occurrence } from '../text/analyser.ts';
import type { Query } from './query.ts';

const WIDTH = 240;
const LEAD = 40;
const ELLIPSIS = '…';

/** Rarer terms are worth more in a snippet. */
export const worthOfTerms = ({ terms }: Query, counts: Map<string, number>): Map<string, number> =>
  new Map(terms.map(({ term, weight }) => [term, weight / Math.log(2 + (counts.get(term) ?? 0))]));

/** The occurrence that opens the stretch with the most worth, counting each term once. */
function bestOpening(found: Occurrence[], worth: Map<string, number>): Occurrence | undefined {
  let [best, most] = [found[0], 0];
  for (const [at, opening] of found.entries()) {
    const seen = new Set<string>();
    let sum = 0;
    for (let next = at; (found[next]?.end ?? Number.POSITIVE_INFINITY) - opening.start <= WIDTH - LEAD; next++) {
      const term = found[next]?.term ?? '';
      if (!seen.has(term)) sum += worth.get(term) ?? 0;
      seen.add(term);
    }
    if (sum > most) [best, most] = [opening, sum];
  }
  return best;
}

const isInsideCharacter = (text: string, at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** Moves a cut to a space within `reach`, forwards or backwards, and never leaves it inside a character. */
function cutNear(text: string, at: number, reach: number): number {
  if (at <= 0 || at >= text.length) return Math.max(0, Math.min(at, text.length));
  const space = reach > 0 ? text.indexOf(' ', at - 1) + 1 : text.lastIndexOf(' ', at);
  if (space > 0 && Math.abs(space - at) <= Math.abs(reach)) return space;
  return isInsideCharacter(text, at) ? at - 1 : at;
}

/** The passage on one line. Its heading is in the locator, so it is left out unless it alone matches. */
function searchedLine(passage: string, worth: Map<string, number>): { line: string; found: Occurrence[] } {
  const search = (text: string) => {
    const line = text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
    return { line, found: findTerms(line, worth) };
  };
  const belowHeading = search(passage.replace(/^#{1,6} .*/, ''));
  return belowHeading.found.length > 0 ? belowHeading : search(passage);
}

/** `worth` gives each term of the query its importance. */
export function snippetOf(passage: string, worth: Map<string, number>): Snippet {
  const { line, found } = searchedLine(passage, worth);
  const opening = bestOpening(found, worth)?.start ?? 0;
  const start = cutNear(line, Math.min(opening - LEAD, line.length - WIDTH), LEAD / 2);
  const end = cutNear(line, start + WIDTH, -LEAD / 2);
  const before = start > 0 ? ELLIPSIS : '';

  const highlights: [number, number][] = [];
  for (const occurrence of found.filter((each) => each.start >= start && each.end <= end)) {
    const [from, to] = [occurrence.start - start + before.length, occurrence.end - start + before.length];
    const last = highlights.at(-1);
    if (last && from <= last[1]) last[1] = to;
    else highlights.push([from, to]);
  }
  return { text: before + line.slice(start, end) + (end < line.length ? ELLIPSIS : ''), highlights };
}

/** Where the stretch of `text` that best matches `worth` begins. */
export const bestMatchIn = (text: string, worth: Map<string, number>): number =>
  bestOpening(findTerms(text, worth), worth)?.start ?? 0;
