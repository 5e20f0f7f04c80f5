import * as z from 'zod/mini';
import { embeddingProfileSchema } from '../../objects/kinds/embedding-profile.ts';
import { noteTypeSchema } from '../../objects/kinds/note-settings.ts';
import { STATUSES } from '../../objects/kinds/tree.ts';
import { tableReadShape } from './parsers/tables/options.ts';

export const CONFIG_FILE = 'lore.yaml';
export const CONFIG_VERSION = 1;

const MB = 1024 * 1024;
const text = z.string().check(z.minLength(1));
const oneOrMore = z.union([text, z.array(text)]);
const positive = (fallback: number) => z._default(z.int().check(z.positive()), fallback);

const sourceSchema = z.strictObject({
  /** Where a source outside the project is mounted. */
  id: z.optional(text),
  kind: z.optional(z.enum(['directory', 'file', 'transcripts'])),
  root: text,
  include: z.optional(oneOrMore),
  exclude: z.optional(oneOrMore),
  followSymlinks: z.optional(z.boolean()),
  /** For transcripts. */
  toolOutput: z.optional(z.boolean()),
});

/** Options for the parsers of the files that a rule matches. */
const readSchema = z.strictObject({ encoding: z.optional(text), ...tableReadShape });

const ruleSchema = z.strictObject({
  match: oneOrMore,
  status: z.optional(z.enum(STATUSES)),
  authority: z.optional(z.int().check(z.gte(0), z.lte(100))),
  supersedes: z.optional(oneOrMore),
  replace: z.optional(z.boolean()),
  read: z.optional(readSchema),
});

const isInProject = z.refine<string>(
  (path) => !/^[\\/]|^\w:|(?:^|[\\/])\.\.(?:[\\/]|$)/.test(path),
  'must be a relative path inside the project',
);

const notesSchema = z.strictObject({
  folder: z.optional(text.check(isInProject)),
  exclude: z.optional(oneOrMore),
  types: z.optional(
    z.record(
      z.string().check(z.regex(/^[A-Za-z][\w-]*$/)),
      z.union([
        z.extend(noteTypeSchema, {
          home: z.optional(text.check(isInProject)),
          format: z.optional(z.enum(['markdown', 'md', 'org'])),
          template: z.optional(text),
        }),
        z.literal(false),
      ]),
    ),
  ),
});

const limitsSchema = z.strictObject({
  maxFiles: positive(250_000),
  maxBytes: positive(20_480 * MB),
  maxFileBytes: positive(256 * MB),
  maxChunks: positive(5_000_000),
  maxTableRows: positive(20_000_000),
  /** For each file, and again for each 10 MB of it. */
  parseSeconds: positive(60),
  parseMemoryMB: positive(2048),
});

export const DEFAULT_WIKI_FOLDER = 'wiki';

/** For `lore wiki`. None of it enters a build. */
const wikiSchema = z.strictObject({
  folder: z._default(text, DEFAULT_WIKI_FOLDER),
  /** The base URL of an OpenAI-compatible API. There is no default. */
  endpoint: z.optional(text),
  model: z.optional(text),
  include: z.optional(oneOrMore),
  exclude: z.optional(oneOrMore),
  contextTokens: positive(8192),
  replyTokens: positive(2048),
  timeoutSeconds: z._default(z.number().check(z.positive(), z.lte(86_400)), 180),
});

export const configSchema = z.strictObject({
  version: z.literal(CONFIG_VERSION),
  name: z.union([text, z.int()]),
  sources: z.array(z.union([text, sourceSchema])).check(z.minLength(1)),
  rules: z._default(z.array(ruleSchema), []),
  strictRules: z._default(z.boolean(), false),
  onParseError: z._default(z.enum(['fail', 'skip']), 'fail'),
  context: z.prefault(z.strictObject({ defaultProfile: z.optional(z.enum(['agent', 'coding', 'chat', 'deep'])) }), {}),
  package: z.prefault(z.strictObject({ includeOriginals: z._default(z.boolean(), false) }), {}),
  notes: z.optional(notesSchema),
  /** `lore enhance semantic` writes it. */
  semantic: z.optional(embeddingProfileSchema),
  limits: z.prefault(limitsSchema, {}),
  wiki: z.prefault(wikiSchema, {}),
});

export type Config = z.infer<typeof configSchema>;
export type NotesConfig = z.infer<typeof notesSchema>;
export type Limits = Config['limits'];
