import type { Artifact } from './kinds/artifact.ts';
import type { Node, Place } from './kinds/node.ts';
import type { Link } from './link.ts';
import type { Objects } from './reader.ts';

interface Position {
  /** The titles of the enclosing sections, outermost first. */
  headingPath: string[];
  place?: Place;
  /** The first line, from 1. */
  line: number;
  /** The number of line feeds in the text. */
  lines: number;
}

export interface ChunkAt extends Position {
  chunk: Link<'chunk'>;
}

/** `headingPath` ends with the section's own title, and `place` is where its heading stands. */
export interface SectionAt extends Position {
  title: string;
  depth: number;
  /** The section and its subsections are `chunks.slice(firstChunk, endChunk)`. */
  firstChunk: number;
  endChunk: number;
}

export interface Layout {
  chunks: ChunkAt[];
  sections: SectionAt[];
  /** In order, with those that hold no text. A place that spans sections is listed once for each. */
  places: Place[];
}

type ArtifactOrLink = Artifact | Link<'artifact'>;

/** The place that a node stands for, if it stands for one. */
export function placeOf({ kind, title, number, attributes }: Node): Place | undefined {
  if (kind === 'document' || kind === 'section' || kind === 'group') return undefined;
  return {
    kind,
    ...(title !== undefined && { title }),
    ...(number !== undefined && { number }),
    ...(attributes && { attributes }),
  };
}

/** Where each chunk and section of an artifact stands. Reads nodes only. */
export async function readLayout(objects: Objects, artifact: ArtifactOrLink): Promise<Layout> {
  const { root } = 'root' in artifact ? artifact : await objects.read(artifact);
  const { chunks, sections, places }: Layout = { chunks: [], sections: [], places: [] };
  let line = 1;

  async function visit(link: Link<'node'>, above: string[], around: Place | undefined): Promise<void> {
    const node = await objects.read(link);
    const ownPlace = placeOf(node);
    if (ownPlace) places.push(ownPlace);
    const place = ownPlace ?? around;
    const { title = '', depth = 1 } = node;
    const headingPath = node.kind === 'section' ? [...above, title] : above;
    const section: SectionAt = { title, depth, headingPath, line, lines: 0, firstChunk: chunks.length, endChunk: 0 };
    if (node.kind === 'section') sections.push(section);

    for (const part of node.parts) {
      if ('node' in part) await visit(part.node, headingPath, place);
      else {
        chunks.push({ chunk: part.chunk, headingPath, ...(place && { place }), line, lines: part.lines });
        line += part.lines;
      }
    }
    const opening = chunks[section.firstChunk]?.place;
    Object.assign(section, { lines: line - section.line, endChunk: chunks.length }, opening && { place: opening });
  }

  await visit(root, [], undefined);
  return { chunks, sections, places };
}

/** The chunks of an artifact in reading order. Reads nodes only. */
export async function* walkChunks(objects: Objects, artifact: ArtifactOrLink): AsyncGenerator<ChunkAt> {
  yield* (await readLayout(objects, artifact)).chunks;
}

export async function textOfChunks(objects: Objects, chunks: ChunkAt[]): Promise<string> {
  let text = '';
  for (const { chunk } of chunks) text += (await objects.read(chunk)).text;
  return text;
}

/** The whole normalised text of an artifact. */
export const documentText = async (objects: Objects, artifact: ArtifactOrLink): Promise<string> =>
  textOfChunks(objects, (await readLayout(objects, artifact)).chunks);
