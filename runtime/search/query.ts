import { STOP_WORDS } from '../text/stop-words.ts';
import { termOf, type Word, wordsOf } from '../text/words.ts';
import { WEIGHTS } from './weights.ts';

/** `text` is what the query wrote, folded. A `part` comes from inside an identifier or a run of characters. */
export interface QueryTerm {
  kind: 'word' | 'part';
  text: string;
  term: string;
  weight: number;
}

/** Two terms that follow each other in the query, `gap` words apart. */
export interface QueryPair {
  text: string;
  first: string;
  second: string;
  gap: number;
}

export interface QueryPhrase {
  text: string;
  /** Separated by spaces. */
  terms: string;
}

export interface Query {
  /** As written, without what it excludes. */
  text: string;
  terms: QueryTerm[];
  pairs: QueryPair[];
  /** Identifiers such as `DEC-0054`, and what is quoted. A passage that holds one whole scores more. */
  phrases: QueryPhrase[];
  required: QueryPhrase[];
  excluded: QueryPhrase[];
  /** The words that count, with their places in the query. */
  words: Word[];
  /** Whether any of them stands outside quotes. */
  hasLooseWords: boolean;
}

const MAX_TERMS = 400;
const MAX_PHRASES = 16;
const MAX_PHRASE_WORDS = 64;

/**
 * A quotation, which opens at the start of a word, or an exclusion. `-rf`, `--force` and `-5` are ordinary text,
 * since questions about commands and numbers are full of them.
 */
const OPERATOR =
  /(?:(?<![^\s])(-)|(?<![A-Za-z0-9]))["“„«]([^"“”„«»]*)["”“»]|(?<![^\s])-((?:[A-Za-z][^\s]{2}|[A-Za-z]?[\u00c0-\u1fff\u3040-\ud7ff])[^\s]*)/g;
const JOINER = /^(?:[-_./:@]|::|->)?$/;
const HAN = /^[\u3400-\u9fff\uf900-\ufaff\ud840-\ud8bf]/;

const phraseOf = (text: string, words: Word[]): QueryPhrase => ({
  text,
  terms: words
    .slice(0, MAX_PHRASE_WORDS)
    .map((word) => word.term)
    .join(' '),
});

/** Runs of words that only punctuation joins, such as `snake_case` and `v1.2.3`. */
function identifiersIn(text: string, words: Word[]): Word[][] {
  const runs: Word[][] = [];
  for (const word of words.filter(({ unspaced }) => !unspaced)) {
    const run = runs.at(-1);
    const before = run?.at(-1);
    if (run && before && JOINER.test(text.slice(before.end, word.start))) run.push(word);
    else runs.push([word]);
  }
  return runs.filter((run) => run.length > 1);
}

/** An abbreviation such as IT or WHO is no stop word, unless the whole query is in capitals. */
function isStopWord(text: string, word: Word): boolean {
  if (!STOP_WORDS.has(word.folded)) return false;
  const written = text.slice(word.start, word.end);
  const isOperator = written === 'AND' || written === 'OR';
  return isOperator || written.length === 1 || written !== written.toUpperCase() || !/[a-z]/.test(text);
}

function termsOf(word: Word, next: Word | undefined): QueryTerm[] {
  const { folded, term, parts, bigram, unspaced } = word;
  const whole: QueryTerm = { kind: 'word', text: folded, term, weight: 1 };
  if (!unspaced) {
    const meaningful = parts.filter((part) => !STOP_WORDS.has(part));
    const weight = WEIGHTS.identifierParts / Math.max(parts.length, 2);
    return [whole, ...meaningful.map((text): QueryTerm => ({ kind: 'part', text, term: termOf(text), weight }))];
  }
  if (!bigram && !next?.bigram) return [whole];
  // A Han character means something alone. A syllable or a letter does not.
  const terms: QueryTerm[] = HAN.test(term) ? [{ ...whole, kind: 'part', weight: WEIGHTS.hanCharacter }] : [];
  return bigram ? [...terms, { kind: 'word', text: bigram, term: bigram, weight: 1 }] : terms;
}

function weighTerms(words: Word[]): QueryTerm[] {
  const byTerm = new Map<string, QueryTerm>();
  for (const found of words.flatMap((word, index) => termsOf(word, words[index + 1]))) {
    const known = byTerm.get(found.term);
    if (known) known.weight = Math.min(known.weight + found.weight, WEIGHTS.mostRepeats);
    else if (byTerm.size < MAX_TERMS) byTerm.set(found.term, found);
  }
  return [...byTerm.values()];
}

function pairsOf(words: Word[], kept: Set<Word>): QueryPair[] {
  const pairs = new Map<string, QueryPair>();
  let previous: { word: Word; index: number } | undefined;
  for (const [index, word] of words.entries()) {
    if (!kept.has(word)) continue;
    if (previous && !word.unspaced && !previous.word.unspaced && previous.word.term !== word.term) {
      const [first, second] = [previous.word.term, word.term];
      const text = `${previous.word.folded} ${word.folded}`;
      pairs.set(`${first} ${second}`, { text, first, second, gap: index - previous.index });
    }
    previous = { word, index };
  }
  return [...pairs.values()];
}

const distinct = (phrases: QueryPhrase[]): QueryPhrase[] => [
  ...new Map(phrases.map((phrase) => [phrase.terms, phrase])).values(),
];

/** Any text is a query. In `prose`, such as a task, nothing is required or excluded. */
export function parseQuery(written: string, { prose = false } = {}): Query {
  const quoted: { phrase: QueryPhrase; start: number; end: number }[] = [];
  const excluded: QueryPhrase[] = [];
  const text = written.replace(OPERATOR, (match, minus?: string, quote?: string, bare?: string, start = 0) => {
    const inner = quote ?? bare ?? '';
    const phrase = phraseOf(inner, wordsOf(inner));
    if (phrase.terms === '' || (prose && bare)) return match;
    if (prose || !(minus || bare)) {
      quoted.push({ phrase, start, end: start + match.length });
      return match;
    }
    excluded.push(phrase);
    return ' '.repeat(match.length);
  });

  const words = wordsOf(text);
  const meaningful = words.filter((word) => !isStopWord(text, word));
  const kept = meaningful.length > 0 ? meaningful : words;
  const identifiers = identifiersIn(text, words).map((run) =>
    phraseOf(text.slice(run[0]?.start, run.at(-1)?.end), run),
  );
  const quotations = quoted.map(({ phrase }) => phrase);
  return {
    text,
    terms: weighTerms(kept),
    pairs: pairsOf(words, new Set(kept)),
    phrases: distinct([...quotations, ...identifiers]).slice(0, MAX_PHRASES),
    required: prose ? [] : distinct(quotations),
    excluded: distinct(excluded),
    words: kept,
    hasLooseWords: meaningful.some((word) => !quoted.some(({ start, end }) => word.start >= start && word.start < end)),
  };
}
