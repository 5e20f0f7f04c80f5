import { inlineCode, inlineText, link, oneLine, picture, scriptMark, wrapped } from '../conversion/markdown-syntax.ts';
import { attribute, type ChildNode, type Element, find, isElement, textOf } from './dom.ts';
import { texOfMathml } from './mathml.ts';

export const BLOCK_TAGS = new Set(
  `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure footer
  form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav noframes ol p plaintext pre section summary
  table tbody td tfoot th thead tr ul xmp`.split(/\s+/),
);
/** Inline elements that a browser draws as boxes, so that their words never run together. */
const BOXES = new Set(['button', 'label', 'option', 'select', 'text', 'textarea']);

function formula(element: Element): string {
  const tex = find(
    element,
    (inner) => inner.tagName === 'annotation' && /tex/i.test(attribute(inner, 'encoding') ?? ''),
  );
  const source = tex ? textOf(tex) : (attribute(element, 'alttext') ?? texOfMathml(element));
  return wrapped(oneLine(source), '$');
}

function control(element: Element): string {
  const type = attribute(element, 'type')?.toLowerCase() ?? 'text';
  if (type === 'checkbox' || type === 'radio') return attribute(element, 'checked') === undefined ? '[ ] ' : '[x] ';
  const showsValue = ['text', 'number', 'email', 'tel', 'url', 'date'].includes(type);
  return showsValue ? ` ${inlineText(attribute(element, 'value') ?? '')} ` : '';
}

/** Appends a node to a run of inline Markdown. A line feed stands for a break, or for the edge of a block. */
export function appendInline(before: string, node: ChildNode): string {
  if (!isElement(node)) return before + inlineText(textOf(node));
  switch (node.tagName) {
    case 'br':
      return `${before}\n`;
    case 'img':
      return attribute(node, 'aria-hidden') === 'true' ? before : before + picture(attribute(node, 'alt'));
    case 'input':
      return before + control(node);
    case 'math':
    case 'script':
      return before + formula(node);
    case 'code':
    case 'kbd':
    case 'samp':
    case 'tt':
      return (
        before +
        (find(node, (inner) => ['a', 'br'].includes(inner.tagName)) ? inlineOf(node) : inlineCode(textOf(node)))
      );
    case 'a': {
      const label = inlineOf(node);
      const linked = link(label, attribute(node, 'href'));
      // A bare label is read in place, so that a note's raised number keeps apart from the word or figure before it.
      return linked === label && !find(node, ({ tagName }) => tagName === 'a')
        ? node.childNodes.reduce(appendInline, before)
        : before + linked;
    }
    case 'del':
    case 's':
    case 'strike':
      return before + wrapped(inlineOf(node), '~~');
    case 'sup':
    case 'sub': {
      const script = inlineOf(node);
      return before + scriptMark(before, script, node.tagName === 'sup' ? 'super' : 'sub') + script;
    }
    default: {
      const edge = BLOCK_TAGS.has(node.tagName) ? '\n' : BOXES.has(node.tagName) ? ' ' : '';
      return node.childNodes.reduce(appendInline, before + edge) + edge;
    }
  }
}

export const inlineOf = (element: Element): string => element.childNodes.reduce(appendInline, '');
