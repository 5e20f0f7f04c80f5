import * as z from 'zod/mini';
import { ifFound } from './api-error.ts';
import type { ApiClient } from './client.ts';

const listedSchema = z.object({ key: z.string(), size: z.union([z.number(), z.string()]) });

/** An R2 bucket over the REST API, where each object costs a call. */
export class RemoteBucket {
  readonly #client: ApiClient;
  readonly #path: string;

  constructor(client: ApiClient, accountId: string, name: string) {
    this.#client = client;
    this.#path = `/accounts/${accountId}/r2/buckets/${name}/objects`;
  }

  #pathOf(key: string): string {
    return `${this.#path}/${key.split('/').map(encodeURIComponent).join('/')}`;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    await this.#client.send({ method: 'PUT', path: this.#pathOf(key), body: bytes });
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return ifFound(this.#client.download(this.#pathOf(key)));
  }

  async delete(key: string): Promise<void> {
    await ifFound(this.#client.send({ method: 'DELETE', path: this.#pathOf(key) }));
  }

  /** Sizes by key. */
  async list(prefix: string): Promise<Map<string, number>> {
    const listed = await this.#client.cursorPages(this.#path, { prefix }, listedSchema);
    return new Map(listed.map(({ key, size }) => [key, Number(size)]));
  }
}
