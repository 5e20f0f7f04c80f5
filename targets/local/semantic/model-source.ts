import fs from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod/mini';
import { LoreError } from '../../../objects/errors.ts';
import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { whyFetchFailed } from '../../fetch-failure.ts';
import { checksumOf, sizeOf } from './model-files.ts';

export const DEFAULT_HUB = 'https://huggingface.co';

/** Where the files of one revision of a model come from. */
export interface ModelSource {
  /** For messages. */
  location: string;
  /** Nothing if there is no such file. */
  describe(path: string): Promise<EmbeddingProfile['weights'] | undefined>;
  /** The bytes from `offset` on, or from zero if the source cannot resume. `start` tells which. */
  open(path: string, offset: number): Promise<{ start: number; body: AsyncIterable<Uint8Array> }>;
}

export function folderSource(folder: string): ModelSource {
  return {
    location: folder,
    async describe(path) {
      const bytes = sizeOf(join(folder, path));
      return bytes === undefined ? undefined : { sha256: await checksumOf(join(folder, path)), bytes };
    },
    async open(path) {
      if (sizeOf(join(folder, path)) !== undefined) return { start: 0, body: fs.createReadStream(join(folder, path)) };
      throw new LoreError('LORE_E_NOT_FOUND', `${folder} has no ${path}.`, "Name a copy of the model's repository.");
    },
  };
}

const revisionSchema = z.object({ sha: z.string().check(z.regex(/^[0-9a-f]{40}$/)) });
const treeSchema = z.array(
  z.object({ path: z.string(), lfs: z.optional(z.object({ oid: z.string(), size: z.int() })) }),
);

/** A Hugging Face hub, or a mirror of one. */
export class Hub {
  readonly #url: string;
  readonly #signal: AbortSignal | null;

  constructor(url: string, signal?: AbortSignal) {
    this.#url = url.replace(/\/+$/, '');
    this.#signal = signal ?? null;
  }

  /** The commit that a branch, a tag or a commit names. */
  async commitOf(modelId: string, revision: string): Promise<string> {
    return (await this.#json(`api/models/${modelId}/revision/${encodeURIComponent(revision)}`, revisionSchema)).sha;
  }

  source(modelId: string, commit: string): ModelSource {
    let listing: Promise<z.infer<typeof treeSchema>> | undefined;
    const open: ModelSource['open'] = async (path, offset) => {
      const response = await this.#get(`${modelId}/resolve/${commit}/${path}`, offset);
      return { start: response.status === 206 ? offset : 0, body: this.#bodyOf(response) };
    };
    return {
      location: `${this.#url}/${modelId}`,
      open,
      describe: async (path) => {
        listing ??= this.#json(`api/models/${modelId}/tree/${commit}?recursive=true`, treeSchema);
        const entry = (await listing).find((each) => each.path === path);
        if (entry?.lfs) return { sha256: entry.lfs.oid, bytes: entry.lfs.size };
        if (!entry) return undefined;
        // The hub lists a SHA-256 only for large files.
        const content = await buffer((await open(path, 0)).body);
        return { sha256: sha256(content), bytes: content.length };
      },
    };
  }

  async *#bodyOf({ body }: Response): AsyncIterable<Uint8Array> {
    try {
      if (body) yield* body;
    } catch (error) {
      throw this.#failure(
        `broke off (${whyFetchFailed(error)})`,
        'Run the command again. It goes on where it stopped.',
      );
    }
  }

  async #json<Schema extends z.ZodMiniType>(path: string, schema: Schema): Promise<z.infer<Schema>> {
    const parsed = schema.safeParse(await (await this.#get(path)).json().catch(() => undefined));
    if (parsed.success) return parsed.data;
    throw this.#failure('did not answer as a model hub does', 'Check HF_ENDPOINT.');
  }

  async #get(path: string, offset = 0): Promise<Response> {
    const headers = { 'accept-encoding': 'identity', ...(offset > 0 && { range: `bytes=${offset}-` }) };
    const response = await fetch(`${this.#url}/${path}`, { headers, signal: this.#signal }).catch((error) => {
      throw this.#failure(
        `cannot be reached (${whyFetchFailed(error)})`,
        'Check the network, or copy the model with --from.',
      );
    });
    if (response.ok) return response;
    await response.body?.cancel();
    const isRefusal = [401, 403, 404].includes(response.status);
    const remediation = isRefusal ? 'Check that the model is public and rightly named.' : 'Try again later.';
    throw this.#failure(`answered ${response.status} for ${path}`, remediation);
  }

  #failure(what: string, remediation: string): LoreError {
    this.#signal?.throwIfAborted();
    return new LoreError('LORE_E_REMOTE', `The hub ${this.#url} ${what}.`, remediation);
  }
}
