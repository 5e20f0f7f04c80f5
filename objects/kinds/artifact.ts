import * as z from 'zod/mini';
import { count, jsonMap, linkTo, sha256Hex } from './fields.ts';

/** Together with the source's hash, this decides every byte of an artifact, and so is the key for reuse. */
const readingSchema = z.strictObject({ name: z.string(), version: z.string(), options: jsonMap });

const warningSchema = z.strictObject({ code: z.string(), message: z.string() });

/** One parsed file. Nothing in it comes from the file's path or from another file. */
export const artifactSchema = z.strictObject({
  type: z.literal('artifact'),
  hash: sha256Hex,
  size: count,
  mediaType: z.string(),
  parser: readingSchema,
  /** The text is the file's own, so that its line numbers may be cited. */
  verbatim: z.boolean(),
  title: z.optional(z.string()),
  frontMatter: z.optional(jsonMap),
  warnings: z.array(warningSchema),
  counts: z.strictObject({ nodes: count, chunks: count, tableRows: count }),
  root: linkTo('node'),
  tables: z.array(linkTo('table')),
  original: z.optional(linkTo('blob')),
});

export type Reading = z.infer<typeof readingSchema>;
export type ParseWarning = z.infer<typeof warningSchema>;
export type Artifact = z.infer<typeof artifactSchema>;
