import type { OmissionReason } from '../contracts/context.ts';
import type { Retrieval } from '../search/retrieve.ts';
import type { Omitted } from './omissions.ts';
import type { Brief, Selection } from './selection.ts';

/** The passages that a task finds, sorted by whether they may be quoted. */
export class Findings {
  readonly retrieval: Retrieval;
  readonly eligible: number[] = [];
  readonly superseded: number[] = [];
  readonly #floor: number;

  constructor({ index, profile }: Brief, retrieval: Retrieval, includeSuperseded = false) {
    this.retrieval = retrieval;
    for (const passage of retrieval.passages) {
      const isBarred = !includeSuperseded && index.catalogue.documentOf(passage).supersededBy.length > 0;
      (isBarred ? this.superseded : this.eligible).push(passage);
    }
    this.#floor = (retrieval.ranking.top(this.eligible, 1)[0]?.score ?? 0) * profile.relevanceFloor;
  }

  isRelevant = (passage: number): boolean => this.retrieval.ranking.scoreOf(passage) >= this.#floor;

  omitted(selection: Selection): Omitted {
    const [archived, superseded] = [new Set(this.retrieval.archived), new Set(this.superseded)];
    const reasonFor = (passage: number): OmissionReason => {
      if (archived.has(passage)) return 'archived';
      if (superseded.has(passage)) return 'superseded';
      return this.isRelevant(passage) ? (selection.reasons.get(passage) ?? 'budget') : 'low-relevance';
    };
    const all = this.retrieval.passages.concat(this.retrieval.archived);
    return { passages: all.filter((passage) => !selection.has(passage)), reasonFor };
  }
}
