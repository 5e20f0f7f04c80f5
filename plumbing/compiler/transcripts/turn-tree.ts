import * as z from 'zod/mini';
import { cutList, foldList, MAX_LIST_LENGTH } from '../../../objects/cutting.ts';
import { count, sha256Hex } from '../../../objects/kinds/fields.ts';
import type { Node, Part, Place } from '../../../objects/kinds/node.ts';
import { Link } from '../../../objects/link.ts';
import type { ObjectWriter } from '../../../objects/writer.ts';
import { chunksOf, countLineFeeds } from '../chunking.ts';
import type { Passage } from '../parsers/parser.ts';
import { blocksWithText, type Structure } from '../structure.ts';

type NodePart = Extract<Part, { node: unknown }>;

export const turnTreeStateSchema = z.object({
  /** By level, from the turns up: the ID and lines of each node that no group holds yet. */
  edge: z.array(z.array(z.tuple([sha256Hex, count]))),
  counts: z.object({ nodes: count, chunks: count }),
});

export type TurnTreeState = z.infer<typeof turnTreeStateSchema>;

const idOf = (part: Part): string => ('chunk' in part ? part.chunk : part.node).id;

/** Writes the nodes that `writeStructure` would, turn by turn, and holds only the right edge of their tree. */
export class TurnTree {
  readonly #writer: ObjectWriter;
  readonly #edge: NodePart[][];
  readonly #counts: TurnTreeState['counts'];

  constructor(writer: ObjectWriter, state: TurnTreeState = { edge: [], counts: { nodes: 0, chunks: 0 } }) {
    this.#writer = writer;
    this.#edge = state.edge.map((level) => level.map(([id, lines]) => ({ node: new Link('node', id), lines })));
    this.#counts = { ...state.counts };
  }

  get state(): TurnTreeState {
    const edge = this.#edge.map((level) => level.map(({ node, lines }): [string, number] => [node.id, lines]));
    return { edge, counts: { ...this.#counts } };
  }

  add(passage: Passage & { place: Place }): void {
    const chunks = chunksOf([...blocksWithText(passage)]);
    const parts = chunks.map((chunk) => ({ chunk: this.#writer.write(chunk), lines: countLineFeeds(chunk.text) }));
    this.#counts.chunks += parts.length;
    this.#push(0, this.#write({ ...passage.place, parts }));
  }

  finish(): Pick<Structure, 'root' | 'counts'> {
    for (let level = 0; level < this.#edge.length - 1; level++) {
      this.#push(level + 1, this.#group(this.#edge[level] ?? []));
    }
    const root = this.#write({ kind: 'document', parts: this.#edge.at(-1) ?? [] }).node;
    return { root, counts: this.#counts };
  }

  /** A list is cut as soon as it is too long, and no later item moves that cut. */
  #push(level: number, part: NodePart): void {
    const waiting = this.#edge[level] ?? [];
    this.#edge[level] = waiting;
    if (waiting.push(part) <= MAX_LIST_LENGTH) return;
    const [run = []] = cutList(waiting, idOf);
    this.#push(level + 1, this.#group(waiting.splice(0, run.length)));
  }

  #group(parts: Part[]): NodePart {
    return this.#write({ kind: 'group', parts });
  }

  #write(node: Omit<Node, 'type'>): NodePart {
    const parts = foldList(node.parts, idOf, (run) => this.#group(run));
    this.#counts.nodes++;
    const lines = parts.reduce((sum, part) => sum + part.lines, 0);
    return { node: this.#writer.write({ type: 'node', ...node, parts }), lines };
  }
}
