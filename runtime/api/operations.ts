import * as z from 'zod/mini';
import {
  browseRequestSchema,
  browseResultSchema,
  buildDescriptionSchema,
  buildListSchema,
  sourceListSchema,
  windowFields,
  windowResultFields,
} from '../contracts/catalogue.ts';
import { described } from '../contracts/common.ts';
import { contextBundleSchema, contextRequestSchema } from '../contracts/context.ts';
import { searchRequestSchema, searchResultSchema } from '../contracts/search.ts';
import { sourceRequestSchema, sourceResultSchema } from '../contracts/sources.ts';
import {
  tableDescriptionSchema,
  tableListSchema,
  tableNameSchema,
  tableQueryRequestSchema,
  tableQueryResultSchema,
} from '../contracts/tables.ts';
import { browse, listSources } from './browse.ts';
import { changesRequestSchema, changesResultSchema, listChanges } from './changes.ts';
import { describeBuild, listBuilds } from './describe.ts';
import { operation } from './operation.ts';
import { windowOf } from './window.ts';

const windowSchema = z.strictObject(windowFields);

export const OPERATIONS = {
  describeBuild: operation({
    summary: 'Describe a build: its counts, capabilities, freshness and warnings.',
    input: windowSchema,
    output: buildDescriptionSchema,
    answer: async (open, window, builds) => describeBuild(open, await builds.history(), window),
  }),
  listBuilds: operation({
    summary: 'List the builds that may be named in a request.',
    input: windowSchema,
    output: buildListSchema,
    answer: async (_open, window, builds) => listBuilds(await builds.history(), window),
  }),
  search: operation({
    summary: 'Find passages, each with its citation.',
    input: searchRequestSchema,
    output: searchResultSchema,
    answer: ({ runtime }, request) => runtime.search(request),
  }),
  contextForTask: operation({
    summary: 'Assemble cited context for a task, within a token budget.',
    input: contextRequestSchema,
    output: contextBundleSchema,
    answer: ({ runtime }, request) => runtime.contextForTask(request),
  }),
  listSources: operation({
    summary: 'List every file of a build.',
    input: windowSchema,
    output: sourceListSchema,
    answer: listSources,
  }),
  readSource: operation({
    summary: 'Read the normalised text of a source, or a part of it.',
    input: sourceRequestSchema,
    output: sourceResultSchema,
    answer: ({ runtime }, request) => runtime.readSource(request),
  }),
  browse: operation({
    summary: 'List a folder, or outline a document.',
    input: browseRequestSchema,
    output: browseResultSchema,
    answer: browse,
  }),
  listTables: operation({
    summary: 'List the tables, with their columns.',
    input: windowSchema,
    output: z.extend(tableListSchema, windowResultFields),
    async answer({ runtime }, window) {
      const { items, extent } = windowOf((await runtime.listTables()).tables, window);
      return { tables: items, ...extent };
    },
  }),
  describeTable: operation({
    summary: 'Describe a table: its columns, their statistics, and its first rows.',
    input: z.strictObject({ table: tableNameSchema }),
    output: tableDescriptionSchema,
    answer: ({ runtime }, { table }) => runtime.describeTable(table),
  }),
  queryTable: operation({
    summary: 'Run one read-only SELECT over the tables.',
    input: z.extend(tableQueryRequestSchema, {
      table: z.optional(described(z.string(), 'A table that must exist. The query may read others too.')),
    }),
    output: tableQueryResultSchema,
    async answer({ runtime }, { table, ...request }) {
      if (table !== undefined) await runtime.describeTable(table);
      return runtime.queryTable(request);
    },
  }),
  diff: operation({
    summary: 'Compare two builds: files, sections, tables, rules and settings.',
    input: changesRequestSchema,
    output: changesResultSchema,
    revisionOf: ({ to }) => to,
    answer: listChanges,
  }),
};
