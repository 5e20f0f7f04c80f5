import { type ChunkAt, type Layout, readLayout, type SectionAt, textOfChunks } from '../../objects/document.ts';
import { LoreError } from '../../objects/errors.ts';
import { PLACE_KINDS, type Place } from '../../objects/kinds/node.ts';
import { standingOf } from '../../objects/kinds/tree.ts';
import type { Objects } from '../../objects/reader.ts';
import type { Provenance } from '../contracts/common.ts';
import type { SourceRequest, SourceResult } from '../contracts/sources.ts';
import { authorshipOf } from '../model-written.ts';
import { factsOfTurn } from '../transcripts/turn.ts';
import { textOfCells } from './cell-range.ts';
import { notFound, type Source } from './find-source.ts';
import { countLineFeeds, linesCovered, locatorOf } from './locator.ts';
import { countLines } from './outline.ts';

const comparable = (title: string): string => title.normalize('NFC').trim().toLowerCase();

function findSection(path: string, sections: SectionAt[], heading: string | string[]): SectionAt {
  const endingWith = (titles: string[]) =>
    sections.filter(({ headingPath }) =>
      titles.every((title, index) => {
        const own = headingPath[headingPath.length - titles.length + index];
        return own !== undefined && comparable(own) === comparable(title);
      }),
    );
  let titles = [heading].flat();
  if (typeof heading === 'string' && endingWith(titles).length === 0) titles = heading.split(/ [>›] /);
  const found = endingWith(titles);
  const whole = found.filter(({ headingPath }) => headingPath.length === titles.length);
  const [section, ...others] = whole.length === 1 ? whole : found;
  const name = titles.join(' > ');
  if (!section) throw notFound(`${path} has no heading "${name}".`, 'Its outline lists the headings that it has.');
  if (others.length === 0) return section;
  const choices = found.slice(0, 5).map(({ headingPath, line }) => `"${headingPath.join(' > ')}" (line ${line})`);
  throw new LoreError(
    'LORE_E_INVALID_ARGUMENT',
    `${path} has ${found.length} headings "${name}", such as ${choices.join(', ')}.`,
    'Give more of the heading path, or read by lines.',
  );
}

const labelOf = (place: Place) => (place.kind === 'sheet' ? place.title : place.number);

/** The place that the request names, if it names one. */
function findPlace(path: string, { places }: Layout, request: SourceRequest): Place | undefined {
  const found = PLACE_KINDS.filter((kind) => request[kind] !== undefined).map((kind) => {
    const ofKind = places.filter((place) => place.kind === kind);
    const place = ofKind.find((candidate) => labelOf(candidate) === request[kind]);
    if (place) return place;
    if (ofKind.length === 0) throw notFound(`${path} has no ${kind}s.`, 'Read it whole, by heading or by lines.');
    const labels = [...new Set(ofKind.map(labelOf))];
    const choices = kind === 'sheet' ? `among ${labels.join(', ')}` : `from ${labels[0]} to ${labels.at(-1)}`;
    throw notFound(`${path} has no ${kind} ${request[kind]}.`, `Choose a ${kind} ${choices}.`);
  });
  return found[0];
}

function placeFilter(place: Place | undefined, { turn, around }: SourceRequest): (chunk: ChunkAt) => boolean {
  if (around === undefined) {
    return (chunk) => !place || (chunk.place?.kind === place.kind && labelOf(chunk.place) === labelOf(place));
  }
  if (turn === undefined) {
    throw new LoreError('LORE_E_INVALID_ARGUMENT', '`around` counts turns, and no turn is named.', 'Give `turn` too.');
  }
  return (chunk) => chunk.place?.kind === 'turn' && Math.abs((chunk.place.number ?? 0) - turn) <= around;
}

/** The turns that hold any of these lines. */
function turnsAt(chunks: ChunkAt[], { start, end }: { start: number; end: number }) {
  const covering = chunks.filter(({ line, lines }) => line <= end && line + Math.max(lines, 1) > start);
  return [...new Set(covering.map(({ place }) => place))].flatMap((place) => factsOfTurn(place) ?? []);
}

/** The offset at which the line `count` lines down begins. */
function skipLines(text: string, count: number): number {
  let at = 0;
  for (let left = count; left > 0 && at < text.length; left--) at = text.indexOf('\n', at) + 1 || text.length;
  return at;
}

/** Where to end a piece of at most `most` units that starts at `start`: after a line, and never inside a character. */
function endOfPiece(text: string, start: number, most: number): number {
  const end = start + most;
  if (end >= text.length) return text.length;
  const afterLine = text.lastIndexOf('\n', end - 1) + 1;
  if (afterLine > start) return afterLine;
  if ((text.codePointAt(end - 1) ?? 0) <= 0xffff) return end;
  return most === 1 ? end + 1 : end - 1;
}

export async function readSource(
  objects: Objects,
  source: Source,
  request: SourceRequest,
): Promise<Omit<SourceResult, keyof Provenance>> {
  const { path, entry, artifact, title } = source;
  const layout = await readLayout(objects, artifact);
  const totalLines = await countLines(objects, layout.chunks);
  const { start = 1, end = Number.POSITIVE_INFINITY } = request.lines ?? {};
  if (start > Math.max(totalLines, 1)) {
    throw notFound(`${path} has ${totalLines} lines, so it has no line ${start}.`, 'Choose an earlier line.');
  }
  const section = request.heading === undefined ? undefined : findSection(path, layout.sections, request.heading);
  const place = findPlace(path, layout, request);
  const isInPlace = placeFilter(place, request);
  const chunks = layout.chunks
    .slice(section?.firstChunk, section?.endChunk)
    .filter((chunk) => isInPlace(chunk) && chunk.line <= end && chunk.line + chunk.lines >= start);

  const firstLine = chunks[0]?.line ?? start;
  const { cellRange, offset = 0, maxCharacters = Number.POSITIVE_INFINITY } = request;
  const whole =
    cellRange === undefined
      ? await textOfChunks(objects, chunks)
      : await textOfCells(objects, source, chunks, { cellRange, enough: offset + maxCharacters });
  const selected = whole.slice(skipLines(whole, start - firstLine), skipLines(whole, end - firstLine + 1));
  const nextOffset = endOfPiece(selected, offset, maxCharacters);
  const text = selected.slice(offset, nextOffset);

  const line = Math.max(start, firstLine) + countLineFeeds(selected.slice(0, offset));
  const lines = artifact.verbatim && text !== '' ? linesCovered(line, text) : undefined;
  const { status, authority } = standingOf(entry);
  const truncated = nextOffset < selected.length;
  return {
    title,
    mediaType: artifact.mediaType,
    status,
    authority,
    ...authorshipOf(artifact),
    text,
    locator: {
      ...locatorOf(path, {
        headingPath: section?.headingPath,
        place: place ? { ...place, attributes: {} } : section?.place,
        lines,
      }),
      ...(cellRange !== undefined && { cellRange }),
    },
    ...(place?.kind === 'turn' && { turns: turnsAt(chunks, linesCovered(line, text)) }),
    totalLines,
    truncated,
    ...(truncated && { nextOffset }),
  };
}
