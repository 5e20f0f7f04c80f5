import type { Instances, SearchIndex } from '../projection/search-index.ts';
import type { Query, QueryTerm } from './query.ts';
import { WEIGHTS } from './weights.ts';

/** One thing that the query asks for, and everywhere that the build has it. */
export interface Clue {
  kind: 'word' | 'part' | 'pair' | 'phrase';
  text: string;
  weight: number;
  instances: Instances;
}

export interface Evidence {
  clues: Clue[];
  required: Instances[];
  excluded: Instances[];
  /** How many instances each term of the query has. */
  counts: Map<string, number>;
}

/** The work of a query is bounded by these. Counts are the same in every projection of a build, so pruning is too. */
const INSTANCES_PER_TERM = 40_000;
const INSTANCES_PER_QUERY = 80_000;
const MAX_TERMS_READ = 64;
/** When every term is too common, this many are still looked for, without their frequencies. */
const COMMON_TERMS_READ = 3;

/** The rarest terms say the most and cost the least, so they are taken first. */
function prune(terms: QueryTerm[], counts: Map<string, number>): { rare: QueryTerm[]; common: QueryTerm[] } {
  const countOf = ({ term }: QueryTerm) => counts.get(term) ?? 0;
  const present = terms.filter((term) => countOf(term) > 0).sort((a, b) => countOf(a) - countOf(b));
  let total = 0;
  const rare = present.slice(0, MAX_TERMS_READ).filter((term) => {
    total += countOf(term);
    return countOf(term) <= INSTANCES_PER_TERM && total <= INSTANCES_PER_QUERY;
  });
  return { rare, common: present.slice(rare.length, COMMON_TERMS_READ) };
}

/** The instances of `first` that `second` follows within `reach` words. */
function followedBy(first: Instances, second: Instances, reach: number): Instances {
  const found: number[] = [];
  let next = 0;
  for (let at = 0; at < first.length; at++) {
    const instance = first[at] ?? 0;
    while (next < second.length && (second[next] ?? 0) <= instance) next++;
    if (next === second.length) break;
    if ((second[next] ?? 0) - instance <= reach) found.push(instance);
  }
  return found;
}

export async function gatherEvidence(index: SearchIndex, query: Query): Promise<Evidence> {
  const counts = await index.counts(query.terms.map(({ term }) => term));
  const { rare, common } = prune(query.terms, counts);
  const sequences = [...query.phrases, ...query.required, ...query.excluded].map(({ terms }) => terms);
  sequences.push(...common.map(({ term }) => term));
  const found = await index.instances(
    rare.map(({ term }) => term),
    sequences,
  );
  const ofTerm = new Map(rare.map(({ term }, at) => [term, found.terms[at] ?? []]));
  const ofSequence = (terms: string) => found.phrases[sequences.indexOf(terms)] ?? [];

  const clues: Clue[] = [
    ...[...rare, ...common].map(({ kind, text, term, weight }) => ({
      kind,
      text,
      weight,
      instances: ofTerm.get(term) ?? ofSequence(term),
    })),
    ...query.pairs.map(({ text, first, second, gap }) => ({
      kind: 'pair' as const,
      text,
      weight: WEIGHTS.pair,
      instances: followedBy(ofTerm.get(first) ?? [], ofTerm.get(second) ?? [], gap + WEIGHTS.pairSlack),
    })),
    ...query.phrases.map(({ text, terms }) => ({
      kind: 'phrase' as const,
      text,
      weight: WEIGHTS.phrase,
      instances: ofSequence(terms),
    })),
  ];
  return {
    clues: clues.filter(({ instances }) => instances.length > 0),
    required: query.required.map(({ terms }) => ofSequence(terms)),
    excluded: query.excluded.map(({ terms }) => ofSequence(terms)),
    counts,
  };
}
