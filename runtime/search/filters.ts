import type { Json } from '../../objects/kinds/fields.ts';
import { baseName, isWithin, normalisePath } from '../../objects/names.ts';
import type { Filters } from '../contracts/search.ts';
import { hasTurnFilter } from '../contracts/transcripts.ts';
import { keepingParentheses } from '../glob.ts';
import type { CataloguedDocument } from '../projection/catalogue.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { TRANSCRIPT_PARSER } from '../transcripts/turn.ts';

export type DocumentFilter = (document: CataloguedDocument) => boolean;

/** What no filters compile to, by which a caller can spare itself a look at each document. */
export const anyDocument: DocumentFilter = () => true;

/** A pattern names a file or a folder, or is a glob. A glob without a slash matches names in any folder. */
export async function pathMatcher(written: string): Promise<(path: string) => boolean> {
  // People on Windows write `docs\old`. A backslash before a bracket still escapes it.
  const slashed = written.replace(/\\(?![[\](){}!])/g, '/');
  const pattern = normalisePath(slashed);
  if (pattern === '') return () => true;
  const { default: picomatch } = await import('picomatch/posix.js');
  const glob = keepingParentheses(pattern);
  const isMatch = picomatch([glob, `${glob}/**`], { dot: true, nonegate: true, noextglob: true });
  const anywhere = !slashed.includes('/');
  return (path) => isWithin(path, pattern) || isMatch(path) || (anywhere && isMatch(baseName(path)));
}

/** A path must match one of the patterns, and none of those that begin with `!`. */
export async function pathsMatcher(patterns: string[]): Promise<(path: string) => boolean> {
  const isBar = (pattern: string) => pattern.startsWith('!');
  const wanted = await Promise.all(patterns.filter((pattern) => !isBar(pattern)).map(pathMatcher));
  const barred = await Promise.all(patterns.filter(isBar).map((pattern) => pathMatcher(pattern.slice(1))));
  return (path) =>
    (wanted.length === 0 || wanted.some((matches) => matches(path))) && !barred.some((matches) => matches(path));
}

function typeFilter(types: string[]): DocumentFilter {
  const names = types.map((type) => type.toLowerCase().replace(/^\*?\./, ''));
  return ({ path, format, mediaType }) =>
    names.some((name) => name === format || name === mediaType || path.toLowerCase().endsWith(`.${name}`));
}

/** The values at a field, which may be nested as in `review.owner`. A list gives each of its items. */
function valuesAt(value: Json | undefined, field: string): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, field));
  if (typeof value !== 'object' || value === null) return [];
  if (Object.hasOwn(value, field)) return [value[field] ?? null].flat();
  const dot = field.indexOf('.');
  const outer = field.slice(0, dot);
  return dot > 0 && Object.hasOwn(value, outer) ? valuesAt(value[outer], field.slice(dot + 1)) : [];
}

/** Values compare as text and without case, since a command line cannot tell 2 from "2". */
const comparable = (value: Json): string =>
  (typeof value === 'string' ? value : JSON.stringify(value)).normalize('NFC').toLowerCase();

async function fieldFilter(index: SearchIndex, fields: NonNullable<Filters['fields']>): Promise<DocumentFilter> {
  const frontMatter = await index.frontMatter();
  const wanted = Object.entries(fields).map(([field, values]) => ({ field, values: [values].flat().map(comparable) }));
  return ({ path }) =>
    wanted.every(({ field, values }) =>
      valuesAt(frontMatter.get(path), field).some((value) => values.includes(comparable(value))),
    );
}

/** An empty list is no filter. */
export async function compileFilters(index: SearchIndex, filters: Filters = {}): Promise<DocumentFilter> {
  const { paths = [], types = [], statuses = [], fields } = filters;
  const all: DocumentFilter[] = [];
  if (paths.length > 0) {
    const matches = await pathsMatcher(paths);
    all.push(({ path }) => matches(path));
  }
  if (hasTurnFilter(filters)) all.push(({ format }) => format === TRANSCRIPT_PARSER);
  if (types.length > 0) all.push(typeFilter(types));
  if (statuses.length > 0) all.push(({ status }) => statuses.includes(status));
  if (fields) all.push(await fieldFilter(index, fields));
  return all.length === 0 ? anyDocument : (document) => all.every((passes) => passes(document));
}
