import type { Catalogue } from '../projection/catalogue.ts';
import { COLUMN, COLUMNS_PER_ROW, HEADING, type Instances } from '../projection/search-index.ts';
import type { Clue } from './evidence.ts';
import { WEIGHTS } from './weights.ts';

/** A number for each passage or each document, with a list of those that have one. */
export interface Tally {
  values: Float64Array;
  touched: number[];
}

export interface Scores {
  passages: Tally;
  documents: Tally;
}

/** How often one clue stands in each passage or each document: in its text, and in its headings, title or path. */
interface Counts {
  inText: Int32Array;
  inLabels: Int32Array;
  touched: number[];
}

const newTally = (size: number): Tally => ({ values: new Float64Array(size), touched: [] });
const newCounts = (size: number): Counts => ({
  inText: new Int32Array(size),
  inLabels: new Int32Array(size),
  touched: [],
});

export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

// The loops below mostly run before V8 has optimised them, where a call or an iterator costs more than their work.

function count({ columns }: Catalogue, instances: Instances, passages: Counts, documents: Counts): void {
  const { owners, documentIndexes } = columns;
  for (let at = 0; at < instances.length; at++) {
    const column = ((instances[at] ?? 0) / COLUMN) | 0;
    const isHeading = column % COLUMNS_PER_ROW === HEADING;
    const owner = owners[(column / COLUMNS_PER_ROW) | 0] ?? 0;
    if (owner >= 0) {
      if (passages.inText[owner] === 0 && passages.inLabels[owner] === 0) passages.touched.push(owner);
      const counts = isHeading ? passages.inLabels : passages.inText;
      counts[owner] = (counts[owner] ?? 0) + 1;
      if (isHeading) continue;
    }
    const document = owner < 0 ? ~owner : (documentIndexes[owner] ?? 0);
    if (documents.inText[document] === 0 && documents.inLabels[document] === 0) documents.touched.push(document);
    const counts = owner < 0 ? documents.inLabels : documents.inText;
    counts[document] = (counts[document] ?? 0) + (owner >= 0 ? 1 : isHeading ? WEIGHTS.title : WEIGHTS.path);
  }
}

interface Weighing {
  weight: number;
  labelWeight: number;
  lengths: Int32Array;
  totalLength: number;
}

/** Adds what the counts are worth to `sum`, and empties them. */
function addTo(sum: Tally, counts: Counts, { weight, labelWeight, lengths, totalLength }: Weighing): void {
  const { saturation, lengthNormalisation } = WEIGHTS;
  const [{ values }, { inText, inLabels, touched }] = [sum, counts];
  const scale = weight * rarity(touched.length, values.length) * (saturation + 1);
  const [fixed, perWord] = [1 - lengthNormalisation, (lengthNormalisation * values.length) / Math.max(totalLength, 1)];
  for (let at = 0; at < touched.length; at++) {
    const key = touched[at] ?? 0;
    const frequency = (inText[key] ?? 0) / (fixed + perWord * (lengths[key] ?? 0)) + (inLabels[key] ?? 0) * labelWeight;
    const before = values[key] ?? 0;
    if (before === 0) sum.touched.push(key);
    values[key] = before + (scale * frequency) / (frequency + saturation);
    inText[key] = 0;
    inLabels[key] = 0;
  }
  touched.length = 0;
}

/**
 * BM25F, for each passage and for each whole document. Instances are counted in whole numbers and clues are added in
 * the order given, so the order of rows cannot change even the last bit of a score.
 */
export function scoreClues(catalogue: Catalogue, clues: Clue[]): Scores {
  const { passageCount, documentCount } = catalogue;
  const { lengths, documentLengths, totalLength } = catalogue.columns;
  const [passages, documents] = [newTally(passageCount), newTally(documentCount)];
  const [inPassages, inDocuments] = [newCounts(passageCount), newCounts(documentCount)];
  for (const { instances, weight } of clues) {
    count(catalogue, instances, inPassages, inDocuments);
    addTo(passages, inPassages, { weight, labelWeight: WEIGHTS.heading, lengths, totalLength });
    addTo(documents, inDocuments, { weight, labelWeight: 1, lengths: documentLengths, totalLength });
  }
  return { passages, documents };
}
