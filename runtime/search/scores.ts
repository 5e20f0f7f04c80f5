import type { Catalogue } from '../projection/catalogue.ts';
import { COLUMN, HEADING, ROW } from '../projection/search-index.ts';
import type { Clue } from './evidence.ts';
import { WEIGHTS } from './weights.ts';

/** A number for each passage or each document, with a list of those that have one. */
export class Tally {
  readonly values: Float64Array;
  readonly touched: number[] = [];

  constructor(size: number) {
    this.values = new Float64Array(size);
  }

  /** `amount` is above zero. */
  add(key: number, amount: number): void {
    const before = this.values[key] ?? 0;
    if (before === 0) this.touched.push(key);
    this.values[key] = before + amount;
  }

  of(key: number): number {
    return this.values[key] ?? 0;
  }

  clear(): void {
    for (const key of this.touched) this.values[key] = 0;
    this.touched.length = 0;
  }
}

export interface Scores {
  passages: Tally;
  documents: Tally;
}

export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

/**
 * BM25F, for each passage and for each whole document. Instances are counted in whole numbers and clues are added in
 * the order given, so the order of rows cannot change even the last bit of a score.
 */
export function scoreClues(catalogue: Catalogue, clues: Clue[]): Scores {
  const { owners, lengths, documentIndexes, passageCount, documents, totalLength } = catalogue;
  const { saturation, lengthNormalisation } = WEIGHTS;
  const scores = { passages: new Tally(passageCount), documents: new Tally(documents.length) };
  // Counts in a label (headings, title, path) are kept in the high part of the same number as counts in the text.
  const LABEL = 2 ** 26;
  const inPassage = new Tally(passageCount);
  const inDocument = new Tally(documents.length);

  function addTo(sum: Tally, counts: Tally, weight: number, labelWeight: number, lengthOf: (key: number) => number) {
    const all = counts.values.length;
    const scale = weight * rarity(counts.touched.length, all) * (saturation + 1);
    const perWord = (lengthNormalisation * all) / Math.max(totalLength, 1);
    for (const key of counts.touched) {
      const labelled = Math.floor(counts.of(key) / LABEL);
      const inText = counts.of(key) - labelled * LABEL;
      const frequency = inText / (1 - lengthNormalisation + perWord * lengthOf(key)) + labelled * labelWeight;
      sum.add(key, (scale * frequency) / (frequency + saturation));
    }
    counts.clear();
  }

  for (const { instances, weight } of clues) {
    for (const instance of instances) {
      const row = Math.floor(instance / ROW);
      const isHeading = Math.floor((instance - row * ROW) / COLUMN) === HEADING;
      const owner = owners[row] ?? 0;
      if (owner < 0) inDocument.add(~owner, LABEL * (isHeading ? WEIGHTS.title : WEIGHTS.path));
      else if (isHeading) inPassage.add(owner, LABEL);
      else {
        inPassage.add(owner, 1);
        inDocument.add(documentIndexes[owner] ?? 0, 1);
      }
    }
    addTo(scores.passages, inPassage, weight, WEIGHTS.heading, (passage) => lengths[passage] ?? 0);
    addTo(scores.documents, inDocument, weight, 1, (index) => documents[index]?.length ?? 0);
  }
  return scores;
}
