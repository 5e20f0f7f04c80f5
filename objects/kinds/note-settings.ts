import * as z from 'zod/mini';

const FIELD_KINDS = ['text', 'number', 'boolean', 'date', 'list', 'link', 'links', 'map'] as const;

const text = z.string().check(z.minLength(1));

const fieldSchema = z.strictObject({
  kind: z.optional(z.enum(FIELD_KINDS)),
  required: z.optional(z.boolean()),
  values: z.optional(z.array(text)),
  /** The type of note that a link must lead to. */
  to: z.optional(text),
});

export const noteTypeSchema = z.strictObject({
  /** Within the notes folder. */
  home: z.optional(text),
  numbered: z.optional(z.boolean()),
  /** The title of the section that sums a note up. */
  summary: z.optional(text),
  fields: z.optional(z.record(text, fieldSchema)),
});

/** What a project changes in the default types of note. `false` removes a type. */
export const noteSettingsSchema = z.strictObject({
  folder: z.optional(z.string()),
  exclude: z.optional(z.array(text)),
  types: z.optional(z.record(text, z.union([z.literal(false), noteTypeSchema]))),
});

export type FieldRule = z.infer<typeof fieldSchema>;
export type NoteSettings = z.infer<typeof noteSettingsSchema>;
