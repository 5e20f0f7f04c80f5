import { STOP_WORDS } from '../../runtime/text/stop-words.ts';
import { isDeviceName } from '../windows-names.ts';

const MOST_CHARACTERS = 60;

const wordsIn = (text: string): string[] =>
  text
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

/** Letters, digits and hyphens alone, so that no title can name another folder. Empty if the title has no word. */
export function slugify(title: string): string {
  const spelt = title.replace(/(?<=\p{L})\+\+/gu, 'pp').replace(/(?<=\p{L})#(?![\p{L}\p{N}])/gu, '-sharp');
  const slug = [...wordsIn(spelt).join('-')].slice(0, MOST_CHARACTERS).join('').replace(/-$/, '');
  return isDeviceName(slug) ? `${slug}-article` : slug;
}

/** A link such as `[[it]]` or `[[the]]` would tie together articles that share nothing. */
export const isLowSignal = (target: string): boolean => wordsIn(target).every((word) => STOP_WORDS.has(word));

/** The other names that a title answers to: its slug, "B and A" for "A and B", and the initials of three words or more. */
export function aliasesOfTitle(title: string): string[] {
  const [, left, conjunction, right] = /^(.+?) (and|or|&|vs\.?) (.+)$/i.exec(title) ?? [];
  const words = wordsIn(title).filter((word) => !STOP_WORDS.has(word));
  return [
    slugify(title),
    ...(left ? [`${right} ${conjunction} ${left}`] : []),
    ...(words.length >= 3
      ? [
          words
            .map(([initial]) => initial)
            .join('')
            .toUpperCase(),
        ]
      : []),
  ];
}
