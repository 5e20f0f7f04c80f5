import { codePoint } from 'dingbat-to-unicode';

/** The character that a symbol font (Symbol, Wingdings, Webdings) draws for a code, or nothing if it is not known. */
export const symbolCharacter = (font: string, code: number): string | undefined => codePoint(font, code & 0xff)?.string;

/** Office stores a symbol font's characters in the private use area. */
export const withSymbols = (text: string, font: string | undefined): string =>
  font ? text.replace(/[\uf020-\uf0ff]/g, (found) => symbolCharacter(font, found.charCodeAt(0)) ?? found) : text;
