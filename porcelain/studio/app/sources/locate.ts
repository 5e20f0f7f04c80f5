import { PLACE_KINDS } from '../../../../objects/kinds/node.ts';
import type { LaidChunk } from '../../protocol.ts';

export interface Lines {
  start: number;
  end: number;
}

/** What a citation points at. */
export interface Target {
  /** Positions in the document, in order. Empty if the document has no such passage. */
  chunks: number[];
  /** Absent when the chunks are cited whole. */
  lines?: Lines;
}

const TARGET_PARAMETERS = ['lines', 'chunk', 'heading', 'cells', ...PLACE_KINDS];

function isInPlace({ place }: LaidChunk, query: URLSearchParams): boolean {
  const isRightCells = !query.has('cells') || place?.attributes?.cellRange === query.get('cells');
  const name = String(place?.kind === 'sheet' ? place.title : place?.number);
  return (
    isRightCells && PLACE_KINDS.every((kind) => !query.has(kind) || (place?.kind === kind && name === query.get(kind)))
  );
}

/** Finds the passage that the parameters of a URL cite, if they cite one. */
export function locate(chunks: LaidChunk[], query: URLSearchParams): Target | undefined {
  if (!TARGET_PARAMETERS.some((name) => query.has(name))) return undefined;
  const where = (test: (chunk: LaidChunk, at: number) => boolean) =>
    chunks.flatMap((chunk, at) => (test(chunk, at) ? [at] : []));

  if (query.has('lines')) {
    const [start = 0, end] = (query.get('lines') ?? '').split('-').map(Number);
    // A long line may run on from one chunk into the next, and the last line may lack its line feed.
    const lastLine = ({ line, lines }: LaidChunk, at: number) =>
      line + (at === chunks.length - 1 ? lines : Math.max(0, lines - 1));
    const found = where((chunk, at) => chunk.line <= (end ?? start) && lastLine(chunk, at) >= start);
    // A first line alone cites the passage that begins there.
    return end === undefined ? { chunks: found } : { chunks: found, lines: { start, end } };
  }
  const headings = query.getAll('heading');
  const isUnder = ({ headingPath }: LaidChunk) => headings.every((title, depth) => headingPath[depth] === title);
  const candidates = where(
    (chunk) => isInPlace(chunk, query) && isUnder(chunk) && chunk.id.startsWith(query.get('chunk') ?? ''),
  );
  const own = candidates.filter((at) => headings.length > 0 && chunks[at]?.headingPath.length === headings.length);
  return { chunks: own.length > 0 ? own : candidates };
}
