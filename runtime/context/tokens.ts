/** In hundredths of a token, so that sums are exact. */
const COST = {
  word: 100,
  letterPastThird: 30,
  /** Signs that a word is not common English, and so is split into more tokens. */
  rareLetter: 50,
  vowelEnding: 55,
  consonantPastSecond: 35,
  capitalAfterCapital: 35,
  number: 100,
  digitPastFirst: 40,
  punctuation: 90,
  /** A mark that merges with the one before it, as in JSON's quotes and the rule of a table. */
  mergedMark: 25,
  lineFeed: 100,
  /** A single space joins the word after it. */
  spaceApart: 100,
  spacePastSecond: 10,
  twoBytes: 125,
  cyrillic: 80,
  armenian: 230,
  han: 200,
  threeBytes: 225,
  surrogate: 200,
};

const letterSet = (letters: string): number =>
  [...letters].reduce((set, each) => set | (1 << (each.charCodeAt(0) - 97)), 0);
const VOWELS = letterSet('aeiouy');
const RARE = letterSet('jkqvxz');
const ENDINGS = letterSet('aiou');

const isLower = (code: number) => code >= 97 && code <= 122;
const isUpper = (code: number) => code >= 65 && code <= 90;
const isDigit = (code: number) => code >= 48 && code <= 57;

const pairOf = (first: number, second: number) => first * 128 + second;
const MERGED_MARKS = new Set(
  '": :" ", ," {" "} [" "] }, ], ,{ :{ :[ -- == ## ** // .. () );'
    .split(' ')
    .map((pair) => pairOf(pair.charCodeAt(0), pair.charCodeAt(1))),
);

function costOutsideAscii(code: number): number {
  if (code >= 0x400 && code < 0x460) return COST.cyrillic;
  if (code < 0x530) return COST.twoBytes;
  if (code < 0x590) return COST.armenian;
  if ((code >= 0x3000 && code < 0x3100) || (code >= 0x4e00 && code < 0xa000) || code < 0x800) return COST.han;
  return code >= 0xd800 && code < 0xe000 ? COST.surrogate : COST.threeBytes;
}

/**
 * An estimate that errs high for the byte-pair tokenizers of today's models, from the shape of the text alone.
 * It is the same on every target, and depends on no vendor's vocabulary.
 */
export function estimateTokens(text: string): number {
  let [cost, run, consonants, before] = [0, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const after = text.charCodeAt(at + 1);
    if (isLower(code) || isUpper(code)) {
      const continues = isUpper(before) || (isLower(before) && isLower(code));
      const letter = 1 << ((code | 32) - 97);
      run = continues ? run + 1 : 1;
      consonants = letter & VOWELS ? 0 : (continues ? consonants : 0) + 1;
      if (run === 1) cost += COST.word;
      if (run > 3) cost += COST.letterPastThird;
      if (letter & RARE) cost += COST.rareLetter;
      if (consonants > 2) cost += COST.consonantPastSecond;
      if (continues && isUpper(code)) cost += COST.capitalAfterCapital;
      if (run > 2 && letter & ENDINGS && !isLower(after)) cost += COST.vowelEnding;
    } else if (isDigit(code)) cost += isDigit(before) ? COST.digitPastFirst : COST.number;
    else if (code === 32) {
      if (isDigit(after) || (after === 32 && before !== 32)) cost += COST.spaceApart;
      else if (before === 32) cost += COST.spacePastSecond;
    } else if (code < 32) cost += COST.lineFeed;
    else if (code < 128) cost += MERGED_MARKS.has(pairOf(before, code)) ? COST.mergedMark : COST.punctuation;
    else cost += costOutsideAscii(code);
    before = code;
  }
  return Math.ceil(cost / 100);
}

/** What a value adds to a JSON response, with the comma before it. */
export const tokensInJson = (value: unknown): number => estimateTokens(JSON.stringify(value)) + 1;
