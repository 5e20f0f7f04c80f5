import { stem as englishStem } from 'porter2';

/** Words arrive without accents, so й is и, ё is е and ς is σ. Each rule leaves three letters at least. */
const CYRILLIC_ENDING =
  /(?<=...)(?:и?[ая]ми|[ое]го|[ое]му|[иы]ми|и?[ая][мх]|иеи|[оеи]и|[оеиы]м|[иы][хеи]|[ое][ве]|[аи]я|[уи]ю|ь?[аеиоуыюя]|ь)$/;
const GREEK_ENDING = /(?<=...)(?:ουσ|[οεαη]σ|ου|οι|ων|[αηοε])$/;
/** The definite article, with a conjunction or preposition before it. */
const ARABIC_ARTICLE = /^(?:[وف]?[بك]?ال|و?لل)(?=...)/;
const ARABIC_ENDING = /(?<=...)(?:ات|ون|ين|ان|ها|ية|[ةهي])$/;

/**
 * The form that the inflections of a folded word share. The script chooses the rule, so no setting names a language.
 * Outside English, only the common endings of nouns and adjectives go.
 */
export function stemOf(word: string): string {
  if (/^[a-z]+$/.test(word)) return englishStem(word);
  if (/^[а-я]+$/.test(word)) return word.replace(CYRILLIC_ENDING, '');
  if (/^[α-ω]+$/.test(word)) return word.replace(GREEK_ENDING, '');
  if (/^[\u0621-\u064a]+$/.test(word)) return word.replace(ARABIC_ARTICLE, '').replace(ARABIC_ENDING, '');
  return word;
}
