import { DEFAULT_AUTHORITY } from '../../objects/kinds/tree.ts';
import type { Catalogue } from '../projection/catalogue.ts';
import { WEIGHTS } from './weights.ts';

/**
 * By document: the factor that keeps a model's text below the best matching of the sources that it was written from.
 * A fixed factor could not, since an article is short and has the query for its title. A document whose authority a
 * rule sets is ranked by that alone. `bestScore` is zero for a document that was not found.
 */
export function modelWrittenFactors(catalogue: Catalogue, bestScore: (document: number) => number) {
  const factors = new Map<number, number>();
  for (const [index, sources] of catalogue.writtenFrom) {
    const own = bestScore(index);
    if (own === 0 || catalogue.document(index).authority !== DEFAULT_AUTHORITY) continue;
    const lead = Math.max(0, ...sources.map(bestScore));
    factors.set(index, WEIGHTS.modelWritten * (lead > 0 ? Math.min(1, lead / own) : 1));
  }
  return factors;
}
