import { lineCounter, type Markup, proseOf, withoutInlineCode } from './prose.ts';

export interface WikiLink {
  /** Without its label and its `#heading`. A link by relative path keeps its `file:`. */
  target: string;
  /** From 1. */
  line: number;
}

/** `[[1]](url)` is an ordinary Markdown link, and `![[…]]` embeds a file. */
const LINK = /(?<![\\!])\[\[([^[\]\n]+)\](?:\[[^[\]]*\])?\](?!\()/g;
/** URLs, Org's own kinds of link, and headings in the same file. */
const ELSEWHERE = /^(?:[a-z][\w+.-]*:\/\/|(?:mailto|doi|id|info|help|man|elisp|shell|attachment|news|tel):|[*(]|$)/i;

/** What stands between the brackets, reduced to the note that it names. Nothing if it names something else. */
export function targetOf(written: string): string | undefined {
  const target = written.replace(/(?:\\?\||#|::).*$/s, '').trim();
  if (ELSEWHERE.test(target)) return undefined;
  return /^\.\.?\//.test(target) ? `file:${target}` : target;
}

/** Every `[[link]]` in `text`, which is taken to hold no code. */
export function linksIn(text: string): WikiLink[] {
  const lineAt = lineCounter(text);
  return [...text.matchAll(LINK)].flatMap((found) => {
    const target = targetOf(found[1] ?? '');
    return target ? { target, line: lineAt(found.index) } : [];
  });
}

/** The `[[links]]` of a Markdown or Org text, apart from those in code and comments. */
export const wikiLinks = (text: string, markup: Markup = 'markdown'): WikiLink[] =>
  text.includes('[[') ? linksIn(withoutInlineCode(proseOf(text, markup), markup)) : [];
