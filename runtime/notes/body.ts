import { oneLine } from '../one-line.ts';
import { type Markup, proseOf } from './prose.ts';
import { fold } from './schema.ts';

export interface ChecklistItem {
  text: string;
  done: boolean;
  /** From 1, within the body. */
  line: number;
}

interface Block {
  text: string;
  heading?: true;
}

const HEADING: Record<Markup, RegExp> = { markdown: /^ {0,3}#{1,6}[ \t]+(.*)$/, org: /^\*+[ \t]+(.*)$/ };
const UNDERLINE = /^ {0,3}(?:=+|-+)[ \t]*$/;
/** Tables, images, badges, HTML and rules make no summary. */
const NOT_A_SENTENCE = /^(?:\||\[?!\[|<|[-*_]{3,}$)/;
const CHECKBOX = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[([ xX-])\](?:[ \t]+(.*))?$/;
const MAX_SUMMARY = 300;

function blocksOf(body: string, markup: Markup): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const line of proseOf(body, markup).split('\n')) {
    const title = HEADING[markup].exec(line)?.[1];
    if (title !== undefined) blocks.push({ text: title.replace(/ #+ *$/, ''), heading: true });
    else if (open && markup === 'markdown' && UNDERLINE.test(line)) open.heading = true;
    else if (line.trim() !== '') {
      if (open) open.text += ` ${line}`;
      else {
        open = { text: line };
        blocks.push(open);
      }
      continue;
    }
    open = undefined;
  }
  return blocks.map((block) => ({ ...block, text: oneLine(block.text) }));
}

function shortened(text: string): string {
  if (text.length <= MAX_SUMMARY) return text;
  const start = text.slice(0, MAX_SUMMARY);
  const [sentence, word] = [start.lastIndexOf('. '), start.lastIndexOf(' ')];
  if (sentence > MAX_SUMMARY / 3) return start.slice(0, sentence + 1);
  return `${(word > 0 ? start.slice(0, word) : start).toWellFormed()}…`;
}

/** The heading that opens a body, and the first paragraph of the section titled `section`, or else of the body. */
export function openingOf(body: string, markup: Markup, section: string): { title?: string; summary: string } {
  const blocks = blocksOf(body, markup).filter((block) => block.heading || !NOT_A_SENTENCE.test(block.text));
  const summing = blocks.find(({ heading }, at) => {
    const before = blocks[at - 1];
    return !heading && before?.heading && fold(before.text) === fold(section);
  });
  const [first] = blocks;
  const summary = shortened((summing ?? blocks.find((block) => !block.heading))?.text ?? '');
  return { ...(first?.heading && { title: first.text }), summary };
}

export function checklistOf(body: string, markup: Markup): ChecklistItem[] {
  return proseOf(body, markup)
    .split('\n')
    .flatMap((line, index) => {
      const [, mark, text = ''] = CHECKBOX.exec(line) ?? [];
      return mark ? { text: text.trim(), done: mark.toLowerCase() === 'x', line: index + 1 } : [];
    });
}
