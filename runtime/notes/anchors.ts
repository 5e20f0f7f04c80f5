import { isWithin, normalisePath } from '../../objects/names.ts';
import { patternMatcher } from '../rule-match.ts';
import type { Note } from './note.ts';
import { folderOf, isContextFile } from './schema.ts';

export interface SymbolAnchor {
  written: string;
  symbol: string;
  /** The folder to which the anchor keeps. */
  scope: string;
}

export interface PathAnchor {
  written: string;
  matches(path: string): boolean;
  /** The steps before the first wildcard. Whatever matches lies at or under them. */
  base: string;
  /** Higher for an anchor that pins more of a path down. */
  specificity: number;
}

export type Anchor = SymbolAnchor | PathAnchor;

const GLOB = /[*?[{(]/;
const WORD_CHARACTER = /[\w\u00c0-\u1fff\u3040-\ud7ff]/;

export const symbolOf = (written: string): string | undefined => /^symbol:(.*)/s.exec(written)?.[1]?.trim();

function pathAnchor(written: string, scope: string): PathAnchor {
  const pattern = normalisePath(written.replaceAll('\\', '/'));
  const steps = pattern.split('/');
  const firstGlob = steps.findIndex((step) => GLOB.test(step));
  const fixed = firstGlob < 0 ? steps : steps.slice(0, firstGlob);
  const base = fixed.join('/');
  const rest = steps.slice(fixed.length).join('/');
  const isSubtree = rest === '' || rest === '**';
  let glob: ((path: string) => boolean) | undefined;
  return {
    written,
    base,
    specificity: fixed.filter(Boolean).length * 1000 + Math.min(999, rest.replace(/\*\*\/?|[*?]/g, '').length),
    matches(path) {
      if (!isWithin(path, base) || !isWithin(path, scope)) return false;
      if (isSubtree) return true;
      // Compiling a glob is slow, and most anchors lie elsewhere in the tree.
      glob ??= patternMatcher([pattern]);
      return glob(path);
    },
  };
}

/** The anchors of a `CONTEXT.md` keep to its folder, so the notes for a file are found without walking the tree. */
export function anchorsOf(note: Note): Anchor[] {
  const scope = isContextFile(note.path) ? folderOf(note.path) : '';
  return note.anchors.map((written) => {
    const symbol = symbolOf(written);
    return symbol === undefined ? pathAnchor(written, scope) : { written, symbol, scope };
  });
}

/** The offset at which `text` first holds `word` as a whole word, or -1. */
export function findWord(text: string, word: string): number {
  if (word === '') return -1;
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length))) return at;
  }
  return -1;
}
