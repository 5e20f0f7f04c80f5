import { foldList } from '../../objects/cutting.ts';
import type { Node, Part, Place } from '../../objects/kinds/node.ts';
import type { Link } from '../../objects/link.ts';
import type { ObjectWriter } from '../../objects/writer.ts';
import { chunksOf, countLineFeeds, type TextBlock } from './chunking.ts';
import type { Block, Passage } from './parsers/parser.ts';

const MAX_SECTION_DEPTH = 16;
/** A title only labels its section. The whole heading stays in the text. */
const MAX_TITLE_LENGTH = 300;

type OpenNode = Omit<Node, 'type'>;

export interface Structure {
  root: Link<'node'>;
  counts: { nodes: number; chunks: number };
  /** The title of a top-level heading, or of the first one, that opens the text. */
  leadingTitle: string | undefined;
}

export const shortTitle = (title: string): string => title.slice(0, MAX_TITLE_LENGTH).toWellFormed();

/** The passage's blocks with their text. Blank lines above the first block go with it. */
export function* blocksWithText({ text, blocks }: Passage): Generator<TextBlock & Pick<Block, 'heading'>> {
  let [start, line] = [0, 0];
  const all: Block[] = blocks.length > 0 ? blocks : [{ kind: 'other', line: 0 }];
  for (const [index, { kind, heading }] of all.entries()) {
    const nextLine = all[index + 1]?.line;
    let end = nextLine === undefined ? text.length : start;
    for (; nextLine !== undefined && line < nextLine; line++) end = text.indexOf('\n', end) + 1 || text.length;
    if (end > start) yield { kind, text: text.slice(start, end), ...(heading && { heading }) };
    start = end;
  }
}

/** Writes the chunks and nodes of a document. Sections nest by depth; a place wraps its chunks within each section. */
export function writeStructure(passages: Passage[], writer: ObjectWriter): Structure {
  const counts = { nodes: 0, chunks: 0 };
  const document: OpenNode = { kind: 'document', parts: [] };
  const sections: OpenNode[] = [];
  let pending: TextBlock[] = [];
  let leadingTitle: string | undefined;
  let sawProse = false;

  const innermost = (): OpenNode => sections.at(-1) ?? document;

  function writeNode(node: OpenNode): Extract<Part, { node: unknown }> {
    const idOf = (part: Part) => ('chunk' in part ? part.chunk : part.node).id;
    const parts = foldList(node.parts, idOf, (run) => writeNode({ kind: 'group', parts: run }));
    counts.nodes++;
    const lines = parts.reduce((sum, part) => sum + part.lines, 0);
    return { node: writer.write({ type: 'node', ...node, parts }), lines };
  }

  function flush(place: Place | undefined, evenIfEmpty = false): void {
    const parts = chunksOf(pending).map((chunk) => ({ chunk: writer.write(chunk), lines: countLineFeeds(chunk.text) }));
    pending = [];
    counts.chunks += parts.length;
    if (!place) for (const part of parts) innermost().parts.push(part);
    else if (parts.length > 0 || evenIfEmpty) innermost().parts.push(writeNode({ ...place, parts }));
  }

  function closeSections(depth: number): void {
    for (let open = sections.at(-1); open && (open.depth ?? 0) >= depth; open = sections.at(-1)) {
      sections.pop();
      innermost().parts.push(writeNode(open));
    }
  }

  for (const passage of passages) {
    for (const { heading, ...block } of blocksWithText(passage)) {
      if (heading) {
        const depth = Math.min(heading.depth, MAX_SECTION_DEPTH);
        const title = shortTitle(heading.title);
        flush(passage.place);
        closeSections(depth);
        sections.push({ kind: 'section', title, depth, parts: [] });
        if (title !== '' && (!sawProse || depth === 1)) leadingTitle ??= title;
      }
      sawProse ||= block.kind !== 'front-matter' && block.kind !== 'other';
      pending.push(block);
    }
    flush(passage.place, passage.text === '');
  }
  closeSections(0);
  return { root: writeNode(document).node, counts, leadingTitle };
}
