import * as z from 'zod/mini';
import type { ParseWarning } from '../../../../objects/kinds/artifact.ts';
import { declaredTitle } from '../conversion/declared-title.ts';
import { codeBlock, heading, joinBlocks } from '../conversion/markdown-syntax.ts';
import { namedRanges } from '../conversion/numerals.ts';
import { decodeText } from '../decode-text.ts';
import { convertHtml } from '../html/html.ts';
import { convertedPassage } from '../markdown-blocks.ts';
import { nestsTooDeep, type Parser, UnreadableFile } from '../parser.ts';

const MAX_OUTPUT_CHARACTERS = 50_000;

const MAX_JSON_DEPTH = 256;

const lines = z.union([z.string(), z.array(z.string())]);
const outputSchema = z.object({
  text: z.optional(lines),
  data: z.optional(z.record(z.string(), z.unknown())),
  ename: z.optional(z.string()),
  evalue: z.optional(z.string()),
});
/** `input`, `level` and `worksheets` belong to version 3 of the format. */
const cellSchema = z.object({
  cell_type: z.string(),
  source: z.nullish(lines),
  input: z.optional(lines),
  level: z.optional(z.int()),
  outputs: z.nullish(z.array(outputSchema)),
});
const optionalText = z.catch(z.optional(z.string()), undefined);
const notebookSchema = z.object({
  cells: z.optional(z.array(cellSchema)),
  worksheets: z.optional(z.array(z.object({ cells: z.array(cellSchema) }))),
  metadata: z.nullish(
    z.object({
      title: optionalText,
      language_info: z.nullish(z.object({ name: optionalText })),
      kernelspec: z.nullish(z.object({ language: optionalText })),
    }),
  ),
});

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with an escape
const TERMINAL_CODES = /\x1b\[[0-9;?]*[a-zA-Z]|[\0\x08\x1b]/g;
const EMBEDDED_DATA = /data:[\w/+.-]+;base64,[\w+/=]+/g;

const joined = (value: unknown): string => [lines.safeParse(value).data ?? ''].flat().join('');

/** What a terminal would show in the end: no colours, and only the last state of a line that was redrawn. */
const asShown = (text: string): string =>
  text
    .replace(TERMINAL_CODES, '')
    .split('\n')
    .map((line) => line.split('\r').findLast((state) => state !== '') ?? '')
    .join('\n');

/** An output in the richest form that is text. `isCode` keeps its layout. */
function outputText({ text, data = {}, ename, evalue }: z.infer<typeof outputSchema>) {
  if (ename !== undefined) return { text: asShown(`${ename}: ${evalue ?? ''}`), isCode: true };
  const html = joined(data['text/html']);
  const rich = joined(data['text/markdown'] ?? data['text/latex']) || (html && convertHtml(html).markdown);
  if (rich) return { text: rich.replace(EMBEDDED_DATA, ''), isCode: false };
  if (Object.keys(data).some((type) => type.startsWith('image/'))) return { text: '[image]', isCode: false };
  const json = data['application/json'];
  return {
    text: json === undefined ? asShown(joined(text ?? data['text/plain'])) : JSON.stringify(json),
    isCode: true,
  };
}

const nestsDeeper = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1)));

function readNotebook(text: string) {
  if (text.trim() === '') throw new UnreadableFile('no-text', 'it is empty');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new UnreadableFile(
      'broken',
      /^<{7} /m.test(text) ? 'it holds merge conflict markers' : 'it is not valid JSON',
    );
  }
  if (nestsDeeper(json, MAX_JSON_DEPTH)) throw nestsTooDeep(MAX_JSON_DEPTH);
  const notebook = notebookSchema.safeParse(json).data;
  const cells = notebook?.cells ?? notebook?.worksheets?.flatMap((sheet) => sheet.cells);
  if (!cells) throw new UnreadableFile('broken', 'it is JSON, but not a Jupyter notebook');
  return { cells, metadata: notebook?.metadata };
}

/** Each cell is a place, numbered from the top of the notebook whatever order it ran in. */
export const parseNotebook: Parser = async ({ bytes }) => {
  const decoded = await decodeText(bytes);
  const { cells, metadata } = readNotebook(decoded.text);
  const language = metadata?.language_info?.name ?? metadata?.kernelspec?.language;
  const shortened = new Set<number>();

  const passages = cells.map((cell, index) => {
    const source = joined(cell.source ?? cell.input);
    const blocks: string[] = [];
    if (cell.cell_type === 'markdown') blocks.push(source.replace(EMBEDDED_DATA, ''));
    else if (cell.cell_type === 'heading') blocks.push(heading(cell.level ?? 1, source));
    else blocks.push(codeBlock(source, cell.cell_type === 'code' ? language : ''));
    for (const { text, isCode } of (cell.outputs ?? []).map(outputText)) {
      if (text.length > MAX_OUTPUT_CHARACTERS) shortened.add(index + 1);
      const kept = text.slice(0, MAX_OUTPUT_CHARACTERS);
      blocks.push(isCode ? codeBlock(kept, 'output') : kept);
    }
    return convertedPassage(joinBlocks(blocks), { kind: 'cell', number: index + 1 });
  });

  const warnings: ParseWarning[] = [...decoded.warnings];
  if (shortened.size > 0) {
    const message = `Output of ${namedRanges('cell', [...shortened])} was cut at ${MAX_OUTPUT_CHARACTERS} characters.`;
    warnings.push({ code: 'output-shortened', message });
  }
  return { passages, verbatim: false, title: declaredTitle(metadata?.title), warnings };
};
