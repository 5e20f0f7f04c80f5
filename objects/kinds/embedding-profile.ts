import * as z from 'zod/mini';

const file = z.strictObject({ sha256: z.string().check(z.regex(/^[0-9a-f]{64}$/)), bytes: z.int().check(z.gte(0)) });

export const MODEL_ID = /^\w[\w.-]*(?:\/\w[\w.-]*)?$/;
export const POOLINGS = ['mean', 'cls'] as const;

/** All that decides a vector. Two vectors may be compared only if their profiles are equal. */
export const embeddingProfileSchema = z.strictObject({
  modelId: z.string().check(z.regex(MODEL_ID)),
  /** A commit on the model's hub, or `local` for a model that came from a folder. */
  revision: z.string().check(z.regex(/^(?:[0-9a-f]{40}|local)$/)),
  weights: file,
  config: file,
  tokenizer: file,
  tokenizerConfig: file,
  /** Which of the model's weight files is used. */
  precision: z.enum(['q8', 'fp32']),
  pooling: z.enum(POOLINGS),
  normalized: z.literal(true),
  dimensions: z.int().check(z.gte(4), z.lte(8192)),
  valueType: z.literal('int8'),
  /** The most tokens that the model reads at once. */
  window: z.int().check(z.gte(16), z.lte(8192)),
  queryPrefix: z.optional(z.string()),
  passagePrefix: z.optional(z.string()),
  /** The version of the steps from a passage to the model's input. */
  recipe: z.int().check(z.positive()),
});

export type EmbeddingProfile = z.infer<typeof embeddingProfileSchema>;
