import type { SearchHit } from '../contracts/search.ts';
import { sectionKeyOf } from '../sources/locator.ts';
import { pairUp } from './pairing.ts';

type RankedHit = SearchHit & { rank: number };

/** `changed` is the same section with other text. `moved` is the same text at another rank or path. */
export interface HitChange {
  change: 'added' | 'removed' | 'changed' | 'moved' | 'same';
  before?: RankedHit;
  after?: RankedHit;
}

const textOf = ({ text }: SearchHit): string => text.trimEnd();
const SAME_HIT = [(hit: SearchHit) => sectionKeyOf(hit) + textOf(hit), textOf, sectionKeyOf];

const ranked = (hits: SearchHit[]): RankedHit[] => hits.map((hit, at) => ({ rank: at + 1, ...hit }));

function changeOf(before: RankedHit, after: RankedHit): HitChange['change'] {
  if (textOf(before) !== textOf(after)) return 'changed';
  return before.rank === after.rank && before.locator.relativePath === after.locator.relativePath ? 'same' : 'moved';
}

/** The newer hits in their order, then those that have gone. Scores shift with any edit, so they count for nothing. */
export function diffHits(olderHits: SearchHit[], newerHits: SearchHit[]): HitChange[] {
  const [older, newer] = [ranked(olderHits), ranked(newerHits)];
  const partners = pairUp<RankedHit>(newer, older, SAME_HIT);
  const kept = new Set(partners.values());
  return [
    ...newer.map((after): HitChange => {
      const before = partners.get(after);
      return before ? { change: changeOf(before, after), before, after } : { change: 'added', after };
    }),
    ...older.filter((hit) => !kept.has(hit)).map((before): HitChange => ({ change: 'removed', before })),
  ];
}
