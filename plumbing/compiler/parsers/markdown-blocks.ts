import MarkdownIt, { type Token } from 'markdown-it';
import type { SpanKind } from '../../../objects/kinds/chunk.ts';
import type { Place } from '../../../objects/kinds/node.ts';
import { normaliseText } from './normalise-text.ts';
import type { Block, Passage } from './parser.ts';

const commonMark = new MarkdownIt({ html: true });
/** In MDX, tags hold Markdown and indentation makes no code. */
const mdx = new MarkdownIt({ html: false }).disable('code');

/** Makes the same tokens as markdown-it, whose constructor defines each field through a slow helper. */
class QuickState extends commonMark.block.State {
  override push(type: string, tag: string, nesting: Token['nesting']): Token {
    if (nesting < 0) this.level--;
    const token: Token = Object.create(this.Token.prototype);
    token.type = type;
    token.tag = tag;
    token.nesting = nesting;
    token.level = this.level;
    token.map = token.attrs = token.children = token.meta = null;
    token.content = token.markup = token.info = '';
    token.block = true;
    token.hidden = false;
    if (nesting > 0) this.level++;
    this.tokens.push(token);
    return token;
  }
}
commonMark.block.State = mdx.block.State = QuickState;

const SPAN_BY_TOKEN: Record<string, SpanKind> = {
  paragraph_open: 'paragraph',
  heading_open: 'heading',
  bullet_list_open: 'list',
  ordered_list_open: 'list',
  fence: 'code',
  code_block: 'code',
  table_open: 'table',
  blockquote_open: 'quote',
};

/** Far more than a title keeps. It bounds the cost of inline parsing. */
const MAX_HEADING_SOURCE = 2000;
const INLINE_MARKUP = /[\\`*_~[<&]/;
const EXPLICIT_ANCHOR = /\{#[\w.:-]+\}$/;

function plainText(tokens: Token[]): string {
  return tokens
    .map((token) => {
      if (token.children) return plainText(token.children);
      if (token.type.endsWith('break')) return ' ';
      return ['text', 'text_special', 'code_inline'].includes(token.type) ? token.content : '';
    })
    .join('');
}

function headingTitle(source: string, definitions: Parameters<typeof commonMark.parseInline>[1]): string {
  const text = INLINE_MARKUP.test(source) ? plainText(commonMark.parseInline(source, definitions)) : source;
  return normaliseText(text.replace(EXPLICIT_ANCHOR, '').replace(/[ \t\n]+/g, ' ')).trim();
}

/** Finds the top-level blocks of normalised Markdown. Inline syntax is parsed in headings only. */
export function markdownBlocks(text: string, dialect: 'gfm' | 'mdx' = 'gfm'): Block[] {
  const parser = dialect === 'mdx' ? mdx : commonMark;
  const tokens: Token[] = [];
  const definitions = {};
  parser.block.parse(text, parser, definitions, tokens);

  const blocks: Block[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.level !== 0 || !token.map) continue;
    const block: Block = { kind: SPAN_BY_TOKEN[token.type] ?? 'other', line: token.map[0] };
    if (block.kind === 'heading') {
      const title = headingTitle(tokens[index + 1]?.content.slice(0, MAX_HEADING_SOURCE) ?? '', definitions);
      block.heading = { depth: Number(token.tag.slice(1)), title };
    }
    blocks.push(block);
  }
  return blocks;
}

/** A passage of Markdown that a parser converted from another format. It ends with a blank line. */
export function convertedPassage(markdown: string, place?: Place): Passage {
  const body = normaliseText(markdown).trimEnd();
  const text = body === '' ? '' : `${body}\n\n`;
  return { text, blocks: markdownBlocks(text), ...(place && { place }) };
}
