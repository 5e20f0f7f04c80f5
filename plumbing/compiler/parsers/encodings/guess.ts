import { analyse } from 'chardet';
import { decode, REPLACEMENT } from './codecs.ts';

const MAX_SAMPLE_WORDS = 2000;
const SIGNS = '€£¥©®™°±×·•§«»‘’“”„–—…½¼²³µ\xa0';

/** The letters beyond ASCII that one language uses, in lower case. */
const WESTERN = ['äöüßé', 'àâçéèêëîïôùûœ', 'áéíóúñü¿¡ºª', 'áâãàçéêíóôõúºª', 'àèéìòù', 'åäöæøé', 'áéíóúýþðæö'];
const CENTRAL = ['ąćęłńóśźż', 'áčďéěíňóřšťúůýž', 'áäčďéíľĺňóôŕšťúýž', 'áéíóöőúüű', 'ăâîşţ', 'čćđšž'];
const RUSSIAN = ['оеаинтсрвлкмдпуяыьгзбчйіж'];

/** Of those that fit equally well, the first wins. Other scripts list only their commoner letters. */
const LATIN = Object.entries({
  // Lists of names mix the western languages.
  'windows-1252': [...WESTERN, 'áàâãäåæçéèêëíîïñóôõöøúüß'],
  'windows-1250': CENTRAL,
  'iso-8859-2': CENTRAL,
  'windows-1254': ['çğıİöşüâ'],
  'windows-1257': ['ąčęėįšųūž', 'āčēģīķļņšūž'],
  macintosh: WESTERN,
  cp850: WESTERN,
});
const OTHER_SCRIPTS = Object.entries({
  'windows-1251': RUSSIAN,
  'koi8-r': RUSSIAN,
  cp866: RUSSIAN,
  'windows-1253': ['αοιετσνηυρπκμλωςάέίόήύδγ'],
  'windows-1255': ['יוהלארתבמשנעםדקחפכ'],
  'windows-1256': ['اليمونرتبةعدسفهقكأح'],
  'windows-874': ['านรอกเงมยลวดทสตะปบคหแพขจไใชีัิู่้ื'],
});
const MULTI_BYTE: Record<string, string> = {
  Shift_JIS: 'shift_jis',
  'EUC-JP': 'euc-jp',
  'EUC-KR': 'cp949',
  GB18030: 'gb18030',
  Big5: 'big5',
};
/** In the order to prefer when statistics say nothing, each with what most of its text is made of. */
const USUAL_BYTES: Record<string, RegExp> = {
  shift_jis: /[\x81-\x83\x88-\x98][\x40-\xfc]/g,
  cp949: /[\xa1\xb0-\xc8][\xa1-\xfe]/g,
  'euc-jp': /[\xa1\xa4\xa5\xb0-\xcf][\xa1-\xfe]/g,
  gb18030: /[\xa1\xa3\xb0-\xd7][\xa1-\xfe]/g,
  big5: /[\xa1\xa4-\xc6][\x40-\xfe]/g,
};

interface Fit {
  encoding: string;
  /** From 0 to 1. */
  score: number;
}

const best = (fits: Fit[]): Fit | undefined => fits.toSorted((a, b) => b.score - a.score)[0];

/** The words that hold a byte beyond ASCII. Only they tell encodings apart. */
function sampleOf(bytes: Buffer): Buffer {
  const words = bytes.toString('latin1').matchAll(/[A-Za-z]{0,2}[\x80-\xff][\x40-\xff]{0,999}/g);
  return Buffer.from(Array.from(words.take(MAX_SAMPLE_WORDS), ([word]) => `${word} `).join(''), 'latin1');
}

/** The share of a text's characters beyond ASCII that one language would have where they stand. */
function alphabetFit(text: string, letters: string, isLatin: boolean): number {
  let [fitting, all] = [0, 0];
  for (const { 0: character, index } of text.matchAll(/[^ -\x7f]/g)) {
    const [before, after] = [text.charAt(index - 1), text.charAt(index + 1)];
    const isInsideWord = /[a-z]/i.test(before) && /[a-z]/i.test(after);
    const isCapital = character !== character.toLowerCase();
    all++;
    if (SIGNS.includes(character)) fitting += isInsideWord && !'’–—…\xa0'.includes(character) ? 0 : 1;
    else if (isCapital && before !== before.toUpperCase()) continue;
    else if (!isLatin && /[a-z]/i.test(before + after)) continue;
    else if (letters.includes(character) || letters.includes(character.toLowerCase()))
      fitting += isCapital && !isLatin ? 0.7 : 1;
  }
  return fitting / all;
}

const singleByteFits = (sample: Buffer, encodings: [string, string[]][]): Fit[] =>
  encodings.flatMap(([encoding, alphabets]) => {
    const text = decode(sample, encoding);
    return alphabets.map((letters) => ({ encoding, score: alphabetFit(text, letters, encodings === LATIN) }));
  });

function multiByteFits(sample: Buffer): Fit[] {
  const raw = sample.toString('latin1');
  const confidences = new Map(analyse(sample).map(({ name, confidence }) => [MULTI_BYTE[name], confidence]));
  return Object.entries(USUAL_BYTES).flatMap(([encoding, usual]) => {
    const text = decode(sample, encoding);
    if (text.includes(REPLACEMENT)) return [];
    const characters = text.replace(/[ -\x7f]/g, '').length;
    const share = Math.min(1, (raw.match(usual)?.length ?? 0) / characters);
    return { encoding, score: share * 0.95 + (confidences.get(encoding) ?? 0) / 2000 };
  });
}

/**
 * The likeliest legacy encoding of bytes that are not UTF-8. Alphabets decide first, because the statistics of
 * `chardet` need far more prose than a table or a short note holds.
 */
export function guessEncoding(bytes: Buffer): string {
  const sample = sampleOf(bytes);
  const raw = sample.toString('latin1');
  const highBytes = raw.replace(/[ -\x7f]/g, '').length;
  const inLongRuns = (raw.match(/[\x80-\xff]{4,}/g) ?? []).join('').length;
  const latin = inLongRuns > highBytes / 3 ? undefined : best(singleByteFits(sample, LATIN));
  if (latin && latin.score >= 0.8) return latin.encoding;
  const other = best([...multiByteFits(sample), ...singleByteFits(sample, OTHER_SCRIPTS)]);
  if (other && other.score >= 0.6) return other.encoding;
  return latin && latin.score >= 0.6 ? latin.encoding : 'windows-1252';
}
