import type { LiveState } from '../../protocol.ts';
import type { Tone } from './layout.tsx';

/** How the active build stands to its sources, in a word or two. */
export function freshnessOf({ building, failure, pinned, sourceState }: LiveState): { tone: Tone; label: string } {
  if (building) return { tone: 'accent', label: 'Building' };
  if (failure) return { tone: 'bad', label: 'Build failed' };
  if (pinned) return { tone: 'warn', label: 'Pinned' };
  if (sourceState === 'dirty') return { tone: 'warn', label: 'Sources changed' };
  return sourceState === 'clean' ? { tone: 'good', label: 'Up to date' } : { tone: 'neutral', label: 'Checking' };
}
