import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import { pool, quantise, windowsOf } from '../../../runtime/semantic/recipe.ts';

interface Tensor {
  dims: number[];
  data: Float32Array;
}

/** The part of `@huggingface/transformers` that is used. */
interface Transformers {
  env: { allowRemoteModels: boolean; useFSCache: boolean };
  Tensor: new (type: 'int64', data: BigInt64Array, dims: number[]) => unknown;
  AutoTokenizer: {
    from_pretrained(folder: string): Promise<{ encode(text: string, options?: object): number[] }>;
  };
  AutoModel: {
    from_pretrained(
      folder: string,
      options: object,
    ): Promise<(inputs: object) => Promise<{ last_hidden_state?: Tensor }>>;
  };
}

export interface ModelSetup {
  profile: EmbeddingProfile;
  packageFolder: string;
  modelFolder: string;
  threads: number;
}

/** Gives one quantised vector for each window of `text`, end to end. `lead` opens every window. */
export type Embed = (lead: string, text: string) => Promise<Int8Array>;

/** Loads native code, and reaches no network. */
export async function loadModel({ profile, packageFolder, modelFolder, threads }: ModelSetup): Promise<Embed> {
  const library: Transformers = createRequire(join(packageFolder, 'package.json'))('@huggingface/transformers');
  library.env.allowRemoteModels = false;
  library.env.useFSCache = false;
  const tokenizer = await library.AutoTokenizer.from_pretrained(modelFolder);
  const model = await library.AutoModel.from_pretrained(modelFolder, {
    dtype: profile.precision,
    session_options: { intraOpNumThreads: threads, interOpNumThreads: 1 },
  });
  const marks = tokenizer.encode('');
  const tokensOf = (text: string) => tokenizer.encode(text, { add_special_tokens: false });
  const tensorOf = (values: number[]) =>
    new library.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);

  // One window at a time: a quantised model scales a batch as a whole, so a vector would depend on its companions.
  async function embedWindow(window: number[]): Promise<Int8Array> {
    const tokens = [...marks.slice(0, -1), ...window, ...marks.slice(-1)];
    const inputs = { input_ids: tensorOf(tokens), attention_mask: tensorOf(tokens.map(() => 1)) };
    const states = (await model(inputs)).last_hidden_state;
    if (states?.dims.at(-1) !== profile.dimensions) {
      throw new Error(`it does not give ${profile.dimensions} numbers for each token`);
    }
    const vector = pool(states.data, profile.dimensions, profile.pooling);
    if (!vector.every(Number.isFinite)) throw new Error('it gives values that are not numbers');
    return quantise(vector);
  }

  return async (lead, text) => {
    const windows = windowsOf(tokensOf(lead), tokensOf(text), profile.window - marks.length);
    const vectors = new Int8Array(windows.length * profile.dimensions);
    for (const [at, window] of windows.entries()) vectors.set(await embedWindow(window), at * profile.dimensions);
    return vectors;
  };
}
