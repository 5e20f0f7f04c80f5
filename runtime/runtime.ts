import { buildIdOf, type Link } from '../objects/link.ts';
import type { Objects } from '../objects/reader.ts';
import { type Provenance, parseRequest, type SourceState } from './contracts/common.ts';
import type { ContextBundle, ContextRequest } from './contracts/context.ts';
import { type SearchRequest, type SearchResult, searchRequestSchema } from './contracts/search.ts';
import type { OutlineRequest, OutlineResult, SourceRequest, SourceResult } from './contracts/sources.ts';
import type {
  QueryLimits,
  TableDescription,
  TableList,
  TableQueryRequest,
  TableQueryResult,
} from './contracts/tables.ts';
import type { WorkingFiles } from './notes/governed-files.ts';
import type { SearchIndex } from './projection/search-index.ts';
import { search } from './search/search.ts';
import type { Comparer } from './semantic/interpret.ts';
import { findSource } from './sources/find-source.ts';
import type { QueryEngine } from './tables/sql/engine.ts';

/** What one build answers. Every surface calls this, and every method checks its request. */
export interface LoreRuntime {
  search(request: SearchRequest): Promise<SearchResult>;
  /** Without a profile, it takes the build's `defaultProfile`, else `agent`. */
  contextForTask(request: ContextRequest): Promise<ContextBundle>;
  readSource(request: SourceRequest): Promise<SourceResult>;
  outline(request: OutlineRequest): Promise<OutlineResult>;
  listTables(): Promise<TableList>;
  /** Takes a table's ID, which is its SQL name, or an alias, or the path of a file that holds one table. */
  describeTable(name: string): Promise<TableDescription>;
  queryTable(request: TableQueryRequest, limits?: Partial<QueryLimits>): Promise<TableQueryResult>;
}

/** What a target supplies. */
export interface RuntimeOptions {
  build: Link<'build'>;
  sourceState: SourceState;
  objects: Objects;
  /** Runs `work` on an index of `build`, and runs it again on another if it rejects with `SlotMoved`. */
  withIndex<Result>(work: (index: SearchIndex) => Promise<Result>): Promise<Result>;
  engine: QueryEngine;
  working?: WorkingFiles | undefined;
  /** Without it, every search is lexical. */
  compare?: Comparer | undefined;
}

/** All but search is loaded when first asked for, since a command asks for one thing. */
export function createRuntime({
  build,
  sourceState,
  objects,
  withIndex,
  engine,
  working,
  compare,
}: RuntimeOptions): LoreRuntime {
  const provenance: Provenance = { buildId: buildIdOf(build), sourceState };
  return {
    async search(input) {
      const request = parseRequest(searchRequestSchema, input);
      const semantics = { profile: (await objects.read(build)).settings.semantic, compare };
      return { ...provenance, ...(await withIndex((index) => search(index, objects, request, semantics))) };
    },
    async contextForTask(input) {
      const { contextRequestSchema } = await import('./contracts/context.ts');
      const { assembleContext } = await import('./context/assemble.ts');
      const { referToTables } = await import('./tables/references.ts');
      const request = parseRequest(contextRequestSchema, input);
      const sources = { provenance, build: await objects.read(build), objects, working, compare };
      return withIndex((index) =>
        assembleContext(
          { ...sources, index, tablesOf: (paths) => referToTables({ index, objects }, paths, request) },
          request,
        ),
      );
    },
    async readSource(input) {
      const { sourceRequestSchema } = await import('./contracts/sources.ts');
      const { readSource } = await import('./sources/read-source.ts');
      const request = parseRequest(sourceRequestSchema, input);
      const source = await findSource(objects, build, request.path);
      return { ...provenance, ...(await readSource(objects, source, request)) };
    },
    async listTables() {
      const { listTables } = await import('./tables/describe.ts');
      return { ...provenance, tables: await withIndex((index) => listTables(index, objects)) };
    },
    async describeTable(input) {
      const { tableNameSchema } = await import('./contracts/tables.ts');
      const { describeTable } = await import('./tables/describe.ts');
      const name = parseRequest(tableNameSchema, input);
      return { ...provenance, ...(await withIndex((index) => describeTable(index, objects, build, name))) };
    },
    async queryTable(input, limits) {
      const { QUERY_LIMITS, tableQueryRequestSchema } = await import('./contracts/tables.ts');
      const { queryTable } = await import('./tables/query.ts');
      const request = parseRequest(tableQueryRequestSchema, input);
      const ceilings = { ...QUERY_LIMITS, ...limits };
      return {
        ...provenance,
        ...(await withIndex((index) => queryTable({ index, objects, engine }, request, ceilings))),
      };
    },
    async outline(input) {
      const { outlineRequestSchema } = await import('./contracts/sources.ts');
      const { outline } = await import('./sources/outline.ts');
      const { path } = parseRequest(outlineRequestSchema, input);
      return { ...provenance, ...(await outline(objects, await findSource(objects, build, path))) };
    },
  };
}
