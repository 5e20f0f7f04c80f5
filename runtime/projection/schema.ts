import { ANALYSER_VERSION } from '../text/analyser.ts';

const SCHEMA_VERSION = 3;

/** A projection that records anything else is made again, never patched. */
export const PROJECTION_VERSION = `schema ${SCHEMA_VERSION}, analyser ${ANALYSER_VERSION}`;

/**
 * The columns of each table that the materialiser writes, in the order of its rows. The first is the row's ID.
 * Documents and passages draw IDs from one sequence, and each has a row of `terms` under its ID.
 * Tables and their pages draw from another, and a page that holds text has a row of `cell_terms` under its ID.
 */
export const COLUMNS = {
  documents: [
    'id',
    'path',
    'artifact',
    'title',
    'media_type',
    'format',
    'verbatim',
    'status',
    'authority',
    'supersedes',
    'passage_ids',
    'passage_lengths',
    'passage_lines',
    'front_matter',
  ],
  passages: ['id', 'chunk', 'heading_path', 'place'],
  terms: ['rowid', 'body', 'heading', 'extras'],
  tables: ['id', 'path', 'ordinal', 'object', 'sheet', 'title', 'name', 'shape'],
  table_pages: ['id', 'table_id', 'page', 'start', 'count', 'span'],
  cell_terms: ['rowid', 'body'],
} as const;

export type ProjectionTable = keyof typeof COLUMNS;

/**
 * Where a database holds several slots, `prefix` keeps their tables apart.
 *
 * A document lists its passages with their lengths and lines, so an edit that shifts them all rewrites one row.
 * Text lives in the objects alone. With `contentless_delete`, a row of `terms` is removed by its ID, and removing it
 * twice is harmless. Ranking reads only live occurrences, never the totals that FTS5 keeps.
 * `body` comes first because FTS5 spends two more bytes on each posting in any other column.
 */
export const schemaStatements = (prefix = ''): string[] => [
  `CREATE TABLE IF NOT EXISTS ${prefix}state (
    id INTEGER PRIMARY KEY CHECK (id = 1), version TEXT NOT NULL, build TEXT, stamp TEXT NOT NULL)`,
  `CREATE TABLE IF NOT EXISTS ${prefix}documents (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, artifact TEXT NOT NULL, title TEXT, media_type TEXT NOT NULL,
    format TEXT NOT NULL, verbatim INTEGER NOT NULL, status TEXT NOT NULL, authority INTEGER NOT NULL,
    supersedes TEXT NOT NULL, passage_ids TEXT NOT NULL, passage_lengths TEXT NOT NULL, passage_lines TEXT NOT NULL,
    front_matter TEXT)`,
  `CREATE TABLE IF NOT EXISTS ${prefix}passages (
    id INTEGER PRIMARY KEY, chunk TEXT NOT NULL, heading_path TEXT NOT NULL, place TEXT)`,
  `CREATE VIRTUAL TABLE IF NOT EXISTS ${prefix}terms USING fts5(
    body, heading, extras, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'")`,
  `CREATE VIRTUAL TABLE IF NOT EXISTS ${prefix}term_counts USING fts5vocab(${prefix}terms, row)`,
  `CREATE VIRTUAL TABLE IF NOT EXISTS ${prefix}term_instances USING fts5vocab(${prefix}terms, instance)`,
  `CREATE TABLE IF NOT EXISTS ${prefix}tables (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, ordinal INTEGER NOT NULL, object TEXT NOT NULL, sheet TEXT, title TEXT,
    name TEXT, shape TEXT NOT NULL)`,
  `CREATE TABLE IF NOT EXISTS ${prefix}table_pages (
    id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, page TEXT NOT NULL, start INTEGER NOT NULL,
    count INTEGER NOT NULL, span INTEGER NOT NULL)`,
  `CREATE VIRTUAL TABLE IF NOT EXISTS ${prefix}cell_terms USING fts5(
    body, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'")`,
];

/**
 * What a slot holds. `build` is null while it is being written outside a transaction. `stamp` is new at every write,
 * since two materialisations of one build number their rows differently.
 */
export interface SlotState {
  version: string;
  build: string | null;
  stamp: string;
}
