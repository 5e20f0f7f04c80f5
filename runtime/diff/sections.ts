import { type ChunkAt, type Layout, readLayout, textOfChunks } from '../../objects/document.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import type { ChunkCounts, SectionChange } from '../contracts/diff.ts';

/** The text directly under one heading, within one place. */
export interface Stretch extends Omit<SectionChange, 'change'> {
  chunks: ChunkAt[];
}

const placeName = ({ place }: ChunkAt): string | undefined =>
  place && `${place.kind} ${(place.kind === 'sheet' ? place.title : (place.number ?? place.title)) ?? 1}`;

/** In reading order, by a key that tells repeats of one heading apart. */
export function stretchesOf({ chunks, sections }: Layout): Map<string, Stretch> {
  const openings = new Set(sections.map(({ firstChunk }) => firstChunk));
  const stretches = new Map<string, Stretch>();
  const repeats = new Map<string, number>();
  let current: { name: string; stretch: Stretch } | undefined;
  for (const [index, chunk] of chunks.entries()) {
    const place = placeName(chunk);
    const name = JSON.stringify([chunk.headingPath, place]);
    if (current?.name !== name || openings.has(index)) {
      current = { name, stretch: { headingPath: chunk.headingPath, ...(place && { place }), chunks: [] } };
      repeats.set(name, (repeats.get(name) ?? 0) + 1);
      stretches.set(`${name}${repeats.get(name)}`, current.stretch);
    }
    current.stretch.chunks.push(chunk);
  }
  return stretches;
}

const idsOf = (chunks: ChunkAt[]): string[] => chunks.map(({ chunk }) => chunk.id);

/** The blank line before a new section belongs to the one above, which is no change to that one. */
export async function sameStretch(objects: Objects, a: Stretch, b: Stretch): Promise<boolean> {
  if (idsOf(a.chunks).join() === idsOf(b.chunks).join()) return true;
  return (await textOfChunks(objects, a.chunks)).trimEnd() === (await textOfChunks(objects, b.chunks)).trimEnd();
}

/** Which sections differ, and how many chunks. A chunk that only moved is not counted. */
export async function diffSections(
  objects: Objects,
  before: Link<'artifact'>,
  after: Link<'artifact'>,
): Promise<{ sections: SectionChange[]; chunks: ChunkCounts }> {
  const [oldLayout, newLayout] = [await readLayout(objects, before), await readLayout(objects, after)];
  const [oldIds, newIds] = [new Set(idsOf(oldLayout.chunks)), new Set(idsOf(newLayout.chunks))];
  const [old, fresh] = [stretchesOf(oldLayout), stretchesOf(newLayout)];
  const missingFrom = (ids: Set<string>, stretch?: Stretch) =>
    idsOf(stretch?.chunks ?? []).filter((id) => !ids.has(id));

  const sections: SectionChange[] = [];
  const chunks = { added: 0, changed: 0, removed: 0 };
  for (const [key, { headingPath, place }] of new Map([...fresh, ...old])) {
    const [was, is] = [old.get(key), fresh.get(key)];
    const [lost, gained] = [missingFrom(newIds, was).length, missingFrom(oldIds, is).length];
    chunks.changed += Math.min(lost, gained);
    chunks.added += Math.max(0, gained - lost);
    chunks.removed += Math.max(0, lost - gained);
    if (was && is && (await sameStretch(objects, was, is))) continue;
    sections.push({ change: was && is ? 'changed' : is ? 'added' : 'removed', headingPath, ...(place && { place }) });
  }
  return { sections, chunks };
}
