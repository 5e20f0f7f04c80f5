import { LETTERS, startsInLowerCase } from './characters.ts';
import type { Line } from './lines.ts';

const WORDS = new RegExp(`[${LETTERS}]+(?:[-\u2010][${LETTERS}]+)*`, 'g');
const BROKEN_END = new RegExp(`([${LETTERS}\\d-]{1,60})([-\u2010\xad])$`);
const FIRST_WORD = new RegExp(`^[${LETTERS}]+`);
/** As in `pre- and post-war`. */
const CONJUNCTION = /^(?:and|or|und|oder|bzw)$/;
const HYPHENATED_PREFIX = /^(?:self|well|non|cross|half|third|long|short|high|low|full|e|x)$/;

export const endsInHyphen = (text: string): boolean => BROKEN_END.test(text.slice(-2));

/** Tells a hyphen that broke a word from one that belongs to it, by how the document spells its other words. */
export class Hyphens {
  readonly #words = new Set<string>();

  constructor(lines: Line[]) {
    let continues = false;
    for (const { text } of lines) {
      const words: string[] = text.toLowerCase().replaceAll('\u2010', '-').match(WORDS) ?? [];
      if (continues) words.shift();
      continues = endsInHyphen(text);
      if (continues) words.pop();
      for (const word of words) {
        this.#words.add(word);
        for (const [, pair] of word.matchAll(/(?<=^|-)(?=([^-]+-[^-]+))/g)) this.#words.add(pair ?? '');
      }
    }
  }

  /** What stands between a line that ends in a hyphen, with that hyphen taken off, and the next. */
  joint(before: string, after: string): '' | '-' | '- ' {
    const [, compound = '', hyphen] = BROKEN_END.exec(before.slice(-61)) ?? [];
    const head = compound.slice(compound.lastIndexOf('-') + 1).toLowerCase();
    const tail = FIRST_WORD.exec(after)?.[0].toLowerCase() ?? '';
    if (tail === '' || /\d$/.test(head)) return '-';
    if (this.#words.has(head + tail)) return '';
    if (this.#words.has(`${head}-${tail}`)) return '-';
    if (hyphen === '\xad') return '';
    if (CONJUNCTION.test(tail) && after[tail.length] === ' ') return '- ';
    const isPairOfWords = head.length > 3 && tail.length > 2 && this.#words.has(head) && this.#words.has(tail);
    if (/^[A-Z]+$/.test(compound) && /^[A-Z]{3}/.test(after) && !this.#words.has(tail)) return '';
    const isAcronym = /[A-Z]{2}$/.test(compound);
    const inLongerCompound = after[tail.length] === '-' && this.#words.has(head);
    return !startsInLowerCase(after) || isAcronym || isPairOfWords || inLongerCompound || HYPHENATED_PREFIX.test(head)
      ? '-'
      : '';
  }
}
