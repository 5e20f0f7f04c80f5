const DIGEST_BYTES = 32;

/** The memory behind `SharedHashes`, which another thread can be given. */
export interface HashMemory {
  /** One number: how many files have been claimed. */
  claimed: Int32Array;
  /** By file: 1 once its digest is written. */
  isReady: Uint8Array;
  digests: Uint8Array;
}

/** A hash for each file of a list, which any thread may write and read. */
export class SharedHashes {
  readonly memory: HashMemory;
  readonly #digests: Buffer;

  static forFiles(count: number): SharedHashes {
    return new SharedHashes({
      claimed: new Int32Array(new SharedArrayBuffer(4)),
      isReady: new Uint8Array(new SharedArrayBuffer(count)),
      digests: new Uint8Array(new SharedArrayBuffer(count * DIGEST_BYTES)),
    });
  }

  constructor(memory: HashMemory) {
    this.memory = memory;
    this.#digests = Buffer.from(memory.digests.buffer);
  }

  /** The last file that nobody has claimed. It is negative when there is none. */
  claim(): number {
    return this.memory.isReady.length - 1 - Atomics.add(this.memory.claimed, 0, 1);
  }

  set(index: number, hash: string): void {
    this.#digests.write(hash, index * DIGEST_BYTES, 'hex');
    Atomics.store(this.memory.isReady, index, 1);
  }

  get(index: number): string | undefined {
    if (Atomics.load(this.memory.isReady, index) === 0) return undefined;
    return this.#digests.toString('hex', index * DIGEST_BYTES, (index + 1) * DIGEST_BYTES);
  }
}
