import * as z from 'zod/mini';
import { described, locatorSchema, positive, provenanceFields, standingFields, statusSchema } from './common.ts';
import { turnFactsSchema, turnFilterFields } from './transcripts.ts';

export const MAX_QUERY_LENGTH = 20_000;
export const MAX_HITS = 200;
export const DEFAULT_HITS = 10;

const patterns = z.array(z.string().check(z.minLength(1), z.maxLength(1000))).check(z.maxLength(50));
const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** A source must pass every filter that is given. Within one filter, any value will do. */
export const filtersSchema = z.strictObject({
  paths: z.optional(described(patterns, 'Files, folders or globs, such as docs/**/*.md. A leading ! excludes.')),
  types: z.optional(described(patterns, 'File extensions, formats or media types, such as pdf or markdown.')),
  statuses: z.optional(z.array(statusSchema)),
  fields: z.optional(
    described(
      z.record(z.string(), z.union([scalar, z.array(scalar)])),
      'Front matter fields, each with the value or values that it may have.',
    ),
  ),
  ...turnFilterFields,
});

export const includeArchivedSchema = z.optional(
  described(z.boolean(), 'By default, archived sources answer only when nothing else does.'),
);

export const SEARCH_MODES = ['lexical', 'semantic', 'hybrid'] as const;

export const modeSchema = z.optional(
  described(z.enum(SEARCH_MODES), 'Match words, meaning or both. Default: hybrid if the build has semantic-search.'),
);
export const modeRunSchema = described(z.enum(SEARCH_MODES), 'The search that ran.');

export const searchRequestSchema = z.strictObject({
  query: described(
    z.string().check(z.maxLength(MAX_QUERY_LENGTH)),
    'A question or keywords. "Quoted phrases" are required, and -word excludes.',
  ),
  limit: z.optional(described(positive.check(z.lte(MAX_HITS)), `The most hits to return. Default ${DEFAULT_HITS}.`)),
  filters: z.optional(filtersSchema),
  includeArchived: includeArchivedSchema,
  mode: modeSchema,
  explain: z.optional(described(z.boolean(), 'Adds the parts of each score.')),
});

const explanationSchema = z.object({
  matches: z.array(
    z.object({
      text: z.string(),
      kind: z.enum(['word', 'part', 'pair', 'phrase', 'meaning']),
      passage: described(z.number(), 'What it adds by standing in the passage or its headings.'),
      document: described(z.number(), 'What it adds by standing in the whole document, its title or its path.'),
    }),
  ),
  factors: described(z.record(z.string(), z.number()), 'The score is the sum of the matches times each of these.'),
});

const hitSchema = z.object({
  id: described(z.string(), "The chunk's ID, or for rows of a table their page's."),
  text: z.string(),
  score: described(z.number(), 'Orders the hits of one query. It is no measure of confidence or truth.'),
  locator: locatorSchema,
  table: z.optional(described(z.string(), 'For rows of a table, its SQL name.')),
  turn: z.optional(turnFactsSchema),
  title: z.string(),
  ...standingFields,
  snippet: z.object({
    text: described(z.string(), 'The text around the best match, on one line.'),
    highlights: described(z.array(z.array(z.int())), 'The start and end of each match, in UTF-16 units.'),
  }),
  duplicates: z.optional(described(z.array(locatorSchema), 'Some other places that hold the same text.')),
  explanation: z.optional(explanationSchema),
});

export const noticeSchema = z.object({ code: z.string(), message: z.string() });

export const searchResultSchema = z.object({
  ...provenanceFields,
  mode: modeRunSchema,
  hits: z.array(hitSchema),
  suggestion: z.optional(described(z.string(), 'The query respelt, when one of its words is nowhere in the build.')),
  notices: z.optional(described(z.array(noticeSchema), 'Where the search departed from the query as written.')),
});

export type Filters = z.infer<typeof filtersSchema>;
export type SearchMode = (typeof SEARCH_MODES)[number];
export type SearchRequest = z.infer<typeof searchRequestSchema>;
export type SearchResult = z.infer<typeof searchResultSchema>;
export type SearchHit = z.infer<typeof hitSchema>;
export type Explanation = z.infer<typeof explanationSchema>;
export type Notice = z.infer<typeof noticeSchema>;
export type Snippet = SearchHit['snippet'];
