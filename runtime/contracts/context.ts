import * as z from 'zod/mini';
import { described, locatorSchema, positive, provenanceFields, standingFields } from './common.ts';
import {
  filtersSchema,
  includeArchivedSchema,
  MAX_QUERY_LENGTH,
  modeRunSchema,
  modeSchema,
  noticeSchema,
} from './search.ts';

export const PROFILE_NAMES = ['agent', 'coding', 'chat', 'deep'] as const;
export const MAX_BUDGET = 1_000_000;

const MAX_FILES = 100;
const MAX_PATH_LENGTH = 4096;

export const OMISSION_REASONS = [
  'budget',
  'diversity',
  'duplicate',
  'low-relevance',
  'superseded',
  'archived',
] as const;

export const contextRequestSchema = z.strictObject({
  task: described(
    z.string().check(z.minLength(1), z.maxLength(MAX_QUERY_LENGTH)),
    'What the context is for, in plain words.',
  ),
  files: z.optional(
    described(
      z.array(z.string().check(z.minLength(1), z.maxLength(MAX_PATH_LENGTH))).check(z.maxLength(MAX_FILES)),
      "Paths of code, from the project's root. The decisions and specs that govern them come first.",
    ),
  ),
  profile: z.optional(
    described(z.enum(PROFILE_NAMES), 'Sets the default budget: agent 12,000, coding 16,000, chat 24,000, deep 40,000.'),
  ),
  budget: z.optional(described(positive.check(z.lte(MAX_BUDGET)), 'Estimated tokens, for the whole response.')),
  filters: z.optional(filtersSchema),
  includeArchived: includeArchivedSchema,
  mode: modeSchema,
  includeSuperseded: z.optional(z.boolean()),
  omittedFrom: z.optional(
    described(z.int().check(z.gte(0)), 'Spends the budget on listing omissions from this one on, and returns no text.'),
  ),
});

const itemSchema = z.object({
  id: described(z.string(), 'The ID of the chunk that holds the text.'),
  role: described(
    z.enum(['note', 'match', 'neighbour', 'parent', 'opening', 'alternative']),
    'A note governs one of `files`. A neighbour continues a match, and a parent opens the section above one.',
  ),
  text: described(z.string(), 'Empty for a superseded alternative.'),
  locator: locatorSchema,
  ...standingFields,
  score: z.optional(z.number()),
  truncated: z.optional(described(z.boolean(), 'The text is part of a passage. Cited lines are those of the part.')),
});

const governingNoteSchema = z.object({
  name: z.string(),
  path: z.string(),
  status: z.optional(z.string()),
  summary: z.optional(described(z.string(), 'Only if the note has that field.')),
  reasons: described(z.array(z.string()), 'How the note reaches the files, strongest first.'),
  replaces: z.optional(described(z.array(z.string()), 'The names of the notes that it supersedes.')),
});

const cellSchema = z.union([z.null(), z.string(), z.number(), z.boolean()]);

const tableReferenceSchema = z.object({
  sqlName: z.string(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  rowCount: z.int(),
  sampleRows: z.array(z.array(cellSchema)),
  locator: locatorSchema,
});

const omissionSchema = z.object({ reason: z.enum(OMISSION_REASONS), locator: locatorSchema });

export const contextBundleSchema = z.object({
  ...provenanceFields,
  project: z.string(),
  task: described(z.string(), 'A long task is shortened here. All of it was searched for.'),
  profile: z.enum(PROFILE_NAMES),
  mode: modeRunSchema,
  budget: z.int(),
  estimatedTokens: described(z.int(), 'A conservative estimate for this whole response, as JSON or as Markdown.'),
  overheadTokens: described(z.int(), 'The part of the estimate that is not selected text.'),
  notes: z.optional(
    described(
      z.array(governingNoteSchema),
      'The notes in force for `files`, most relevant first. They lead `selected`.',
    ),
  ),
  overview: described(z.array(itemSchema), "The openings of the project's README and of the leading sources."),
  selected: described(z.array(itemSchema), 'Best first, each match followed by its parent and neighbours.'),
  tables: z.array(tableReferenceSchema),
  alternatives: described(
    z.array(itemSchema),
    'Other relevant sources. Nothing here says that they agree or conflict.',
  ),
  citations: described(z.array(z.object({ title: z.string(), locator: locatorSchema })), 'The sources of `selected`.'),
  omitted: described(z.array(omissionSchema), 'The best of the passages that match and were left out.'),
  omittedCounts: described(z.partialRecord(z.enum(OMISSION_REASONS), z.int()), 'All of those passages, by reason.'),
  nextOmittedFrom: z.optional(
    described(z.int(), 'Repeat the request with this as `omittedFrom` to list more of them.'),
  ),
  notices: z.optional(z.array(noticeSchema)),
});

export type ProfileName = (typeof PROFILE_NAMES)[number];
export type OmissionReason = (typeof OMISSION_REASONS)[number];
export type ContextRequest = z.infer<typeof contextRequestSchema>;
export type ContextBundle = z.infer<typeof contextBundleSchema>;
export type ContextItem = z.infer<typeof itemSchema>;
export type GoverningNote = z.infer<typeof governingNoteSchema>;
export type TableReference = z.infer<typeof tableReferenceSchema>;
export type Omission = z.infer<typeof omissionSchema>;
