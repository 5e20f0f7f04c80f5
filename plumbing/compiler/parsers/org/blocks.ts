import type { SpanKind } from '../../../../objects/kinds/chunk.ts';
import type { Block } from '../parser.ts';

const HEADLINE = /^(\*+)[ \t]+(.*)$/;
/** Far more than a title keeps. It bounds the cost of matching markup. */
const MAX_HEADLINE_SOURCE = 2000;
const BLOCK_START = /^[ \t]*#\+begin_(\S+)/i;
const LIST_ITEM = /^(?:[ \t]*(?:[-+]|\d+[.)])|[ \t]+\*)(?:[ \t]|$)/;
const TODO_DECLARATION = /^#\+(?:seq_|typ_)?todo:(.*)$/gim;

/** A headline's words, without its state, priority, progress, tags and markup. */
function plainTitle(headline: string, states: Set<string>): string {
  const words = headline
    .slice(0, MAX_HEADLINE_SOURCE)
    .trim()
    .split(/[ \t]+/);
  if (words.length > 1 && /^:[^:]\S*:$/.test(words.at(-1) ?? '')) words.pop();
  if (words.length > 1 && states.has(words[0] ?? '')) words.shift();
  return words
    .filter((word) => !/^\[(?:#\w+|\d*%|\d*\/\d*)\]$/.test(word))
    .join(' ')
    .replace(/\[\[(?:[^[\]]*\]\[)?([^[\]]*)\]\]/g, '$1')
    .replace(/(?<=^|[ (])([*/_=~+])(\S(?:.{0,200}?\S)??)\1(?=$|[ .,:;!?)])/g, '$2');
}

function kindOfLine(line: string): SpanKind {
  if (/^[ \t]*\|/.test(line)) return 'table';
  if (/^[ \t]*:(?: |$)/.test(line)) return 'code';
  if (/^[ \t]*(?:#(?:\+| |$)|:[\w+-]+:)/.test(line)) return 'other';
  return LIST_ITEM.test(line) ? 'list' : 'paragraph';
}

/** The line that closes the block opened at `start`. As in Org, a headline ends the search, and no block is made. */
function endOfBlock(lines: string[], start: number, name: string): number | undefined {
  const closing = `#+end_${name}`;
  for (let line = start + 1; line < lines.length && !HEADLINE.test(lines[line] ?? ''); line++) {
    if (lines[line]?.trim().toLowerCase() === closing) return line;
  }
  return undefined;
}

/** Finds the top-level blocks of Org text. `settings` is the whole file, which may declare its own TODO states. */
export function orgBlocks(text: string, settings: string): Block[] {
  const declared = [...settings.matchAll(TODO_DECLARATION)].flatMap((found) => found[1]?.split(/[ \t|]+/) ?? []);
  const states = new Set(['TODO', 'DONE', ...declared.map((state) => state.replace(/\(.*/, ''))]);
  const lines = text.split('\n');
  const blocks: Block[] = [];
  const unclosed = new Set<string>();
  let running: SpanKind | undefined;
  for (let line = 0; line < lines.length; line++) {
    const content = lines[line] ?? '';
    if (content.trim() === '') {
      if (running !== 'list') running = undefined;
      continue;
    }
    const [, stars, headline = ''] = HEADLINE.exec(content) ?? [];
    const name = BLOCK_START.exec(content)?.[1]?.toLowerCase();
    const end = name && !unclosed.has(name) ? endOfBlock(lines, line, name) : undefined;
    if (stars) {
      blocks.push({ kind: 'heading', line, heading: { depth: stars.length, title: plainTitle(headline, states) } });
      unclosed.clear();
      running = undefined;
    } else if (end !== undefined) {
      blocks.push({ kind: name === 'src' || name === 'example' ? 'code' : name === 'quote' ? 'quote' : 'other', line });
      line = end;
      running = undefined;
    } else {
      if (name) unclosed.add(name);
      const kind = running === 'list' && /^[ \t]/.test(content) ? running : kindOfLine(content);
      if (kind !== running) blocks.push({ kind, line });
      running = kind;
    }
  }
  return blocks;
}
