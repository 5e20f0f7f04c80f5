import { declaredTitle } from '../conversion/declared-title.ts';
import { joinBlocks } from '../conversion/markdown-syntax.ts';
import { decodeText } from '../decode-text.ts';
import { convertedPassage } from '../markdown-blocks.ts';
import { type Parser, UnreadableFile } from '../parser.ts';
import { blocksOf } from './blocks.ts';
import { removeBoilerplate } from './boilerplate.ts';
import { type Element, find, parseDom, textOf } from './dom.ts';

const DECLARATION = /<meta\s[^>]{0,200}?charset\s*=\s*["']?\s*([\w:.-]+)|^<\?xml\s[^>]{0,200}?encoding=["']([\w.-]+)/i;
const DECLARATION_BYTES = 16 * 1024;
/** XHTML may close these in their start tag. Read as HTML, they would swallow the rest of the page. */
const SELF_CLOSED = /<(script|style|title|iframe|textarea)(\s[^<>]*)?\/>(?!\s*<\/\1)/gi;

const withoutSelfClosed = (html: string): string =>
  html.replace(SELF_CLOSED, (tag) => (/^<iframe\s.*\bsrcdoc\b/is.test(tag) ? `${tag}</iframe>` : ''));

function declaredEncoding(bytes: Uint8Array): string | undefined {
  const found = DECLARATION.exec(Buffer.from(bytes.subarray(0, DECLARATION_BYTES)).toString('latin1'));
  return found?.[1] ?? found?.[2];
}

/** Old pages pass the limit on nesting by opening a style on every line and never closing it. */
function parseForgivingly(html: string): Element {
  try {
    return parseDom(html);
  } catch {
    return parseDom(html.replace(/<\/?(?:font|span|b|i|u|em|strong|big|small|nobr)(?:\s[^<>]*)?>/gi, ''));
  }
}

/** Converts a page or a fragment to Markdown. */
export function convertHtml(html: string): { markdown: string; title: string | undefined } {
  const root = parseForgivingly(withoutSelfClosed(html));
  const title = find(root, (element) => element.tagName === 'title' && element.namespaceURI === root.namespaceURI);
  removeBoilerplate(root);
  return { markdown: joinBlocks(blocksOf(root.childNodes)), title: declaredTitle(textOf(title)) };
}

export const parseHtml: Parser = async ({ bytes, options }) => {
  const { text, warnings } = await decodeText(bytes, options.encoding?.toString(), declaredEncoding(bytes));
  const { markdown, title } = convertHtml(text);
  if (markdown === '') throw new UnreadableFile('no-text', 'it holds no text outside its scripts');
  return { passages: [convertedPassage(markdown)], verbatim: false, title, warnings };
};
