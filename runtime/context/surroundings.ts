import type { PassageAt, SearchIndex } from '../projection/search-index.ts';

export interface Surrounding {
  role: 'parent' | 'neighbour';
  at: PassageAt;
}

/** How many passages above a match are looked through for the opening of its parent section. */
const PARENT_REACH = 30;
/** A passage of fewer words is little more than its heading, so what follows it is wanted too. */
const STUB_LENGTH = 12;

const isSamePath = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((title, at) => title === b[at]);

/** For each match: the opening of the section above it, and the passages beside it in its own section. */
export async function surroundingsOf(index: SearchIndex, matches: PassageAt[]): Promise<Map<number, Surrounding[]>> {
  const wanted = matches.flatMap(({ passage, document }) => {
    const [first, end] = [Math.max(document.first, passage - PARENT_REACH), Math.min(document.end, passage + 2)];
    return Array.from({ length: end - first }, (_, step) => first + step);
  });
  const near = await index.passages([...new Set(wanted)].sort((a, b) => a - b));
  const isStub = ({ passage }: PassageAt) => (index.catalogue.columns.lengths[passage] ?? 0) < STUB_LENGTH;

  function around(match: PassageAt): Surrounding[] {
    const others = near.filter((at) => at.document === match.document);
    const [before, after] = [-1, 1].map((step) => others.find((at) => at.passage === match.passage + step));
    const parentPath = match.headingPath.slice(0, -1);
    const isInParent = (at: PassageAt | undefined) => at !== undefined && isSamePath(at.headingPath, parentPath);
    const parent = others.findLast(
      (at, position) => at.passage < match.passage && isInParent(at) && !isInParent(others[position - 1]),
    );
    const found: Surrounding[] = [];
    if (parent && parentPath.length > 0 && !isStub(parent)) found.push({ role: 'parent', at: parent });
    if (before && isSamePath(before.headingPath, match.headingPath)) found.push({ role: 'neighbour', at: before });
    if (after && (isSamePath(after.headingPath, match.headingPath) || isStub(match))) {
      found.push({ role: 'neighbour', at: after });
    }
    return found;
  }
  return new Map(matches.map((match) => [match.passage, around(match)]));
}
