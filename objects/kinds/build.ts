import * as z from 'zod/mini';
import { embeddingProfileSchema } from './embedding-profile.ts';
import { count, jsonMap, linkTo } from './fields.ts';
import { noteSettingsSchema } from './note-settings.ts';
import { STATUSES } from './tree.ts';

/** The encoding of objects and links. */
export const FORMAT_VERSION = 1;
/** The fields of each kind of object. */
export const SCHEMA_VERSION = 1;

export const CAPABILITIES = ['lexical-search', 'structured-context', 'table-query', 'semantic-search'] as const;
export type Capability = (typeof CAPABILITIES)[number];

const ruleSchema = z.strictObject({
  match: z.array(z.string()),
  status: z.optional(z.enum(STATUSES)),
  authority: z.optional(count),
  supersedes: z.optional(z.array(z.string())),
  replace: z.optional(z.literal(true)),
  /** Options for the parser of the matching files. */
  read: z.optional(jsonMap),
});

/** The configuration that shapes a build or its answers. What is left at its default is left out. */
const settingsSchema = z.strictObject({
  /** Where each source lies in the tree. Rules also match paths within a source. */
  sources: z.array(z.string()),
  rules: z.optional(z.array(ruleSchema)),
  defaultProfile: z.optional(z.string()),
  notes: z.optional(noteSettingsSchema),
  semantic: z.optional(embeddingProfileSchema),
});

const countsSchema = z.strictObject({
  artifacts: count,
  skipped: count,
  warnings: count,
  bytes: count,
  nodes: count,
  chunks: count,
  tables: count,
  tableRows: count,
});

/** The root of a build. It holds no time, parent or machine, so equal content is one build. See lore:decision/0001. */
export const buildSchema = z.strictObject({
  type: z.literal('build'),
  format: z.literal(FORMAT_VERSION),
  schema: z.literal(SCHEMA_VERSION),
  name: z.string(),
  settings: settingsSchema,
  /** The parsers that made the artifacts, sorted, each with the number of files that it read. */
  parsers: z.array(z.strictObject({ name: z.string(), version: z.string(), files: count })),
  capabilities: z.array(z.enum(CAPABILITIES)),
  counts: countsSchema,
  tree: linkTo('tree'),
});

export type Rule = z.infer<typeof ruleSchema>;
export type Settings = z.infer<typeof settingsSchema>;
export type Counts = z.infer<typeof countsSchema>;
export type Build = z.infer<typeof buildSchema>;
