import { stemOf } from './stems.ts';

/** One word of a text, or one character of a script that is written without spaces. */
export interface Word {
  start: number;
  end: number;
  /** In lower case and without accents. */
  folded: string;
  /** What the index holds: the stem of `folded`. */
  term: string;
  /** The folded parts of an identifier such as `camelCase`. */
  parts: string[];
  /** For a character without spaces around it: its term joined to that of the character before, if there is one. */
  bigram?: string;
  unspaced: boolean;
}

const MAX_TERM_LENGTH = 64;
/** More parts than this make a hash or an encoding, not a name. */
const MAX_PARTS = 8;

const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{Script=${script}}`)
  .join('');
const UNSPACED_LETTER = `[[[${UNSPACED}ーｰ]--\\p{M}]&&[\\p{L}\\p{Nl}]]`;
const LETTER = `[[\\p{L}\\p{N}]--${UNSPACED_LETTER}]`;
/** Marks, the soft hyphen and the joiners continue a word, and never start one. */
const TRAILER = '[\\p{M}\\u00ad\\u200c\\u200d\\u2060]';

const ASCII_WORD = /[vV](?=\d)|[A-Za-z]#(?![A-Za-z0-9])|[A-Za-z0-9]+(?:(?<=[A-Za-z])\+\+)?/g;
const NOT_ASCII = /[\u0080-\uffff]/;
let anyWord: RegExp | undefined;

/** Unicode classes take milliseconds to compile, which a command over ASCII text need not pay. */
function wordPattern(text: string): RegExp {
  if (!NOT_ASCII.test(text)) return ASCII_WORD;
  anyWord ??= new RegExp(
    `(${UNSPACED_LETTER}[\\p{M}ﾞﾟ]*)|[vV](?=\\d)|[A-Za-z]#(?![A-Za-z0-9])|${LETTER}[${LETTER}${TRAILER}]*(?:(?<=[A-Za-z])\\+\\+)?`,
    'gv',
  );
  return anyWord;
}

/** Accents, the optional vowel points of Hebrew and Arabic, and what is invisible. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u0640|\u00ad|\u200c|\u200d|\u2060/g;
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', ı: 'i', ς: 'σ' };
/** The index splits at any other ASCII character, and compatibility forms such as ⑴ and ½ can bring one in. */
const SEPARATOR = /[^a-z0-9+#\u0080-\uffff]/g;

function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase();
  const bare = word.normalize('NFKD').toLowerCase().replace(IGNORED, '').replace(SEPARATOR, '');
  return bare.replace(/[ßæœøłđðıς]/g, (letter) => PLAIN[letter] ?? letter).normalize('NFC');
}

/** Text without spaces is folded one character at a time, and there are only so many of those. */
const foldedCharacters = new Map<string, string>();

function foldCharacter(character: string): string {
  const folded = foldedCharacters.get(character) ?? fold(character);
  if (character.length === 1) foldedCharacters.set(character, folded);
  return folded;
}

export function termOf(folded: string): string {
  if (folded.length > MAX_TERM_LENGTH) return folded.slice(0, MAX_TERM_LENGTH).toWellFormed();
  return stemOf(folded);
}

const PART_BOUNDARY = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])|\+\+/;

function partsOf(word: string): string[] {
  if (word.length > MAX_TERM_LENGTH || !PART_BOUNDARY.test(word)) return [];
  const parts = word.split(PART_BOUNDARY);
  return parts.length > MAX_PARTS ? [] : parts.map(fold).filter((part) => part.length > 1);
}

/** The one reading of text into words, which documents, queries and snippets share. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: written, 1: character, index: start } of text.matchAll(wordPattern(text))) {
    const folded = character === undefined ? fold(written) : foldCharacter(character);
    if (folded === '') continue;
    const unspaced = character !== undefined;
    const word: Word = { start, end: start + written.length, folded, term: termOf(folded), parts: [], unspaced };
    const before = words.at(-1);
    if (!unspaced) word.parts = partsOf(written);
    else if (before?.unspaced && before.end === start) word.bigram = before.term + word.term;
    words.push(word);
  }
  return words;
}

/** The terms under which a word is found besides its own. */
export const extraTermsOf = (word: Word): string[] => (word.bigram ? [word.bigram] : word.parts.map(termOf));
