import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { compareText } from '../../objects/names.ts';
import { parseJson } from '../json-text.ts';
import { refuseNewer } from '../newer-format.ts';
import type { Article } from './article.ts';
import { citedForm } from './line.ts';

export const RECORD_FILE = 'compiled.json';

/** A file that opens with such a format is no source. */
const HEADER = { format: 'lorepack-wiki-compiled', version: 1 } as const;

const compiledSchema = z.object({
  path: z.string(),
  /** Absent when only some of the file is known to be compiled. */
  artifact: z.optional(z.string()),
  chunks: z.array(z.string()),
});
export type Compiled = z.infer<typeof compiledSchema>;

/** What was last compiled, by path. It needs no store, so it holds in a fresh clone and after `gc`. */
export type CompileRecord = ReadonlyMap<string, Compiled>;

const recordSchema = z.object({ format: z.literal(HEADER.format), version: z.int(), sources: z.array(compiledSchema) });

/** Gives nothing for a text that is damaged. `name` is for messages. */
export function parseRecord(name: string, text: string): CompileRecord | undefined {
  const value = parseJson(text);
  refuseNewer(name, value, 'version', HEADER.version, HEADER.format);
  const sources = recordSchema.safeParse(value).data?.sources;
  return sources && new Map(sources.map((source) => [source.path, source]));
}

export const damagedRecord = (name: string): LoreError =>
  new LoreError(
    'LORE_E_CONFIG_INVALID',
    `${name} is damaged, perhaps by a merge, so what was compiled is not known.`,
    'Run `lore wiki index --repair`.',
  );

/** One line for each source, so that git merges two branches' records. */
export function renderRecord(record: CompileRecord): string {
  const sources = [...record.values()].sort((a, b) => compareText(a.path, b.path));
  const lines = sources.map(({ path, artifact, chunks }) => `\n${JSON.stringify({ path, artifact, chunks })}`);
  return `${JSON.stringify(HEADER).slice(0, -1)},"sources":[${lines.join(',')}\n]}\n`;
}

/** Adds the files that articles cite and the record lacks. Their chunks that nothing cites are sent again. */
export function repairedRecord(record: CompileRecord, articles: Article[]): CompileRecord {
  const byPath = Map.groupBy(
    articles.flatMap(({ references }) => references),
    ({ path }) => path,
  );
  const cited = [...byPath].map(([path, references]): [string, Compiled] => {
    return [path, { path, chunks: [...new Set(references.map(({ id }) => citedForm(id)))] }];
  });
  return new Map([...cited, ...record]);
}
