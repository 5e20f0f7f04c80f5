import { setTimeout as sleep } from 'node:timers/promises';
import { LoreError } from '../../../objects/errors.ts';
import { whyFetchFailed } from '../../../targets/fetch-failure.ts';
import { damagedRemote } from './format.ts';
import type { RemoteFiles } from './transport.ts';

const RETRY_DELAYS_MS = [200, 1000];
const SILENCE_MS = 30_000;
/** S3 and its like answer 403 for a file that is not there, unless the bucket may be listed. */
const ABSENT = [403, 404, 410];

class Refused extends Error {}

/** A static HTTP host of a remote's folder. It needs nothing but GET. */
export class HttpHost implements RemoteFiles {
  readonly location: string;
  readonly distant = true;
  readonly #signal: AbortSignal | undefined;

  constructor(location: string, signal: AbortSignal | undefined) {
    this.location = location;
    this.#signal = signal;
  }

  async read(path: string, maxBytes: number): Promise<Buffer | undefined> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#get(path, maxBytes);
      } catch (error) {
        this.#signal?.throwIfAborted();
        if (error instanceof LoreError) throw error;
        const delay = error instanceof Refused ? undefined : RETRY_DELAYS_MS[attempt];
        if (delay === undefined) throw this.#failure(path, error);
        await sleep(delay);
      }
    }
  }

  async #get(path: string, maxBytes: number): Promise<Buffer | undefined> {
    const url = new URL(this.location);
    url.pathname = `${url.pathname.replace(/\/$/, '')}/${path}`;
    const stop = new AbortController();
    const silence = setTimeout(() => stop.abort(new Refused(`no answer for ${SILENCE_MS / 1000} s`)), SILENCE_MS);
    try {
      const response = await fetch(url, {
        signal: AbortSignal.any([stop.signal, ...(this.#signal ? [this.#signal] : [])]),
        headers: path.endsWith('.json') ? { 'cache-control': 'no-cache' } : {},
      });
      if (ABSENT.includes(response.status)) return undefined;
      if (response.status >= 500 || response.status === 429) throw new Error(`HTTP ${response.status}`);
      if (!response.ok) throw new Refused(`HTTP ${response.status}`);
      const pieces: Uint8Array[] = [];
      let size = 0;
      for await (const piece of response.body ?? []) {
        silence.refresh();
        size += piece.length;
        if (size > maxBytes) throw damagedRemote(path, `is larger than ${maxBytes} bytes`);
        pieces.push(piece);
      }
      const content = Buffer.concat(pieces);
      // Hosts of single-page apps answer every unknown path with their page. No file of a remote starts like one.
      return content.toString('utf8', 0, 64).trimStart().startsWith('<') ? undefined : content;
    } finally {
      clearTimeout(silence);
      stop.abort();
    }
  }

  #failure(path: string, error: unknown): LoreError {
    const reason = whyFetchFailed(error);
    return new LoreError(
      'LORE_E_REMOTE',
      `${path} could not be fetched from ${this.location}: ${reason}.`,
      'Check the address and the connection, then run the command again. It resumes.',
      { cause: error },
    );
  }
}
