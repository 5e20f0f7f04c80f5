import { lineCounter, markupOf, proseOf, withoutInlineCode } from './prose.ts';
import { NOTE_EXTENSION } from './schema.ts';

export interface Citation {
  target: string;
  line: number;
  /** Outside a comment, the text may mean something else: the name of a script, say. */
  inComment: boolean;
}

export const CITATION_MARK = 'lore:';

const LETTER = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff`;
const CITATION = new RegExp(String.raw`(?<![\w@])lore:([${LETTER}](?:[${LETTER}./-]*[${LETTER}])?)`, 'g');
const COMMENT_MARK = /\/\/|\/\*|<!--|"""|'''|\(\*|\{-|(?:^|\s)(?:#|--\s|;|%)|^\s*(?:\*|'\s|!\s|rem\s)/i;
/** How far back on its line a citation's comment may open. */
const MAX_LEAD = 1000;

/** The `lore:` citations in a file of any language. In Markdown, examples set as code are left out. */
export function citationsIn(path: string, source: string): Citation[] {
  if (!source.includes(CITATION_MARK)) return [];
  const markup = markupOf(path);
  const text =
    NOTE_EXTENSION.test(path) && markup === 'markdown'
      ? withoutInlineCode(proseOf(source.replaceAll('<!--', ' /* '), markup), markup)
      : source;
  const lineAt = lineCounter(text);
  return [...text.matchAll(CITATION)].map(({ 1: target = '', index }) => {
    const lead = text.slice(Math.max(0, index - MAX_LEAD), index);
    return { target, line: lineAt(index), inComment: COMMENT_MARK.test(lead.slice(lead.lastIndexOf('\n') + 1)) };
  });
}
