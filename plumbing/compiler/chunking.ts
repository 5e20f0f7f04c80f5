import { cutIntoRuns, rankOfText } from '../../objects/cutting.ts';
import type { Chunk, SpanKind } from '../../objects/kinds/chunk.ts';

/** In UTF-8 bytes, at four to the token: about 700 tokens, and 1,200 at most. */
const TARGET_BYTES = 2800;
export const MAX_CHUNK_BYTES = 4800;

export interface TextBlock {
  kind: SpanKind;
  text: string;
}

/** A block, or a part of one that is too long for a chunk. */
interface Piece extends TextBlock {
  bytes: number;
  /** How good a cut before it is: 0 between blocks, then between lines, sentences, words and characters. */
  level: number;
}

const SPLITTERS = [/(?<=\n)/, /(?<=[.!?;] |[。！？；])/, /(?<=[ \t,，、])/];

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function splitText(text: string, level: number): string[] {
  const splitter = SPLITTERS[level];
  return splitter ? text.split(splitter) : (text.match(/.{1,256}/gsu) ?? []);
}

function* piecesOf({ kind, text }: TextBlock, level = 0, depth = 0): Generator<Piece> {
  const bytes = Buffer.byteLength(text);
  // Prose is cut before it must be, so that its chunks stay near the target. Code and tables stay whole if they fit.
  if (bytes <= (kind === 'code' || kind === 'table' ? MAX_CHUNK_BYTES : TARGET_BYTES)) {
    yield { kind, text, bytes, level };
    return;
  }
  for (const [index, part] of splitText(text, depth).entries()) {
    yield* piecesOf({ kind, text: part }, index === 0 ? level : depth + 1, depth + 1);
  }
}

function toChunk(pieces: Piece[]): Chunk {
  const spans: Chunk['spans'] = [];
  for (const { kind, text, level } of pieces) {
    const last = spans.at(-1);
    if (last && level > 0) last[1] += countLineFeeds(text);
    else spans.push([kind, countLineFeeds(text)]);
  }
  const text = pieces.map((piece) => piece.text).join('');
  const last = spans.at(-1);
  if (last && !text.endsWith('\n')) last[1] += 1;
  return { type: 'chunk', text, spans };
}

/** Cuts the blocks of one section into chunks whose texts, joined, are the blocks' text. */
export function chunksOf(blocks: TextBlock[]): Chunk[] {
  const pieces = blocks.flatMap((block) => [...piecesOf(block)]);
  if (pieces.length === 0) return [];
  return cutIntoRuns(pieces, {
    min: TARGET_BYTES / 2,
    max: MAX_CHUNK_BYTES,
    weight: (piece) => piece.bytes,
    rank: (piece) => piece.level * 2 ** 32 + rankOfText(piece.text),
  }).map(toChunk);
}
