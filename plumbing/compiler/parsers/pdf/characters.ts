import { symbolCharacter } from '../office/symbols.ts';

/** Letters of the alphabets that have case and break words with hyphens, as the inside of a character class. */
export const LETTERS = 'A-Za-zÀ-ÖØ-öø-ɏΆ-ӿḀ-ỿ';
export const LETTER = new RegExp(`[${LETTERS}]`);
/** Scripts that put no spaces between words. */
export const UNSPACED = /[\u0e00-\u0e7f\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe10-\ufe4f\uff00-\uff9f]/;
export const RIGHT_TO_LEFT = /[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff]/;
export const UNKNOWN = '\ufffd';

/** Ligatures, Arabic presentation forms and the radicals that fonts map ideographs to. */
const PRESENTATION_FORMS = /[\u2f00-\u2fd5\ufb00-\ufdfb\ufe70-\ufefc]/g;
const VERTICAL_FORMS = /[\ufe10-\ufe18\ufe31\ufe35-\ufe44\ufe47\ufe48]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a font with no character map yields these
const UNMAPPED = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff\u{f0000}-\u{10ffff}]/gu;
/** TeX's bitmap fonts have no character map, and keep these at fixed codes. */
const TEX_CODES = new Map([
  ...['ff', 'fi', 'fl', 'ffi', 'ffl'].flatMap((letters, index) =>
    [0x0b, 0x1b].map((first) => [first + index, letters] as const),
  ),
  [0x15, '–'],
  [0x16, '—'],
]);

const fullWidth = (ascii: string): string => String.fromCharCode(ascii.charCodeAt(0) + 0xfee0);

export const startsInLowerCase = (text: string): boolean =>
  LETTER.test(text.charAt(0)) && text.charAt(0) !== text.charAt(0).toUpperCase();

/** Unicode has Zapf Dingbats in the font's own order, but for the shapes that it already had elsewhere. */
const ZAPF_ELSEWHERE: Record<string, string> = {
  '%': '☎',
  '*': '☛',
  '+': '☞',
  H: '★',
  l: '●',
  n: '■',
  s: '▲',
  t: '▼',
  u: '◆',
};

/** A font of symbols with no character map passes them off as the letters that have their codes. */
function dingbat(font: string, letter: string): string | undefined {
  const code = letter.charCodeAt(0);
  const family = /Wingdings(?: [23])?|Webdings/i.exec(font.replace(/(?<=dings)-?(?=[23])/i, ' '))?.[0];
  if (family) return symbolCharacter(family, code);
  return ZAPF_ELSEWHERE[letter] ?? (code < 0x7f ? String.fromCharCode(0x2700 + code - 0x20) : undefined);
}

/** The text that a glyph stands for, as a person would type it. */
export function glyphText(unicode: string, font: { name: string; isBitmap: boolean; isDingbat: boolean }): string {
  if (font.isDingbat && /^[!-\xff]$/.test(unicode)) return dingbat(font.name, unicode) ?? unicode;
  if (unicode.length === 1 && unicode >= ' ' && unicode <= '~') return unicode;
  if (/^[\t\n\r\xa0\u2000-\u200a\u3000]+$/.test(unicode) && !font.isBitmap) return ' ';
  return unicode
    .replace(PRESENTATION_FORMS, (form) => form.normalize('NFKC').trim())
    .replace(VERTICAL_FORMS, (form) => form.normalize('NFKC').replace(/[!-~]/, fullWidth))
    .replace(UNMAPPED, (character) => {
      const code = character.charCodeAt(0);
      if (code >> 8 !== 0xf0) return (font.isBitmap && TEX_CODES.get(code)) || UNKNOWN;
      return symbolCharacter(/Wingdings|Webdings/i.exec(font.name)?.[0] ?? 'Symbol', code) ?? UNKNOWN;
    });
}
