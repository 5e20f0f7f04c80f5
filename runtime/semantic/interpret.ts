import { hasCode, type LoreError } from '../../objects/errors.ts';
import type { EmbeddingProfile } from '../../objects/kinds/embedding-profile.ts';
import type { Notice, SearchMode } from '../contracts/search.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import type { Meaning } from './fusion.ts';

/**
 * The port to a model: by passage, the cosine between it and `text`. It rejects with a `LoreError` when the model or
 * the vectors are not to be had.
 */
export type Comparer = (profile: EmbeddingProfile, index: SearchIndex, text: string) => Promise<Float32Array>;

export interface Semantics {
  /** Absent from a build without semantic search. */
  profile: EmbeddingProfile | undefined;
  /** Absent on a target that runs no model. */
  compare: Comparer | undefined;
}

/** Any other failure, such as a damaged object, is the build's and is not to be passed over. */
export const isUnavailable = (error: unknown): error is LoreError =>
  hasCode(error, 'LORE_E_ENVIRONMENT', 'LORE_E_LIMIT_EXCEEDED', 'LORE_E_FORMAT_UNSUPPORTED');

const fallback = (reason: string): { notice: Notice } => ({
  notice: { code: 'semantic-unavailable', message: `Only words were matched. ${reason}` },
});

/** The meaning of `text`, or a notice of why there is none. It gives neither where no meaning is expected. */
export async function interpret(
  { profile, compare }: Semantics,
  index: SearchIndex,
  text: string,
  asked: SearchMode | undefined,
): Promise<{ meaning?: Meaning; notice?: Notice }> {
  const mode = asked ?? (profile ? 'hybrid' : 'lexical');
  if (mode === 'lexical') return {};
  if (!compare) return fallback('This target has no semantic search.');
  if (!profile) return fallback('This build has no semantic search. Run `lore enhance semantic` to add it.');
  if (text.trim() === '') return {};
  try {
    return { meaning: { mode, similarities: await compare(profile, index, text) } };
  } catch (error) {
    if (!isUnavailable(error)) throw error;
    return fallback(`${error.message} ${error.remediation}`);
  }
}
