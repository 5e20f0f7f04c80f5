import { type ChunkAt, readLayout } from '../../objects/document.ts';
import type { Objects } from '../../objects/reader.ts';
import type { Provenance } from '../contracts/common.ts';
import type { OutlineResult } from '../contracts/sources.ts';
import { authorshipOf } from '../model-written.ts';
import type { Source } from './find-source.ts';
import { linesCovered, locatorOf } from './locator.ts';

/** Nodes count line feeds, so only the last chunk can tell whether a line follows the last of them. */
export async function countLines(objects: Objects, chunks: ChunkAt[]): Promise<number> {
  const last = chunks.at(-1);
  return last ? linesCovered(last.line, (await objects.read(last.chunk)).text).end : 0;
}

export async function outline(objects: Objects, source: Source): Promise<Omit<OutlineResult, keyof Provenance>> {
  const { chunks, sections } = await readLayout(objects, source.artifact);
  const totalLines = await countLines(objects, chunks);
  const headings = sections.map(({ title, depth, headingPath, place, line, lines, endChunk }) => {
    const covered = { start: line, end: endChunk === chunks.length ? totalLines : line + lines - 1 };
    const locator = locatorOf(source.path, {
      headingPath,
      place,
      lines: source.artifact.verbatim ? covered : undefined,
    });
    return { title, depth, locator };
  });
  return { title: source.title, ...authorshipOf(source.artifact), headings };
}
