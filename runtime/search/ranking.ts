import { DEFAULT_AUTHORITY } from '../../objects/kinds/tree.ts';
import type { Explanation } from '../contracts/search.ts';
import type { Catalogue, CataloguedDocument } from '../projection/catalogue.ts';
import { type Instances, ROW } from '../projection/search-index.ts';
import type { Evidence } from './evidence.ts';
import type { DocumentFilter } from './filters.ts';
import { type Scores, scoreClues } from './scores.ts';
import { WEIGHTS } from './weights.ts';

export interface Candidate {
  passage: number;
  score: number;
}

/** Six digits order hits well, and keep responses short. */
export const rounded = (score: number): number => Number(score.toPrecision(6));

/** Factors multiply, because raw scores differ by orders of magnitude between collections. */
function factorsOf({ status, authority, supersededBy }: CataloguedDocument) {
  return {
    status: status === 'active' ? 1 : WEIGHTS[status],
    authority: 1 + (WEIGHTS.authority * (authority - DEFAULT_AUTHORITY)) / DEFAULT_AUTHORITY,
    superseded: supersededBy.length > 0 ? WEIGHTS.superseded : 1,
  };
}

/** Whether each passage holds every required phrase and no excluded one. A title speaks for the first passage. */
function passageFilter(catalogue: Catalogue, { required, excluded }: Evidence): (passage: number) => boolean {
  const holders = (instances: Instances) =>
    new Set(
      instances.map((instance) => {
        const owner = catalogue.owners[Math.floor(instance / ROW)] ?? 0;
        const document = catalogue.documents[~owner];
        if (!document) return owner;
        return document.end > document.first ? document.first : -1;
      }),
    );
  const [needed, barred] = [required.map(holders), excluded.map(holders)];
  if (needed.length + barred.length === 0) return () => true;
  return (passage) => needed.every((set) => set.has(passage)) && !barred.some((set) => set.has(passage));
}

/** The scores of every passage that a query finds. */
export class Ranking {
  readonly #catalogue: Catalogue;
  readonly #evidence: Evidence;
  readonly #scores: Scores;
  /** By document: its best passage, or -1. */
  readonly #best: Int32Array;
  readonly #found: number[];
  readonly #totals: Float64Array;

  constructor(catalogue: Catalogue, evidence: Evidence) {
    this.#catalogue = catalogue;
    this.#evidence = evidence;
    this.#scores = scoreClues(catalogue, evidence.clues);
    const { passages, documents } = this.#scores;
    const passes = passageFilter(catalogue, evidence);
    const found = passages.touched.filter(passes);

    const best = new Int32Array(catalogue.documents.length).fill(-1);
    for (const passage of found) {
      const document = catalogue.documentIndexes[passage] ?? 0;
      const rival = best[document] ?? -1;
      if (rival < 0 || (passages.of(passage) - passages.of(rival) || rival - passage) > 0) best[document] = passage;
    }
    // A document found only by its title or path answers with its opening.
    for (const index of documents.touched) {
      const { first = 0, end = 0 } = catalogue.documents[index] ?? {};
      if (best[index] !== -1 || first === end || !passes(first)) continue;
      if (passages.values.subarray(first, end).some((score) => score > 0)) continue;
      best[index] = first;
      found.push(first);
    }
    this.#best = best;
    this.#found = found;

    this.#totals = new Float64Array(catalogue.passageCount);
    for (const passage of found) {
      const document = catalogue.documentOf(passage);
      const { status, authority, superseded } = factorsOf(document);
      const sum = passages.of(passage) + this.#shareOfDocument(passage) * documents.of(document.index);
      this.#totals[passage] = sum * status * authority * superseded;
    }
  }

  #shareOfDocument(passage: number): number {
    const isBest = this.#best[this.#catalogue.documentIndexes[passage] ?? 0] === passage;
    return isBest ? WEIGHTS.documentForBest : WEIGHTS.documentForOthers;
  }

  /** Zero for a passage that was not found. */
  scoreOf(passage: number): number {
    return this.#totals[passage] ?? 0;
  }

  /** The passages found in the documents that pass `filter`, in no order that may be relied on. */
  within(filter: DocumentFilter): number[] {
    const passed = this.#catalogue.documents.map((document) => this.#best[document.index] !== -1 && filter(document));
    return this.#found.filter((passage) => passed[this.#catalogue.documentIndexes[passage] ?? 0]);
  }

  /** The best `count` of `passages`, best first. Equal scores go by path and position. */
  top(passages: number[], count: number): Candidate[] {
    const totals = this.#totals;
    const order = (a: number, b: number) => (totals[b] ?? 0) - (totals[a] ?? 0) || a - b;
    let leaders: number[] = [];
    let bar = 0;
    for (const passage of passages) {
      if ((totals[passage] ?? 0) < bar) continue;
      if (leaders.push(passage) < 2 * count) continue;
      leaders = leaders.sort(order).slice(0, count);
      bar = this.scoreOf(leaders.at(-1) ?? 0);
    }
    return leaders
      .sort(order)
      .slice(0, count)
      .map((passage) => ({ passage, score: this.scoreOf(passage) }));
  }

  explain(passages: number[]): Explanation[] {
    const explanations = passages.map((passage): Explanation => {
      return { matches: [], factors: factorsOf(this.#catalogue.documentOf(passage)) };
    });
    for (const clue of this.#evidence.clues) {
      const alone = scoreClues(this.#catalogue, [clue]);
      for (const [at, passage] of passages.entries()) {
        const ofPassage = alone.passages.of(passage);
        const ofDocument =
          alone.documents.of(this.#catalogue.documentOf(passage).index) * this.#shareOfDocument(passage);
        if (ofPassage + ofDocument === 0) continue;
        const { text, kind } = clue;
        explanations[at]?.matches.push({ text, kind, passage: rounded(ofPassage), document: rounded(ofDocument) });
      }
    }
    return explanations;
  }
}
