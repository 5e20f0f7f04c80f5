import { extraTermsOf, type Word, wordsOf } from './words.ts';

/** Raise it whenever the same text would give other terms. Projections of another version are made again. */
export const ANALYSER_VERSION = 1;

/** Terms are separated by single spaces. */
export interface Analysed {
  /** One term for each word, in order. */
  terms: string;
  /** The parts of identifiers, and the bigrams of scripts without spaces. */
  extras: string;
  length: number;
}

/** No word crosses the edge of a run, so a run can be analysed once and remembered. */
const RUN = /[0-9A-Za-z\u00aa-\uffff]+(?:\+\+|#(?![0-9A-Za-z]))?/g;
const MAX_REMEMBERED_RUNS = 250_000;
const MAX_REMEMBERED_LENGTH = 12;

/** A run that is one word without parts is held as its term alone. */
const remembered = new Map<string, string | Analysed>();

function analyseRun(run: string): string | Analysed {
  const known = remembered.get(run);
  if (known !== undefined) return known;
  const words = wordsOf(run);
  const terms = words.map((word) => word.term).join(' ');
  const extras = words.flatMap(extraTermsOf).join(' ');
  const analysed = words.length === 1 && extras === '' ? terms : { terms, extras, length: words.length };
  if (remembered.size >= MAX_REMEMBERED_RUNS) remembered.clear();
  // A longer substring is a view, and as a key it would keep its whole text alive. Joining makes a copy.
  if (run.length <= MAX_REMEMBERED_LENGTH) remembered.set(run, analysed);
  else if (run.length <= 3 * MAX_REMEMBERED_LENGTH) remembered.set([...run].join(''), analysed);
  return analysed;
}

export function analyse(text: string): Analysed {
  const terms: string[] = [];
  const extras: string[] = [];
  let length = 0;
  for (const run of text.match(RUN) ?? []) {
    const analysed = analyseRun(run);
    if (typeof analysed === 'string') {
      terms.push(analysed);
      length++;
    } else if (analysed.length > 0) {
      terms.push(analysed.terms);
      if (analysed.extras !== '') extras.push(analysed.extras);
      length += analysed.length;
    }
  }
  return { terms: terms.join(' '), extras: extras.join(' '), length };
}

export interface Occurrence {
  start: number;
  end: number;
  term: string;
}

function occurrenceOf(word: Word, before: Word | undefined, wanted: Pick<Set<string>, 'has'>): Occurrence | undefined {
  const { start, end, bigram } = word;
  if (bigram && before && wanted.has(bigram)) return { start: before.start, end, term: bigram };
  const term = [word.term, ...extraTermsOf(word)].find((candidate) => wanted.has(candidate));
  return term === undefined ? undefined : { start, end, term };
}

/** Where the `wanted` terms stand in `text`, in order. Bigrams may overlap. */
export function findTerms(text: string, wanted: Pick<Set<string>, 'has'>): Occurrence[] {
  const found: Occurrence[] = [];
  for (const { 0: run, index } of text.matchAll(RUN)) {
    const analysed = analyseRun(run);
    if (typeof analysed === 'string' && !wanted.has(analysed)) continue;
    const words = wordsOf(run);
    for (const [position, word] of words.entries()) {
      const occurrence = occurrenceOf(word, words[position - 1], wanted);
      if (occurrence) found.push({ ...occurrence, start: index + occurrence.start, end: index + occurrence.end });
    }
  }
  return found;
}
