import type { Place } from '../../objects/kinds/node.ts';
import { DEFAULT_AUTHORITY, type Status } from '../../objects/kinds/tree.ts';
import type { Locator } from '../contracts/common.ts';
import type { TurnFacts } from '../contracts/transcripts.ts';
import { shortTime } from '../transcripts/time.ts';

export interface Extent {
  headingPath?: string[] | undefined;
  place?: Place | undefined;
  /** Give these only for a verbatim artifact: other lines are ours, and nobody can find them in the file. */
  lines?: { start: number; end: number } | undefined;
}

function placeFields({ kind, title, number, attributes }: Place): Partial<Locator> {
  if (kind !== 'sheet') return number === undefined ? {} : { [kind]: number };
  const cellRange = attributes?.cellRange;
  return { ...(title !== undefined && { sheet: title }), ...(typeof cellRange === 'string' && { cellRange }) };
}

export function locatorOf(path: string, { headingPath, place, lines }: Extent = {}): Locator {
  return {
    artifactId: path,
    relativePath: path,
    ...(headingPath && { headingPath }),
    ...(lines && { lineStart: lines.start, lineEnd: lines.end }),
    ...(place && placeFields(place)),
  };
}

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The lines that `text` covers when it begins on line `start`. */
export const linesCovered = (start: number, text: string) => ({
  start,
  end: start + countLineFeeds(text) - (text.endsWith('\n') ? 1 : 0),
});

/** A locator on one line, such as `docs/refunds.md:12-30` or `report.pdf, page 4`. It leaves out the headings. */
export function citationOf(locator: Locator): string {
  const { relativePath, lineStart, lineEnd = lineStart, cellRange } = locator;
  const lines = lineStart === undefined ? '' : `:${lineStart}${lineEnd === lineStart ? '' : `-${lineEnd}`}`;
  const places = (['page', 'slide', 'cell', 'turn', 'sheet'] as const)
    .filter((kind) => locator[kind] !== undefined)
    .map((kind) => `${kind} ${locator[kind]}`);
  return [relativePath + lines, ...places, ...(cellRange ? [cellRange] : [])].join(', ');
}

interface Labelled {
  status: Status;
  authority: number;
  supersededBy?: string[] | undefined;
  modelWritten?: boolean | undefined;
  turn?: TurnFacts | undefined;
}

/** What a reader should know of a source's standing. Defaults say nothing. */
export function labelsOf(
  { status, authority, supersededBy, modelWritten, turn }: Labelled,
  quote = (path: string) => path,
): string[] {
  return [
    ...(turn ? [turn.time ? `${turn.role}, ${shortTime(turn.time)}` : turn.role] : []),
    ...(modelWritten ? ['model-written'] : []),
    ...(status === 'active' ? [] : [status]),
    ...(supersededBy ? [`superseded by ${supersededBy.map((path) => quote(path)).join(', ')}`] : []),
    ...(authority === DEFAULT_AUTHORITY ? [] : [`authority ${authority}`]),
  ];
}

/** The same for a passage in any build, for as long as it stays in its section. */
export const sectionKeyOf = ({ locator }: { locator: Locator }): string => {
  const { relativePath, headingPath, page, slide, cell, sheet, turn } = locator;
  return JSON.stringify([relativePath, headingPath, page, slide, cell, sheet, turn]);
};
