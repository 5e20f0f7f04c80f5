import * as z from 'zod/mini';
import { described, locatorSchema, modelWrittenSchema, positive, provenanceFields, statusSchema } from './common.ts';

export const DEFAULT_LISTED = 1000;
export const MAX_LISTED = 10_000;

export const windowFields = {
  offset: z.optional(described(z.int().check(z.gte(0)), 'The `nextOffset` of the reply before.')),
  limit: z.optional(described(positive.check(z.lte(MAX_LISTED)), `The most items to list. Default ${DEFAULT_LISTED}.`)),
};

export const windowResultFields = {
  total: described(z.int(), 'The length of the whole list.'),
  nextOffset: z.optional(described(z.int(), 'Present when the list goes on.')),
};

const buildSummarySchema = z.object({
  buildId: z.string(),
  time: described(z.string(), 'When it was made, in ISO 8601.'),
  message: z.optional(z.string()),
  tags: z.array(z.string()),
  revision: z.optional(described(z.string(), '`active` or `active~N`, if it is on the stack of activations.')),
});

export const buildListSchema = z.object({
  ...provenanceFields,
  builds: described(z.array(buildSummarySchema), 'The builds that may be named in a request, newest first.'),
  ...windowResultFields,
});

export const buildDescriptionSchema = z.object({
  ...provenanceFields,
  name: described(z.string(), "The project's name."),
  active: z.boolean(),
  pinned: described(z.boolean(), 'A rollback or activation holds this build active, whatever the sources say.'),
  capabilities: z.array(z.string()),
  embeddingProfile: z.optional(described(z.record(z.string(), z.unknown()), 'The model of semantic-search.')),
  counts: z.object({
    artifacts: z.int(),
    skipped: z.int(),
    warnings: z.int(),
    bytes: z.int(),
    nodes: z.int(),
    chunks: z.int(),
    tables: z.int(),
    tableRows: z.int(),
  }),
  recentBuilds: z.array(buildSummarySchema),
  warnings: described(
    z.array(z.object({ path: z.string(), code: z.string(), message: z.string() })),
    'What the build left out, guessed or could not apply.',
  ),
  ...windowResultFields,
});

const entrySchema = z.object({
  path: z.string(),
  kind: z.enum(['folder', 'document', 'skipped']),
  title: z.optional(z.string()),
  mediaType: z.optional(z.string()),
  bytes: z.optional(z.int()),
  tables: z.optional(described(z.int(), 'How many tables it holds, if any.')),
  status: z.optional(statusSchema),
  modelWritten: modelWrittenSchema,
  authority: z.optional(z.int()),
  supersedes: z.optional(z.array(z.string())),
  reason: z.optional(described(z.string(), 'Why a file was skipped.')),
});

export const browseRequestSchema = z.strictObject({
  path: z.optional(
    described(z.string().check(z.maxLength(4096)), "A folder or a document. Default: the project's root."),
  ),
  recursive: z.optional(described(z.boolean(), 'Lists every file under the folder, and no folders.')),
  ...windowFields,
});

export const browseResultSchema = z.object({
  ...provenanceFields,
  ...entrySchema.shape,
  entries: z.optional(described(z.array(entrySchema), 'Of a folder, in name order.')),
  headings: z.optional(
    described(z.array(z.object({ title: z.string(), depth: z.int(), locator: locatorSchema })), 'Of a document.'),
  ),
  ...windowResultFields,
});

export const sourceListSchema = z.object({ ...provenanceFields, sources: z.array(entrySchema), ...windowResultFields });

export type Window = z.infer<z.ZodMiniObject<typeof windowFields>>;
export type BuildSummary = z.infer<typeof buildSummarySchema>;
export type BrowseEntry = z.infer<typeof entrySchema>;
export type BrowseRequest = z.infer<typeof browseRequestSchema>;
