import * as z from 'zod/mini';
import { LoreError } from '../../../objects/errors.ts';
import { sha256Hex } from '../../../objects/kinds/fields.ts';
import { EXPORT_FORMAT } from '../../../runtime/context/render.ts';
import { locatorSchema } from '../../../runtime/contracts/common.ts';
import { oneLine } from '../../../runtime/one-line.ts';
import { citationOf } from '../../../runtime/sources/locator.ts';
import { refuseNewer } from '../../newer-format.ts';

/** A passage as an export quotes it. Both forms of export give the same. */
export interface Quotation {
  chunk: string;
  /** Without white space at its end, or at the end of a line. */
  text: string;
  /** As `citationOf` writes it, on one line. */
  citation: string;
  /** The heading path, on one line. */
  headings: string;
  /** The text is part of its chunk. */
  excerpt: boolean;
}

export interface ExportedContext {
  buildId: string;
  quotations: Quotation[];
}

/** Editors and chats add and strip white space before a line feed, so it is never compared. */
export const withTrimmedLines = (text: string): string =>
  text
    .split('\n')
    .map((line, index, lines) => (index < lines.length - 1 ? line.trimEnd() : line))
    .join('\n');

export const headingsOf = (headingPath: string[] = []): string => oneLine(headingPath.join(' > '));

const malformed = (reason: string): LoreError =>
  new LoreError(
    'LORE_E_INVALID_ARGUMENT',
    `The export cannot be read: ${reason}.`,
    'Give the file as `lore export` wrote it.',
  );

const items = z.array(
  z.object({ id: sha256Hex, text: z.string(), locator: locatorSchema, truncated: z.optional(z.boolean()) }),
);
const jsonExport = z.object({
  buildId: z.string().check(z.regex(/^lore_[0-9a-f]{64}$/)),
  overview: items,
  selected: items,
  alternatives: items,
});

export function readJsonExport(value: unknown): ExportedContext {
  refuseNewer('The export', value, 'version', EXPORT_FORMAT.version);
  const { data, error } = jsonExport.safeParse(value);
  if (!data) throw malformed(`its ${error.issues[0]?.path.join('.')} is missing or malformed`);
  const quoted = [...data.overview, ...data.selected, ...data.alternatives].filter(({ text }) => text.trim() !== '');
  const quotations = quoted.map(({ id, text, locator, truncated = false }) => ({
    chunk: id,
    text: withTrimmedLines(text).trimEnd(),
    citation: oneLine(citationOf(locator)),
    headings: headingsOf(locator.headingPath),
    excerpt: truncated,
  }));
  return { buildId: data.buildId, quotations };
}

export const MARKDOWN_EXPORT = /^<!-- lorepack: context version=(\d+) build=(lore_[0-9a-f]{64}) -->/m;
const FENCE = /^(`{3,})text(?: chunk=([0-9a-f]{64}))?\s*$/;

/** The content of the code span that opens `text`, and what follows it. */
function codeSpan(text: string): [content: string, rest: string] | undefined {
  const ticks = /^`+/.exec(text)?.[0];
  const end = ticks ? text.indexOf(ticks, ticks.length) : -1;
  return ticks && end > 0 ? [text.slice(ticks.length, end).trim(), text.slice(end + ticks.length)] : undefined;
}

function readSourceLine(line: string) {
  const [citation, rest = ''] = (line.startsWith('From ') ? codeSpan(line.slice('From '.length)) : undefined) ?? [];
  const under = ', under ';
  const [headings = '', labels = rest] =
    (rest.startsWith(under) ? codeSpan(rest.slice(under.length)) : undefined) ?? [];
  return citation === undefined ? undefined : { citation, headings, excerpt: /\bexcerpt\):\s*$/.test(labels) };
}

export function readMarkdownExport(markdown: string): ExportedContext {
  const [, version, buildId] = MARKDOWN_EXPORT.exec(markdown) ?? [];
  if (!version || !buildId) throw malformed('it lacks its opening comment');
  refuseNewer('The export', { version: Number(version) }, 'version', EXPORT_FORMAT.version);
  const lines = markdown.split('\n');
  const quotations: Quotation[] = [];
  let lastProse = '';
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const [, fence, chunk] = FENCE.exec(line) ?? [];
    if (!fence) {
      if (lastProse.startsWith('From `') && line.trim() !== '') throw malformed(`line ${at + 1} should open a passage`);
      if (line.trim() !== '') lastProse = line;
      continue;
    }
    const opening = at++;
    while (at < lines.length && lines[at]?.trimEnd() !== fence) at++;
    if (at === lines.length) throw malformed(`it ends inside the passage that opens on line ${opening + 1}`);
    const source = readSourceLine(lastProse);
    lastProse = '';
    if (!chunk && !source) continue;
    if (!chunk || !source) throw malformed(`the passage on line ${opening + 1} does not name its source and chunk`);
    const text = lines.slice(opening + 1, at).join('\n');
    if (text.trim() !== '') quotations.push({ chunk, text: withTrimmedLines(text).trimEnd(), ...source });
  }
  return { buildId, quotations };
}
