import { ByteText, RunMemo, type RunTerms } from './run-memo.ts';
import { extraTermsOf, type Word, wordsOf } from './words.ts';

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
const FNV_PRIME = 16777619;

function termsOfRun(run: string): RunTerms {
  const found = { terms: '', extras: '', words: 0 };
  for (const word of wordsOf(run)) {
    found.terms += `${word.term} `;
    for (const extra of extraTermsOf(word)) found.extras += `${extra} `;
    found.words++;
  }
  return found;
}

const input = new ByteText();
const memo = new RunMemo(termsOfRun);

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

/**
 * Finds the runs of `RUN` in the bytes of `text`. With `wholeCodes`, a word such as `user123` gives no parts, which
 * is much faster where few of them repeat.
 */
export function analyse(text: string, { wholeCodes = false } = {}): Analysed {
  input.length = 0;
  // The space ends the last run.
  input.appendText(text);
  input.appendText(' ');
  const { bytes, length: size } = input;
  let length = 0;
  for (let at = 0; at < size; ) {
    const start = at;
    let hash = 0;
    let kinds = 0;
    for (let byte = bytes[at] ?? 0; KIND_IN_RUN[byte]; byte = bytes[++at] ?? 0) {
      hash = Math.imul(hash ^ byte, FNV_PRIME);
      kinds |= KIND_IN_RUN[byte] ?? 0;
    }
    if (at === start) {
      at++;
      continue;
    }
    if (wholeCodes && isCode(bytes, start, at, kinds)) {
      // One bit puts a letter in lower case, and a digit has it already. The byte after the run becomes its space.
      for (let index = start; index < at; index++) bytes[index] = (bytes[index] ?? 0) | SPACE;
      bytes[at] = SPACE;
      memo.terms.appendBytes(bytes, start, at - start + 1);
      length++;
      continue;
    }
    if (bytes[at] === PLUS && bytes[at + 1] === PLUS) at += 2;
    else if (bytes[at] === SHARP && !IS_ALPHANUMERIC[bytes[at + 1] ?? 0]) at++;
    length += memo.append(input, start, at, hash);
  }
  return { terms: drain(memo.terms), extras: drain(memo.extras), length };
}

export interface Occurrence {
  start: number;
  end: number;
  term: string;
}

type Wanted = ReadonlySet<string> | ReadonlyMap<string, unknown>;

const PLAIN_WORD = /^[A-Za-z][a-z]*$/;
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
    if (!openings.has(openingOf(run)) && PLAIN_WORD.test(run)) continue;
    const words = wordsOf(run);
    for (const [position, word] of words.entries()) {
      const occurrence = occurrenceOf(word, words[position - 1], wanted);
      if (occurrence) found.push({ ...occurrence, start: index + occurrence.start, end: index + occurrence.end });
    }
  }
  return found;
}
