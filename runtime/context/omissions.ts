import { type ContextBundle, OMISSION_REASONS, type Omission, type OmissionReason } from '../contracts/context.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import type { Ranking } from '../search/ranking.ts';
import { locatorOf } from '../sources/locator.ts';
import { tokensInJson } from './tokens.ts';

export interface Omitted {
  /** Every passage that matches and is not in the bundle. */
  passages: number[];
  reasonFor(passage: number): OmissionReason;
}

const LEAST_OMISSION_TOKENS = 30;

export function countOmissions({ passages, reasonFor }: Omitted): ContextBundle['omittedCounts'] {
  const counts = new Map<OmissionReason, number>();
  for (const passage of passages) {
    const reason = reasonFor(passage);
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
  }
  return Object.fromEntries(
    OMISSION_REASONS.filter((reason) => counts.has(reason)).map((reason) => [reason, counts.get(reason)]),
  );
}

/** The omissions in the order of their scores, from the one at `from`, for as long as they fit in `room` tokens. */
export async function listOmissions(
  index: SearchIndex,
  ranking: Ranking,
  { passages, reasonFor }: Omitted,
  { from, most, room }: { from: number; most: number; room: number },
): Promise<Omission[]> {
  const count = Math.max(1, Math.min(most, Math.ceil(room / LEAST_OMISSION_TOKENS)));
  const best = ranking.top(passages, from + count).slice(from);
  const listed: Omission[] = [];
  let left = room;
  for (const { passage, document, headingPath, place, line } of await index.passages(
    best.map(({ passage }) => passage),
  )) {
    const locator = {
      ...locatorOf(document.path, { headingPath, place }),
      ...(document.verbatim && { lineStart: line }),
    };
    const omission = { reason: reasonFor(passage), locator };
    left -= tokensInJson(omission);
    if (left < 0) break;
    listed.push(omission);
  }
  return listed;
}
