import { ByteText } from './byte-text.ts';
import { KEY_BYTES, WordTable } from './word-table.ts';
import { extraTermsOf, termOf, type Word, wordsOf } from './words.ts';

/** Raise it whenever the same text would give other terms. Projections of another version are made again. */
export const ANALYSER_VERSION = 3;

/** Terms are separated by single spaces. */
export interface Analysed {
  /** One term for each word, in order. */
  terms: string;
  /** The parts of identifiers, and the bigrams of scripts without spaces. */
  extras: string;
  length: number;
}

/** No word crosses the edge of a run: letters and digits, perhaps ending in `++` or `#`. */
const RUN = /[0-9A-Za-z\u0080-\uffff]+(?:\+\+|#(?![0-9A-Za-z]))?/g;
/** Most runs are one word with no parts. */
const PLAIN_WORD = /^[A-Za-z][a-z]*$/;
const IS_ALPHANUMERIC = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[0-9A-Za-z]/.test(String.fromCharCode(byte))),
);
const [LETTER, DIGIT, NOT_ASCII] = [1, 2, 4];
/** Zero for a byte that ends a run. */
const KIND_IN_RUN = IS_ALPHANUMERIC.map((is) => is * LETTER)
  .fill(DIGIT, 0x30, 0x3a)
  .fill(NOT_ASCII, 0x80);
const MAX_CODE_BYTES = 64;
const [PLUS, SHARP, SPACE, LOWER_V] = [0x2b, 0x23, 0x20, 0x76];
const MAX_REMEMBERED_RUNS = 100_000;
const MAX_REMEMBERED_LENGTH = 48;

const [input, terms, extras] = [new ByteText(), new ByteText(), new ByteText()];
const simpleWords = new WordTable();
/** Identifiers, long words and other runs that the table cannot hold. Each of their terms is followed by a space. */
const otherRuns = new Map<string, Analysed>();

function analyseRun(run: string): Analysed {
  if (PLAIN_WORD.test(run)) return { terms: `${termOf(run.toLowerCase())} `, extras: '', length: 1 };
  const found = { terms: '', extras: '', length: 0 };
  for (const word of wordsOf(run)) {
    found.terms += `${word.term} `;
    for (const extra of extraTermsOf(word)) found.extras += `${extra} `;
    found.length++;
  }
  return found;
}

/** Adds a run of `input` that the table lacks to `terms` and `extras`, and gives its number of words. */
function appendRun(start: number, end: number, entry: number | undefined): number {
  const run = input.slice(start, end);
  const known = otherRuns.get(run);
  const found = known ?? analyseRun(run);
  const termsAt = terms.length;
  terms.append(found.terms);
  if (found.extras !== '') extras.append(found.extras);
  const isSimple = entry !== undefined && found.length === 1 && found.extras === '';
  if (isSimple && simpleWords.learn(entry, terms, termsAt)) return 1;
  if (otherRuns.size >= MAX_REMEMBERED_RUNS) otherRuns.clear();
  if (!known && run.length <= MAX_REMEMBERED_LENGTH) otherRuns.set(run, found);
  return found.length;
}

/** Empties `text`, and gives what it held without the last space. */
function drain(text: ByteText): string {
  const { length } = text;
  text.length = 0;
  return length === 0 ? '' : text.slice(0, length - 1);
}

/** Whether a run is one word with a digit in it, and so its own term. */
const isCode = (bytes: Uint8Array, start: number, end: number, kinds: number): boolean =>
  (kinds & ~LETTER) === DIGIT &&
  end - start <= MAX_CODE_BYTES &&
  ((bytes[start] ?? 0) | SPACE) !== LOWER_V &&
  bytes[end] !== PLUS &&
  bytes[end] !== SHARP;

/** One bit puts a letter in lower case, and a digit has it already. */
function appendCode(bytes: Uint8Array, start: number, end: number): void {
  terms.reserve(end - start + 1);
  for (let at = start; at < end; at++) terms.bytes[terms.length++] = (bytes[at] ?? 0) | SPACE;
  terms.bytes[terms.length++] = SPACE;
}

/**
 * Finds the runs of `RUN` in the bytes of `text`. With `wholeCodes`, a word such as `user123` gives no parts, which
 * is much faster where few of them repeat.
 */
export function analyse(text: string, { wholeCodes = false } = {}): Analysed {
  input.length = 0;
  input.append(text);
  const size = input.length;
  input.append(' '.repeat(KEY_BYTES));
  const { bytes } = input;
  let length = 0;
  for (let at = 0; at < size; ) {
    const start = at;
    let kinds = 0;
    for (let kind = KIND_IN_RUN[bytes[at] ?? 0]; kind; kind = KIND_IN_RUN[bytes[++at] ?? 0]) kinds |= kind;
    if (at === start) {
      at++;
      continue;
    }
    if (wholeCodes && isCode(bytes, start, at, kinds)) {
      appendCode(bytes, start, at);
      length++;
      continue;
    }
    if (bytes[at] === PLUS && bytes[at + 1] === PLUS) at += 2;
    else if (bytes[at] === SHARP && !IS_ALPHANUMERIC[bytes[at + 1] ?? 0]) at++;
    const entry = at - start <= KEY_BYTES ? simpleWords.entryOf(input, start, at - start) : undefined;
    length += entry !== undefined && simpleWords.copyTerm(entry, terms) ? 1 : appendRun(start, at, entry);
  }
  return { terms: drain(terms), extras: drain(extras), length };
}

export interface Occurrence {
  start: number;
  end: number;
  term: string;
}

type Wanted = ReadonlySet<string> | ReadonlyMap<string, unknown>;

/** Stemming keeps the first two letters of a word, except that y may become i. */
const openingOf = (word: string): string => word.slice(0, 2).toLowerCase().replace('y', 'i');

function occurrenceOf(word: Word, before: Word | undefined, wanted: Wanted): Occurrence | undefined {
  const { start, end, bigram } = word;
  if (bigram && before && wanted.has(bigram)) return { start: before.start, end, term: bigram };
  const term = [word.term, ...extraTermsOf(word)].find((candidate) => wanted.has(candidate));
  return term === undefined ? undefined : { start, end, term };
}

/** Where the `wanted` terms stand in `text`, in order. Bigrams may overlap. */
export function findTerms(text: string, wanted: Wanted): Occurrence[] {
  const found: Occurrence[] = [];
  const openings = new Set([...wanted.keys()].map(openingOf));
  for (const { 0: run, index } of text.matchAll(RUN)) {
    if (PLAIN_WORD.test(run)) {
      const term = openings.has(openingOf(run)) ? termOf(run.toLowerCase()) : '';
      if (wanted.has(term)) found.push({ start: index, end: index + run.length, term });
      continue;
    }
    const words = wordsOf(run);
    for (const [position, word] of words.entries()) {
      const occurrence = occurrenceOf(word, words[position - 1], wanted);
      if (occurrence) found.push({ ...occurrence, start: index + occurrence.start, end: index + occurrence.end });
    }
  }
  return found;
}
