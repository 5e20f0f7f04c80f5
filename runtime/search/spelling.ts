import type { Objects } from '../../objects/reader.ts';
import { ROW, type SearchIndex } from '../projection/search-index.ts';
import { findTerms } from '../text/analyser.ts';
import { termOf, type Word } from '../text/words.ts';
import type { Query } from './query.ts';

const MAX_RESPELT_WORDS = 3;
const SPELLABLE = /^[a-z\u03b1-\u03c9\u0430-\u044f]{4,24}$/;
/** A word this long may be two edits off, if it starts right. */
const LONG_WORD = 7;

/** The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
export function editDistance(a: string, b: string): number {
  let [older, old] = [[0], Array.from({ length: b.length + 1 }, (_, index) => index)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const changed = (old[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swapped = isSwap ? (older[j - 2] ?? 0) + 1 : changed;
      row.push(Math.min(changed, swapped, (old[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1));
    }
    [older, old] = [old, row];
  }
  return old[b.length] ?? 0;
}

function oneEditFrom(word: string): string[] {
  const letters = /^[a-z]/.test(word) ? [...'abcdefghijklmnopqrstuvwxyz'] : [];
  return [...word, ''].flatMap((letter, at) => {
    const [head, tail] = [word.slice(0, at), word.slice(at + 1)];
    const changed = letters.flatMap((other) => [head + other + tail, head + other + letter + tail]);
    return [head + tail, head + tail.slice(0, 1) + letter + tail.slice(1), ...changed];
  });
}

const commonest = (counts: [string, number][]): string | undefined =>
  counts.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))[0]?.[0];

async function nearestTerm(index: SearchIndex, { folded, term }: Word): Promise<string | undefined> {
  const near = commonest([...(await index.counts(oneEditFrom(folded).map(termOf)))]);
  if (near !== undefined) return near;
  const slack = folded.length < LONG_WORD ? 1 : 2;
  const alike = await index.termsLike(term.slice(0, 2), term.length, slack);
  return commonest([...alike].filter(([other]) => editDistance(term, other) <= slack));
}

/** The index holds stems, so the word to suggest is taken from the first passages that have it. */
async function writtenForm(index: SearchIndex, objects: Objects, term: string, typed: string) {
  const { phrases } = await index.instances([], [term]);
  const owners = (phrases[0] ?? []).map((instance) => index.catalogue.columns.owners[Math.floor(instance / ROW)] ?? -1);
  const first = owners.filter((owner) => owner >= 0).sort((a, b) => a - b);
  const forms: string[] = [];
  for (const { chunk } of await index.passages(first.slice(0, 3))) {
    const { text } = await objects.read(chunk);
    for (const { start, end } of findTerms(text, new Set([term]))) forms.push(text.slice(start, end).toLowerCase());
  }
  const edited = oneEditFrom(typed).filter((word) => termOf(word) === term);
  const [closest] = forms.sort((a, b) => editDistance(a, typed) - editDistance(b, typed));
  return edited.length === 1 && closest && editDistance(closest, typed) > 1 ? edited[0] : closest;
}

/** `written` with each word that is nowhere in the build replaced by the nearest that is, if any has one. */
export async function suggestSpelling(
  { index, objects }: { index: SearchIndex; objects: Objects },
  written: string,
  query: Query,
  counts: Map<string, number>,
): Promise<string | undefined> {
  const unknown = query.words.filter(({ term, folded }) => counts.get(term) === 0 && SPELLABLE.test(folded));
  let suggestion = written;
  for (const word of unknown.slice(0, MAX_RESPELT_WORDS).reverse()) {
    const term = await nearestTerm(index, word);
    const form = term && (await writtenForm(index, objects, term, word.folded));
    if (form) suggestion = suggestion.slice(0, word.start) + form + suggestion.slice(word.end);
  }
  return suggestion === written ? undefined : suggestion;
}
