import { spannedTable } from '../conversion/cell-grid.ts';
import { codeBlock, heading, joinBlocks, listItem, paragraph, quote } from '../conversion/markdown-syntax.ts';
import { integer, lettered, roman } from '../conversion/numerals.ts';
import {
  attribute,
  type ChildNode,
  childElements,
  type Element,
  find,
  headingDepth,
  isElement,
  textOf,
} from './dom.ts';
import { appendInline, BLOCK_TAGS, inlineOf } from './inline.ts';

const LONG_CELL_CHARACTERS = 1000;

const isBlock = (element: Element): boolean => BLOCK_TAGS.has(element.tagName) || headingDepth(element) !== undefined;
const holdsHeading = (element: Element): boolean =>
  find(element, (inner) => headingDepth(inner) !== undefined) !== undefined;

function preformatted(node: ChildNode): string {
  if (!isElement(node)) return textOf(node);
  if (node.tagName === 'br') return '\n';
  const text = node.childNodes.map(preformatted).join('');
  return isBlock(node) && !text.endsWith('\n') ? `${text}\n` : text;
}

function listing(element: Element): string {
  const classes = [childElements(element)[0], element].map((holder) => attribute(holder, 'class')).join(' ');
  return codeBlock(preformatted(element), /(?:^|\s)lang(?:uage)?-(\S+)/.exec(classes)?.[1]);
}

function ordinalLabel(type: string | undefined, value: number): string | undefined {
  if (!type || !/^[ai]$/i.test(type)) return undefined;
  const label = type.toLowerCase() === 'a' ? lettered(value) : roman(value);
  return type === type.toLowerCase() ? label : label.toUpperCase();
}

function list(element: Element): string[] {
  // Sections laid out as list items would lose their headings inside a Markdown list.
  if (holdsHeading(element)) return blocksOf(element.childNodes);
  const step = attribute(element, 'reversed') === undefined ? 1 : -1;
  let next = integer(attribute(element, 'start')) ?? (step === 1 ? 1 : childElements(element).length);
  const items: { marker: string; blocks: string[] }[] = [];
  for (const node of element.childNodes) {
    const blocks = blocksOf([node]);
    const last = items.at(-1);
    if (isElement(node) && node.tagName === 'li') {
      const value = integer(attribute(node, 'value')) ?? next;
      next = value + step;
      const label = ordinalLabel(attribute(element, 'type'), value);
      if (label && blocks[0]) blocks[0] = `${label}. ${blocks[0]}`;
      items.push({ marker: element.tagName === 'ol' && !label ? `${value}.` : '-', blocks });
    } else if (last) last.blocks = last.blocks.concat(blocks);
    else if (blocks.length > 0) items.push({ marker: '-', blocks });
  }
  const filled = items.filter(({ blocks }) => blocks.length > 0);
  return [
    filled
      .map(({ marker, blocks }) => listItem(marker, joinBlocks(blocks).replace(/\n\n(?=(?:-|1\.) )/, '\n')))
      .join('\n'),
  ];
}

/** A table that only arranges a page reads as the blocks in its cells. */
function isLayout(element: Element, rows: Element[][]): boolean {
  if (['presentation', 'none'].includes(attribute(element, 'role') ?? '')) return true;
  if (rows.length < 2 || rows.every((row) => row.length < 2)) return true;
  if (find(element, (inner) => inner.tagName === 'table')) return true;
  const cells = rows.flat();
  if (cells.some((cell) => cell.tagName === 'th')) return false;
  return cells.some(
    (cell) =>
      holdsHeading(cell) ||
      find(cell, (inner) => inner.tagName === 'pre') ||
      textOf(cell).length > LONG_CELL_CHARACTERS,
  );
}

function table(element: Element): string[] {
  const parts = childElements(element);
  const rows = ['thead', 'tbody', 'tfoot']
    .flatMap((name) => parts.filter((part) => part.tagName === name))
    .flatMap(childElements)
    .map((row) => childElements(row).filter((cell) => cell.tagName === 'td' || cell.tagName === 'th'));
  if (isLayout(element, rows)) return blocksOf(element.childNodes);
  const cells = rows.map((row) =>
    row.map((cell) => ({
      text: inlineOf(cell),
      columns: integer(attribute(cell, 'colspan')),
      rows: integer(attribute(cell, 'rowspan')),
    })),
  );
  return [...blocksOf(parts.filter((part) => part.tagName === 'caption')), spannedTable(cells)];
}

function blockElement(element: Element): string[] {
  const depth = headingDepth(element);
  if (depth !== undefined) {
    // A heading that was never closed swallows the blocks after it.
    const end = element.childNodes.findIndex((node) => isElement(node) && /^(?:p|ul|ol|table|pre)$/.test(node.tagName));
    const title = element.childNodes.slice(0, Math.max(end, 0)).reduce(appendInline, '');
    if (title.trim() === '') return [heading(depth, inlineOf(element))];
    return [heading(depth, title), ...blocksOf(element.childNodes.slice(end))];
  }
  switch (element.tagName) {
    case 'pre':
    case 'listing':
    case 'plaintext':
    case 'xmp':
      return [listing(element)];
    case 'ul':
    case 'ol':
    case 'menu':
    case 'dir':
      return list(element);
    case 'table':
      return table(element);
    case 'blockquote':
      return holdsHeading(element) ? blocksOf(element.childNodes) : [quote(joinBlocks(blocksOf(element.childNodes)))];
    default:
      return blocksOf(element.childNodes);
  }
}

/** The Markdown blocks that a run of sibling nodes makes. Text between blocks is a paragraph of its own. */
export function blocksOf(nodes: ChildNode[]): string[] {
  const blocks: string[] = [];
  let inline = '';
  const endParagraph = () => {
    for (const part of inline.split(/\n *\n/)) blocks.push(paragraph(part));
    inline = '';
  };
  for (const node of nodes) {
    const isCard = isElement(node) && node.tagName === 'a' && attribute(node, 'href') && !holdsHeading(node);
    if (isElement(node) && !isCard && (isBlock(node) || find(node, isBlock))) {
      endParagraph();
      for (const block of blockElement(node)) blocks.push(block);
    } else inline = appendInline(inline, node);
  }
  endParagraph();
  return blocks.filter((block) => block !== '');
}
