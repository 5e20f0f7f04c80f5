import { json } from 'node:stream/consumers';
import * as z from 'zod/mini';
import { LoreError } from '../../../objects/errors.ts';
import { type EmbeddingProfile, embeddingProfileSchema } from '../../../objects/kinds/embedding-profile.ts';
import { RECIPE } from '../../../runtime/semantic/recipe.ts';
import { TEXT_FILES, WEIGHT_FILES } from './model-files.ts';
import type { ModelSource } from './model-source.ts';

/** Attention costs the square of this, and small models are trained on no more. */
const WINDOW = 256;
const COMMON = { normalized: true, valueType: 'int8', recipe: RECIPE } as const;

export const DEFAULT_PROFILE: EmbeddingProfile = {
  modelId: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  weights: { sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1', bytes: 22_972_370 },
  config: { sha256: '7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7', bytes: 650 },
  tokenizer: { sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0', bytes: 711_661 },
  tokenizerConfig: { sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3', bytes: 366 },
  precision: 'q8',
  pooling: 'mean',
  dimensions: 384,
  window: WINDOW,
  ...COMMON,
};

const modelConfigSchema = z.object({ hidden_size: z.int(), max_position_embeddings: z.optional(z.int()) });

const unsuitable = ({ location }: ModelSource, why: string) =>
  new LoreError(
    'LORE_E_INVALID_ARGUMENT',
    `${location} is no embedding model for Transformers.js: ${why}.`,
    'Choose a model that has ONNX weights, or leave out --model.',
  );

/** Pins the model that `source` holds. Quantised weights are taken if it has them. */
export async function profileOf(source: ModelSource, modelId: string, revision: string): Promise<EmbeddingProfile> {
  const describe = async (path: string) => {
    const file = await source.describe(path);
    if (!file) throw unsuitable(source, `it has no ${path}`);
    return file;
  };
  const quantised = await source.describe(WEIGHT_FILES.q8);
  const files = {
    weights: quantised ?? (await describe(WEIGHT_FILES.fp32)),
    config: await describe(TEXT_FILES.config),
    tokenizer: await describe(TEXT_FILES.tokenizer),
    tokenizerConfig: await describe(TEXT_FILES.tokenizerConfig),
  };
  const { body } = await source.open(TEXT_FILES.config, 0);
  const config = modelConfigSchema.safeParse(await json(body).catch(() => undefined)).data;
  const profile = embeddingProfileSchema.safeParse({
    modelId,
    revision,
    ...files,
    precision: quantised ? 'q8' : 'fp32',
    pooling: 'mean',
    dimensions: config?.hidden_size,
    window: Math.min(WINDOW, config?.max_position_embeddings ?? WINDOW),
    ...COMMON,
  });
  if (!profile.success) throw unsuitable(source, `its ${TEXT_FILES.config} gives no usable hidden_size`);
  return profile.data;
}
