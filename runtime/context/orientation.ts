import type { ContextItem } from '../contracts/context.ts';
import type { CataloguedDocument } from '../projection/catalogue.ts';
import type { RankedPassage } from '../search/passages.ts';
import { rounded } from '../search/ranking.ts';
import { itemOf, shortened } from './items.ts';
import type { Brief, Selection } from './selection.ts';
import { tokensInJson } from './tokens.ts';

const EXCERPT_TOKENS = 200;
const OPENINGS = 3;
/** An opening of fewer words is only a title, which the citation gives. */
const LEAST_OPENING_LENGTH = 12;

/** As many of `values` as fit in `room` tokens, passing over those that do not. */
export function fitting<Value>(values: Value[], room: number): Value[] {
  let left = room;
  return values.filter((value) => {
    const cost = tokensInJson(value);
    if (cost > left) return false;
    left -= cost;
    return true;
  });
}

export const isReadme = ({ path, status, supersededBy }: CataloguedDocument): boolean =>
  /^readme(\.[^/]*)?$/i.test(path) && status === 'active' && supersededBy.length === 0;

/** How each of `sources` begins, unless that is selected already. */
export async function openingsOf(
  { index, objects, admits }: Brief,
  sources: CataloguedDocument[],
  selection: Selection,
): Promise<ContextItem[]> {
  const firsts = [...new Set(sources)]
    .filter(({ first, end }) => first < end && (index.catalogue.columns.lengths[first] ?? 0) >= LEAST_OPENING_LENGTH)
    .slice(0, OPENINGS)
    .map(({ first }) => first)
    .filter((first) => admits(first) && !selection.has(first));
  const items = (await index.passages(firsts)).map(async (at) =>
    shortened(itemOf('opening', at, (await objects.read(at.chunk)).text), at, EXCERPT_TOKENS),
  );
  return (await Promise.all(items)).filter((item) => item !== undefined);
}

/** The best passage of each of the best sources that were not selected. A superseded one is named, never quoted. */
export async function alternativesAmong(
  { objects, profile, worth }: Brief,
  matches: RankedPassage[],
  selection: Selection,
): Promise<ContextItem[]> {
  const cited = new Set(selection.sources);
  const others = matches.filter(({ document }) => !cited.has(document) && cited.add(document));
  const items = others.slice(0, profile.alternatives).map(async (match) => {
    const item = itemOf('alternative', match, (await objects.read(match.chunk)).text, rounded(match.score));
    return item.supersededBy ? { ...item, text: '' } : shortened(item, match, EXCERPT_TOKENS, worth);
  });
  return (await Promise.all(items)).filter((item) => item !== undefined);
}
