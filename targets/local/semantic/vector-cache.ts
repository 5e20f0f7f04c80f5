import fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { crc32 } from 'node:zlib';
import { encodeValue } from '../../../objects/codec.ts';
import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { isSqliteError } from '../slot-database.ts';

const BUSY_MS = 5000;

export const vectorFolder = (cacheFolder: string): string => join(cacheFolder, 'vectors');

export const fingerprintOf = (profile: EmbeddingProfile): string => sha256(encodeValue(profile));

const checkOf = (key: string, vectors: Uint8Array | Int8Array): number => crc32(vectors, crc32(key));

/**
 * The vectors of one profile, by the key of their passage. The file is open only during a call, so it may be deleted
 * at any moment. A row that is damaged counts as absent. What cannot be written is kept in memory instead.
 */
export class VectorCache {
  readonly #folder: string;
  readonly #path: string;
  readonly #unwritten = new Map<string, Int8Array>();

  constructor(cacheFolder: string, profile: EmbeddingProfile) {
    this.#folder = vectorFolder(cacheFolder);
    this.#path = join(this.#folder, `v1-${fingerprintOf(profile).slice(0, 32)}.sqlite`);
  }

  read(keys: string[]): Map<string, Int8Array> {
    const found = new Map<string, Int8Array>();
    if (fs.existsSync(this.#path)) {
      this.#attempt((database) => {
        const select = database.prepare('SELECT vectors, crc FROM vectors WHERE key = ?');
        for (const key of keys) {
          const { vectors, crc } = select.get(key) ?? {};
          if (!(vectors instanceof Uint8Array) || crc !== checkOf(key, vectors)) continue;
          found.set(key, new Int8Array(vectors.buffer, vectors.byteOffset, vectors.length));
        }
      });
    }
    for (const [key, vectors] of this.#unwritten) found.set(key, vectors);
    return found;
  }

  write(entries: Map<string, Int8Array>): void {
    if (entries.size === 0) return;
    for (const [key, vectors] of entries) this.#unwritten.set(key, vectors);
    const isWritten = this.#attempt((database) => {
      database.exec('CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, crc INTEGER, vectors BLOB)');
      const insert = database.prepare('INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)');
      for (const [key, vectors] of this.#unwritten) insert.run(key, checkOf(key, vectors), vectors);
    }, 'IMMEDIATE');
    if (isWritten) this.#unwritten.clear();
  }

  /** Runs one transaction, and tells whether it went through. A damaged file is removed. */
  #attempt(work: (database: DatabaseSync) => void, kind: 'DEFERRED' | 'IMMEDIATE' = 'DEFERRED'): boolean {
    try {
      fs.mkdirSync(this.#folder, { recursive: true });
      const database = new DatabaseSync(this.#path, { timeout: BUSY_MS });
      try {
        database.exec(`PRAGMA synchronous = NORMAL; BEGIN ${kind}`);
        work(database);
        database.exec('COMMIT');
        return true;
      } finally {
        database.close();
      }
    } catch (error) {
      if (isSqliteError(error, 'corrupt', 'notADatabase')) this.#discard();
      return false;
    }
  }

  #discard(): void {
    try {
      fs.rmSync(this.#path, { force: true });
    } catch {
      // The store is read-only.
    }
  }
}
