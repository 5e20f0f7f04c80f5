import { type ChunkAt, readLayout, textOfChunks } from '../../objects/document.ts';
import type { Entry } from '../../objects/kinds/tree.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import type { Locator } from '../contracts/common.ts';
import { linesCovered, locatorOf } from '../sources/locator.ts';
import { locatorOfTable } from '../tables/describe.ts';
import { pairUp } from './pairing.ts';
import { pathHistory } from './path-history.ts';

export interface BlamedPart {
  /** A section is the text under one heading, without its subsections, on one page, slide or sheet. */
  kind: 'section' | 'table';
  locator: Locator;
  /** The place of the build that last changed it, in the list that was given. */
  level: number;
}

interface Part extends Omit<BlamedPart, 'level'> {
  content: string;
}

const whereOf = ({ headingPath, place }: ChunkAt): string =>
  JSON.stringify([headingPath, place?.kind, place?.number, place?.title]);

async function partsOf(objects: Objects, path: string, entry: Entry | undefined): Promise<Part[]> {
  if (!entry || !('artifact' in entry)) return [];
  const artifact = await objects.read(entry.artifact);
  const { chunks, sections } = await readLayout(objects, artifact);
  const headed = new Set(sections.map(({ firstChunk }) => firstChunk));
  const opens = (chunk: ChunkAt, at: number) =>
    at === 0 || headed.has(at) || whereOf(chunk) !== whereOf(chunks[at - 1] ?? chunk);
  const openings = [...chunks.entries()].filter(([at, chunk]) => opens(chunk, at));

  const parts: Part[] = [];
  for (const [index, [start, { headingPath, place, line }]] of openings.entries()) {
    const text = await textOfChunks(objects, chunks.slice(start, openings[index + 1]?.[0]));
    const lines = artifact.verbatim ? linesCovered(line, text) : undefined;
    // A section that is added below another gives that one a blank line, which is no change to it.
    parts.push({ kind: 'section', locator: locatorOf(path, { headingPath, place, lines }), content: text.trimEnd() });
  }
  for (const link of artifact.tables) {
    const table = await objects.read(link);
    const content = JSON.stringify([table.rows.id, table.columns.map(({ name }) => name)]);
    parts.push({ kind: 'table', locator: locatorOfTable(path, table), content });
  }
  return parts;
}

/** A part that moved, or whose parent was retitled, is the same part. */
const SAME_PART = [
  ({ locator, content }: Part) => `${locator.headingPath}\n${content}`,
  ({ content }: Part) => content,
];

/** When each section and table of a file in the first of `builds` last changed. `builds` are newest first. */
export async function blame(objects: Objects, builds: Link<'build'>[], path: string): Promise<BlamedPart[]> {
  const blamed: BlamedPart[] = [];
  /** Those of `blamed` that are still unchanged, each under its form in the build that the walk has reached. */
  let open: Map<Part, BlamedPart> | undefined;
  for await (const { level, before, after } of pathHistory(objects, builds, path)) {
    if (!open) {
      open = new Map(
        (await partsOf(objects, path, after)).map((part) => [part, { kind: part.kind, locator: part.locator, level }]),
      );
      for (const part of open.values()) blamed.push(part);
    }
    const partners = pairUp([...open.keys()], await partsOf(objects, path, before), SAME_PART);
    const unchanged = new Map<Part, BlamedPart>();
    for (const [part, result] of open) {
      result.level = level;
      const partner = partners.get(part);
      if (partner) unchanged.set(partner, result);
    }
    open = unchanged;
    if (open.size === 0) break;
  }
  return blamed;
}
