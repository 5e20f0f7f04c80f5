import * as z from 'zod/mini';
import { described, locatorSchema, modelWrittenSchema, positive, provenanceFields, statusSchema } from './common.ts';
import { turnFactsSchema } from './transcripts.ts';

const path = described(
  z.string().check(z.minLength(1), z.maxLength(4096)),
  "The source's path, as a locator gives it.",
);

/** With several selectors, the text is what they all select. */
export const sourceRequestSchema = z.strictObject({
  path,
  lines: z.optional(
    described(
      z
        .strictObject({ start: positive, end: z.optional(positive) })
        .check(z.refine(({ start, end = start }) => start <= end, 'must not end before it starts')),
      'From line `start` to line `end`, or to the last.',
    ),
  ),
  page: z.optional(positive),
  slide: z.optional(positive),
  cell: z.optional(described(positive, 'A notebook cell.')),
  turn: z.optional(described(positive, 'A turn of a conversation.')),
  around: z.optional(described(z.int().check(z.gte(0)), 'With `turn`: how many turns to add on each side.')),
  sheet: z.optional(z.string()),
  cellRange: z.optional(described(z.string(), 'Cells of a spreadsheet, such as B2:D9. It gives their rows.')),
  heading: z.optional(
    described(
      z.union([z.string(), z.array(z.string()).check(z.minLength(1))]),
      "A section's title, or the end of its heading path. Subsections are included.",
    ),
  ),
  offset: z.optional(described(z.int().check(z.gte(0)), 'The `nextOffset` of the reply before.')),
  maxCharacters: z.optional(described(positive, 'Longer text is cut, between lines if possible.')),
});

export const sourceResultSchema = z.object({
  ...provenanceFields,
  title: z.string(),
  mediaType: z.string(),
  status: statusSchema,
  authority: z.int(),
  modelWritten: modelWrittenSchema,
  text: z.string(),
  locator: locatorSchema,
  turns: z.optional(described(z.array(turnFactsSchema), 'With `turn`: the turns that the text is from.')),
  totalLines: described(z.int(), 'Of the whole normalised text.'),
  truncated: z.boolean(),
  nextOffset: z.optional(z.int()),
});

export const outlineRequestSchema = z.strictObject({ path });

export const outlineResultSchema = z.object({
  ...provenanceFields,
  title: z.string(),
  modelWritten: modelWrittenSchema,
  headings: z.array(z.object({ title: z.string(), depth: z.int(), locator: locatorSchema })),
});

export type SourceRequest = z.infer<typeof sourceRequestSchema>;
export type SourceResult = z.infer<typeof sourceResultSchema>;
export type OutlineRequest = z.infer<typeof outlineRequestSchema>;
export type OutlineResult = z.infer<typeof outlineResultSchema>;
