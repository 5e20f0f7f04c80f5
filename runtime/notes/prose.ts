export type Markup = 'markdown' | 'org';

export const markupOf = (path: string): Markup => (/\.org$/i.test(path) ? 'org' : 'markdown');

const FENCE = /^(?:[ \t>]|[-*+] |\d+[.)] )*(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const LIST_ITEM = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]/;
const INDENTED = /^(?: {4}|\t)/;
const ORG_BLOCK = /^[ \t]*#\+begin_(src|example|comment|export)\b/i;
const ORG_ASIDE = /^[ \t]*(?:[#:](?: |$)|#\+|:[\w+-]+:(?: |$))/;
const HTML_COMMENT_OR_SPAN = /(?<!`)(`+)(?!`)[^\n]*?(?<!`)\1(?!`)|<!--[\s\S]*?(?:-->|$)/g;
const INLINE_CODE: Record<Markup, RegExp> = {
  markdown: /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)\1(?!`)/g,
  org: /(?<=^|[\s('"{])([=~])\S(?:[^\n]{0,2000}?\S)??\1(?=$|[\s.,:;!?'")}-])/g,
};

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

function withoutMarkdownCode(lines: string[]): string {
  let fence: string | undefined;
  let [inList, afterBreak] = [false, true];
  const kept = lines.map((line) => {
    const [, marks, info = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && info.trim() === '') [fence, afterBreak] = [undefined, true];
      return '';
    }
    if (line.trim() === '' || (afterBreak && !inList && INDENTED.test(line))) {
      afterBreak = true;
      return '';
    }
    inList = LIST_ITEM.test(line) || (inList && (!afterBreak || /^[ \t]/.test(line)));
    afterBreak = line.startsWith('#');
    fence = marks;
    return marks ? '' : line;
  });
  const text = kept.join('\n');
  if (!text.includes('<!--')) return text;
  return text.replace(HTML_COMMENT_OR_SPAN, (found, ticks) => (ticks ? found : blank(found)));
}

function withoutOrgCode(lines: string[]): string {
  let closing: string | undefined;
  const kept = lines.map((line) => {
    if (closing) {
      if (line.trim().toLowerCase() === closing) closing = undefined;
      return '';
    }
    const block = ORG_BLOCK.exec(line)?.[1];
    closing = block && `#+end_${block.toLowerCase()}`;
    return ORG_ASIDE.test(line) ? '' : line;
  });
  return kept.join('\n');
}

/** `text` with its code blocks and comments blanked. Every line keeps its number. */
export const proseOf = (text: string, markup: Markup): string =>
  (markup === 'org' ? withoutOrgCode : withoutMarkdownCode)(text.split('\n'));

export const withoutInlineCode = (prose: string, markup: Markup): string => prose.replace(INLINE_CODE[markup], blank);

/** Gives the line, from 1, of each offset into `text`. Offsets must not fall. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, nextFeed] = [1, text.indexOf('\n')];
  return (offset) => {
    for (; nextFeed >= 0 && nextFeed < offset; nextFeed = text.indexOf('\n', nextFeed + 1)) line++;
    return line;
  };
}
