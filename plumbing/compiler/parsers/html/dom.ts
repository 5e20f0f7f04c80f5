import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from 'parse5';
import { nestsTooDeep } from '../parser.ts';

export type Element = DefaultTreeAdapterTypes.Element;
export type ChildNode = DefaultTreeAdapterTypes.ChildNode;

const MAX_HTML_DEPTH = 512;

/** Parses as a browser with scripts turned off does, and returns the `html` element. `above` counts levels around it. */
export function parseDom(html: string, above = 0): Element {
  let depth = above;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > MAX_HTML_DEPTH) throw nestsTooDeep(MAX_HTML_DEPTH);
    },
    onItemPop() {
      depth--;
    },
  };
  const root = parse(html, { treeAdapter, scriptingEnabled: false }).childNodes.find(isElement);
  if (!root) throw new Error('An HTML document always has a root element.');
  showEmbedded(root, above + 1);
  return root;
}

/** A browser shows what a saved page keeps in its components' templates, and what a frame has in its `srcdoc`. */
function showEmbedded(element: Element, depth: number): void {
  const framed = element.tagName === 'iframe' ? attribute(element, 'srcdoc') : undefined;
  if (framed !== undefined) {
    const body = childElements(parseDom(framed, depth)).filter(({ tagName }) => tagName !== 'head');
    Object.assign(element, { tagName: 'article', childNodes: body });
    return;
  }
  if (isTemplate(element) && (attribute(element, 'shadowrootmode') ?? attribute(element, 'shadowroot'))) {
    Object.assign(element, { tagName: 'div', childNodes: element.content.childNodes });
  }
  for (const inner of childElements(element)) showEmbedded(inner, depth + 1);
}

const isTemplate = (element: Element): element is DefaultTreeAdapterTypes.Template => 'content' in element;

export const isElement = (node: ChildNode): node is Element => 'tagName' in node;

export const attribute = (element: Element | undefined, name: string): string | undefined =>
  element?.attrs.find((candidate) => candidate.name === name)?.value;

export const childElements = (element: Element): Element[] => element.childNodes.filter(isElement);

/** The first element below `element`, in document order, that passes the test. */
export function find(element: Element, test: (candidate: Element) => boolean): Element | undefined {
  for (const node of element.childNodes) {
    const found = isElement(node) && (test(node) ? node : find(node, test));
    if (found) return found;
  }
  return undefined;
}

export function textOf(node: ChildNode | undefined): string {
  if (!node) return '';
  if (isElement(node)) return node.childNodes.map(textOf).join('');
  return 'value' in node ? node.value : '';
}

export const headingDepth = (element: Element): number | undefined => {
  if (/^h[1-6]$/.test(element.tagName)) return Number(element.tagName[1]);
  return attribute(element, 'role') === 'heading' ? Number(attribute(element, 'aria-level')) || 2 : undefined;
};
