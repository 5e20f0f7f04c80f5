import * as z from 'zod/mini';
import { described } from './common.ts';
import { tableDiffSchema } from './table-diff.ts';

const chunkCountsSchema = z.object({ added: z.int(), changed: z.int(), removed: z.int() });

const sectionChangeSchema = z.object({
  change: z.enum(['added', 'changed', 'removed']),
  headingPath: described(z.array(z.string()), 'Empty for the text before the first heading.'),
  place: z.optional(described(z.string(), 'Such as "page 3", in a format that has pages, slides or sheets.')),
});

const fileChangeSchema = z.object({
  change: z.enum(['added', 'changed', 'removed', 'renamed']),
  path: z.string(),
  previousPath: z.optional(z.string()),
  skipped: z.optional(described(z.string(), 'Why the file is not read, or was not if it is removed.')),
  chunks: chunkCountsSchema,
  sections: described(z.array(sectionChangeSchema), 'Empty for a file that is added or removed whole.'),
  tables: z.optional(described(z.array(tableDiffSchema), 'Its tables that differ.')),
  patch: z.optional(described(z.string(), 'The hunks of a unified diff of the normalised text.')),
});

const ruleChangeSchema = z.object({
  path: z.string(),
  field: z.enum(['status', 'authority', 'supersedes']),
  before: z.union([z.string(), z.number(), z.array(z.string())]),
  after: z.union([z.string(), z.number(), z.array(z.string())]),
});

const settingChangeSchema = z.object({ name: z.string(), before: z.unknown(), after: z.unknown() });

export const buildDiffSchema = z.object({
  from: described(z.nullable(z.string()), 'Null when the comparison is with no build at all.'),
  to: z.string(),
  files: z.array(fileChangeSchema),
  unchangedFiles: z.int(),
  rules: z.array(ruleChangeSchema),
  chunks: chunkCountsSchema,
  settings: described(z.array(settingChangeSchema), 'The name, settings and parser versions that differ.'),
  capabilities: z.object({ added: z.array(z.string()), removed: z.array(z.string()), kept: z.array(z.string()) }),
});

export type ChunkCounts = z.infer<typeof chunkCountsSchema>;
export type SectionChange = z.infer<typeof sectionChangeSchema>;
export type FileDiff = z.infer<typeof fileChangeSchema>;
export type RuleChange = z.infer<typeof ruleChangeSchema>;
export type SettingChange = z.infer<typeof settingChangeSchema>;
export type BuildDiff = z.infer<typeof buildDiffSchema>;
