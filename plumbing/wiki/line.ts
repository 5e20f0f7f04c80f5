import { hash } from 'node:crypto';

export const CONFIDENCES = ['extracted', 'inferred'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export interface Citation {
  /** The start of a chunk's ID. */
  chunk: string;
  confidence: Confidence;
}

/** One line of an article that is not blank. */
export interface Line {
  /** As it stands in the file. */
  raw: string;
  /** The blank lines above it. */
  above: string[];
  /** Without its provenance. */
  text: string;
  citations: Citation[];
  /** A model wrote it, and nobody has changed it since. Only such a line may be changed by a model. */
  isSealed: boolean;
  /** It is part of a fenced block, where a comment would show. */
  isCode: boolean;
  /** Where it stood in the file, from 1. Zero for a new line. */
  number: number;
}

const CITED_LENGTH = 12;
const PROVENANCE = / ?<!-- sources:((?:[0-9a-f]{12,64}\((?:extracted|inferred)\) )+)(?:seal:([0-9a-f]{8}) )?-->/g;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})(.*)/;

export const citedForm = (chunkId: string): string => chunkId.slice(0, CITED_LENGTH);

const sealOf = (text: string): string => hash('sha256', text.trim()).slice(0, 8);

export const opensFence = (text: string): boolean => FENCE.test(text);
const isHeading = ({ text, isCode }: Line): boolean => !isCode && /^#{1,6}(?:\s|$)/.test(text);

function parseLine(raw: string, place: Pick<Line, 'above' | 'isCode' | 'number'>): Line {
  // Ours is the last comment on the line, though a person may have typed on after it.
  const found = place.isCode ? undefined : [...raw.matchAll(PROVENANCE)].at(-1);
  const [, cited = '', seal] = found ?? [];
  const text = found ? raw.slice(0, found.index) + raw.slice(found.index + found[0].length).trimEnd() : raw;
  const citations = [...cited.matchAll(/(\w+)\((\w+)\)/g)].map(([, chunk = '', confidence]): Citation => {
    return { chunk: citedForm(chunk), confidence: confidence === 'extracted' ? 'extracted' : 'inferred' };
  });
  return { raw, text, citations, isSealed: seal !== undefined && seal === sealOf(text), ...place };
}

/** `first` is the number of the text's first line. A fence that nobody closed is closed, so that lines may follow. */
export function parseLines(text: string, first: number): Line[] {
  const lines: Line[] = [];
  let above: string[] = [];
  let fence: string | undefined;
  for (const [at, raw] of text.split('\n').entries()) {
    if (raw.trim() === '') {
      above.push(raw);
      continue;
    }
    const [, marks, rest] = FENCE.exec(raw) ?? [];
    lines.push(parseLine(raw, { above, isCode: (fence ?? marks) !== undefined, number: first + at }));
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && rest?.trim() === '') fence = undefined;
    above = [];
  }
  return fence === undefined ? lines : [...lines, parseLine(fence, { above: [], isCode: true, number: 0 })];
}

export function withCitations(line: Line, citations: Citation[]): Line {
  const fields = citations.map(({ chunk, confidence }) => `${chunk}(${confidence})`);
  if (line.isSealed) fields.push(`seal:${sealOf(line.text)}`);
  return { ...line, citations, raw: `${line.text} <!-- sources:${fields.join(' ')} -->` };
}

export const plainLine = (text: string, above = ['']): Line => parseLine(text, { above, isCode: false, number: 0 });

export const sealedLine = (text: string, citations: Citation[]): Line =>
  withCitations({ ...plainLine(''), text, isSealed: true }, citations);

const isListItem = ({ text }: Line): boolean => /^\s*(?:[-*+]|\d+[.)])\s/.test(text);

/** For a line with a new neighbour above it: a blank line parts them, unless both are list items. */
export const spacedAfter = (previous: Line | undefined, line: Line): Line => ({
  ...line,
  above: previous && isListItem(previous) && isListItem(line) ? [] : [''],
});

/** Where a line may be inserted after `index` without cutting a person's paragraph, table or code in two. */
export function breakAfter(lines: Line[], index: number): number {
  const continues = (line: Line | undefined, previous: Line | undefined) =>
    line !== undefined && !line.isSealed && (line.above.length === 0 || (line.isCode && previous?.isCode));
  let at = index + 1;
  while (!lines[index]?.isSealed && continues(lines[at], lines[at - 1])) at++;
  return at;
}

export const textOfLines = (lines: Line[]): string =>
  lines.flatMap(({ above, raw }) => [...above, raw].map((text) => `${text}\n`)).join('');

/** Whether the line says something that could have a source. Headings, code, rules, comments and bare links do not. */
export const isClaim = (line: Line): boolean =>
  !line.isCode && !isHeading(line) && /[\p{L}\p{N}]/u.test(line.text.replace(/\[\[.*?\]\]|<!--.*?-->/g, ''));
