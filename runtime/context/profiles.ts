import type { ProfileName } from '../contracts/context.ts';

export interface Profile {
  budget: number;
  /** How many of the best matches bring their parent and neighbours. */
  expanded: number;
  /** The share of the budget that one source may take while others are waiting. */
  sourceShare: number;
  /** A passage that scores less than this share of the best is left out, whatever room there is. */
  relevanceFloor: number;
  alternatives: number;
}

export const PROFILES: Record<ProfileName, Profile> = {
  agent: { budget: 12_000, expanded: 2, sourceShare: 0.35, relevanceFloor: 0.15, alternatives: 3 },
  coding: { budget: 16_000, expanded: 4, sourceShare: 0.45, relevanceFloor: 0.15, alternatives: 3 },
  chat: { budget: 24_000, expanded: 6, sourceShare: 0.35, relevanceFloor: 0.1, alternatives: 5 },
  deep: { budget: 40_000, expanded: 10, sourceShare: 0.25, relevanceFloor: 0.05, alternatives: 8 },
};
