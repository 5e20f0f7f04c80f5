import { DEFAULT_AUTHORITY } from '../../objects/kinds/tree.ts';
import type { Explanation } from '../contracts/search.ts';
import type { Catalogue, CataloguedDocument } from '../projection/catalogue.ts';
import { type Instances, ROW } from '../projection/search-index.ts';
import { type Fusion, fuse, type Meaning } from '../semantic/fusion.ts';
import type { Evidence } from './evidence.ts';
import { anyDocument, type DocumentFilter } from './filters.ts';
import { modelWrittenFactors } from './model-written.ts';
import { scoreClues } from './scores.ts';
import { WEIGHTS } from './weights.ts';

export interface Candidate {
  passage: number;
  score: number;
}

/** Six digits order hits well, and keep responses short. */
export const rounded = (score: number): number => Number(score.toPrecision(6));

/** Factors multiply, because raw scores differ by orders of magnitude between collections. */
export function factorsOf({ status, authority, supersededBy }: CataloguedDocument) {
  return {
    status: status === 'active' ? 1 : WEIGHTS[status],
    authority: 1 + (WEIGHTS.authority * (authority - DEFAULT_AUTHORITY)) / DEFAULT_AUTHORITY,
    superseded: supersededBy.length > 0 ? WEIGHTS.superseded : 1,
  };
}

/** Whether each passage holds every required phrase and no excluded one. A title speaks for the first passage. */
function passageFilter(catalogue: Catalogue, { required, excluded }: Evidence) {
  const holders = (instances: Instances) =>
    new Set(
      instances.map((instance) => {
        const owner = catalogue.columns.owners[Math.floor(instance / ROW)] ?? 0;
        if (owner >= 0) return owner;
        const { first, end } = catalogue.document(~owner);
        return end > first ? first : -1;
      }),
    );
  const [needed, barred] = [required.map(holders), excluded.map(holders)];
  if (needed.length + barred.length === 0) return undefined;
  return (passage: number) => needed.every((set) => set.has(passage)) && !barred.some((set) => set.has(passage));
}

/** By document: the best of its passages in `found`, or -1. */
function bestOfEach({ documentCount, columns }: Catalogue, found: number[], scores: Float64Array): Int32Array {
  const { documentIndexes } = columns;
  const best = new Int32Array(documentCount).fill(-1);
  for (let at = 0; at < found.length; at++) {
    const passage = found[at] ?? 0;
    const document = documentIndexes[passage] ?? 0;
    const rival = best[document] ?? -1;
    if (rival < 0 || ((scores[passage] ?? 0) - (scores[rival] ?? 0) || rival - passage) > 0) best[document] = passage;
  }
  return best;
}

/** A score that the best `count` of `passages` reach, and few others do. */
function leastOfBest(passages: number[], scores: Float64Array, count: number): number {
  const leading = new Float64Array(2 * count);
  let [bar, free] = [0, leading.length];
  for (let at = 0; at < passages.length; at++) {
    const score = scores[passages[at] ?? 0] ?? 0;
    if (score <= bar) continue;
    leading[--free] = score;
    if (free > 0) continue;
    bar = leading.sort()[count] ?? 0;
    free = count;
  }
  return bar;
}

const standings = new WeakMap<Catalogue, Float64Array>();

/** By document: the product of its factors. */
function standingsOf(catalogue: Catalogue): Float64Array {
  const known = standings.get(catalogue);
  if (known) return known;
  const products = new Float64Array(catalogue.documentCount).fill(1);
  for (const document of catalogue.ruled) {
    const { status, authority, superseded } = factorsOf(document);
    products[document.index] = status * authority * superseded;
  }
  standings.set(catalogue, products);
  return products;
}

/** The nearest passages are chosen among those that `filter` lets answer. */
interface Nearness {
  meaning: Meaning;
  filter: DocumentFilter;
}

/** The scores of every passage that a query finds. */
export class Ranking {
  readonly #catalogue: Catalogue;
  readonly #evidence: Evidence;
  /** By document: its best passage, or -1. */
  readonly #best: Int32Array;
  #found: number[];
  readonly #totals: Float64Array;
  readonly #modelWritten: Map<number, number>;
  readonly #fusion: (Fusion & Meaning) | undefined;

  /** With `admits`, no other passage is found. */
  constructor(catalogue: Catalogue, evidence: Evidence, nearness?: Nearness, admits?: (passage: number) => boolean) {
    this.#catalogue = catalogue;
    this.#evidence = evidence;
    const { passages, documents } = scoreClues(catalogue, evidence.clues);
    const fitsQuery = passageFilter(catalogue, evidence);
    const passes = admits ? (passage: number) => admits(passage) && fitsQuery?.(passage) !== false : fitsQuery;
    this.#found = passes ? passages.touched.filter(passes) : passages.touched;
    this.#best = bestOfEach(catalogue, this.#found, passages.values);

    // A document found only by its title or path answers with its opening.
    for (const index of documents.touched) {
      if (this.#best[index] !== -1) continue;
      const { first, end } = catalogue.document(index);
      if (first === end || passes?.(first) === false) continue;
      if (passages.values.subarray(first, end).some((score) => score > 0)) continue;
      this.#best[index] = first;
      this.#found.push(first);
    }
    this.#totals = this.#combine(passages.values, documents.values);
    this.#fusion = nearness && this.#fuse(nearness, passes);
    const leaders = nearness ? bestOfEach(catalogue, this.#found, this.#totals) : this.#best;
    this.#modelWritten = modelWrittenFactors(catalogue, (document) => this.scoreOf(leaders[document] ?? -1));
    for (const [document, factor] of this.#modelWritten) {
      const { first, end } = catalogue.document(document);
      for (let passage = first; passage < end; passage++) this.#totals[passage] = this.scoreOf(passage) * factor;
    }
  }

  #combine(ofPassage: Float64Array, ofDocument: Float64Array): Float64Array {
    const { documentIndexes } = this.#catalogue.columns;
    const { documentForBest, documentForOthers } = WEIGHTS;
    const [found, best, standing] = [this.#found, this.#best, standingsOf(this.#catalogue)];
    const totals = new Float64Array(documentIndexes.length);
    for (let at = 0; at < found.length; at++) {
      const passage = found[at] ?? 0;
      const document = documentIndexes[passage] ?? 0;
      const share = best[document] === passage ? documentForBest : documentForOthers;
      const sum = (ofPassage[passage] ?? 0) + share * (ofDocument[document] ?? 0);
      totals[passage] = sum * (standing[document] ?? 1);
    }
    return totals;
  }

  /** Adds meaning to the totals. A source's factors weigh it as they weigh words. */
  #fuse({ meaning, filter }: Nearness, passes: ((passage: number) => boolean) | undefined): Fusion & Meaning {
    const { documentIndexes } = this.#catalogue.columns;
    const [totals, standing] = [this.#totals, standingsOf(this.#catalogue)];
    const standingOf = (passage: number) => standing[documentIndexes[passage] ?? 0] ?? 1;
    const admitted: number[] = [];
    let bestWordScore = 0;
    for (const { first, end } of this.#catalogue.documents.filter(filter)) {
      for (let passage = first; passage < end; passage++) {
        if (passes?.(passage) === false) continue;
        admitted.push(passage);
        bestWordScore = Math.max(bestWordScore, this.scoreOf(passage) / standingOf(passage));
      }
    }
    const fusion = fuse(meaning, admitted, meaning.mode === 'hybrid' ? bestWordScore : 0);
    for (const passage of this.#found) totals[passage] = this.scoreOf(passage) * fusion.wordShare;
    for (const [passage, gain] of fusion.gains) totals[passage] = this.scoreOf(passage) + gain * standingOf(passage);
    this.#found = admitted.filter((passage) => this.scoreOf(passage) > 0);
    return { ...meaning, ...fusion };
  }

  #shareOfDocument(passage: number): number {
    const isBest = this.#best[this.#catalogue.documentOf(passage).index] === passage;
    return isBest ? WEIGHTS.documentForBest : WEIGHTS.documentForOthers;
  }

  /** Zero for a passage that was not found. */
  scoreOf(passage: number): number {
    return this.#totals[passage] ?? 0;
  }

  /** The passages found in the documents that pass `filter`, in no order that may be relied on. */
  within(filter: DocumentFilter): number[] {
    if (filter === anyDocument) return this.#found;
    const { documentIndexes } = this.#catalogue.columns;
    const failed = this.#catalogue.documents.map((document) => this.#best[document.index] !== -1 && !filter(document));
    return failed.includes(true)
      ? this.#found.filter((passage) => !failed[documentIndexes[passage] ?? 0])
      : this.#found;
  }

  /** The best `count` of `passages`, best first. Equal scores go by path and position. */
  top(passages: number[], count: number): Candidate[] {
    const totals = this.#totals;
    const bar = leastOfBest(passages, totals, count);
    const leaders: Candidate[] = [];
    for (let at = 0; at < passages.length; at++) {
      const passage = passages[at] ?? 0;
      const score = totals[passage] ?? 0;
      if (score >= bar) leaders.push({ passage, score });
    }
    return leaders.sort((a, b) => b.score - a.score || a.passage - b.passage).slice(0, count);
  }

  explain(passages: number[]): Explanation[] {
    const explanations = passages.map((passage): Explanation => {
      const document = this.#catalogue.documentOf(passage);
      const modelWritten = this.#modelWritten.get(document.index);
      return { matches: [], factors: { ...factorsOf(document), ...(modelWritten && { modelWritten }) } };
    });
    const wordShare = this.#fusion?.wordShare ?? 1;
    for (const clue of this.#evidence.clues) {
      const alone = scoreClues(this.#catalogue, [clue]);
      for (const [at, passage] of passages.entries()) {
        const ofPassage = (alone.passages.values[passage] ?? 0) * wordShare;
        const ofDocument =
          (alone.documents.values[this.#catalogue.documentOf(passage).index] ?? 0) *
          this.#shareOfDocument(passage) *
          wordShare;
        if (ofPassage + ofDocument === 0) continue;
        const { text, kind } = clue;
        explanations[at]?.matches.push({ text, kind, passage: rounded(ofPassage), document: rounded(ofDocument) });
      }
    }
    for (const [at, passage] of passages.entries()) {
      const gain = this.#fusion?.gains.get(passage);
      if (gain === undefined) continue;
      const text = `cosine ${this.#fusion?.similarities[passage]?.toFixed(3)}`;
      explanations[at]?.matches.push({ text, kind: 'meaning', passage: rounded(gain), document: 0 });
    }
    return explanations;
  }
}
