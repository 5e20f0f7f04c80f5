import { MAX_HITS } from '../contracts/search.ts';

/** What a query means, as the cosine between it and each passage. */
export interface Meaning {
  mode: 'semantic' | 'hybrid';
  similarities: Float32Array;
}

export interface Fusion {
  /** What a passage keeps of the score of its words. */
  wordShare: number;
  /** By passage: what its meaning adds. */
  gains: Map<number, number>;
}

/** Every passage is somewhat near any query, so only this many count as found. */
const DEPTH = MAX_HITS;
const MEANING_SHARE = { semantic: 1, hybrid: 0.5 };

/**
 * A convex combination on the scale of the word scores: the nearest of `admitted` gains its share of
 * `bestWordScore`, and the first one past the depth gains nothing. Unlike a fusion of ranks, it keeps how far a
 * passage leads, so an exact identifier stays on top, and factors and floors mean what they do without it.
 */
export function fuse({ mode, similarities }: Meaning, admitted: number[], bestWordScore: number): Fusion {
  const rising = Float32Array.from(admitted, (passage) => similarities[passage] ?? 0).sort();
  const best = rising.at(-1) ?? 0;
  // Where more than the depth tie for the lead, as copies do, they must not all gain nothing.
  const floor = Math.max(0, rising.slice(0, -DEPTH).findLast((similarity) => similarity < best) ?? 0);
  const share = MEANING_SHARE[mode];
  const scale = (share * (bestWordScore || 1)) / (best - floor);
  const gains = new Map<number, number>();
  for (const passage of admitted) {
    const lead = (similarities[passage] ?? 0) - floor;
    if (lead > 0) gains.set(passage, lead * scale);
  }
  return { wordShare: 1 - share, gains };
}
