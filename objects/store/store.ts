import fs from 'node:fs';
import { join } from 'node:path';
import { hasCode, isDamage, LoreError } from '../errors.ts';
import { ObjectReader } from '../reader.ts';
import { CacheFiles } from './cache-files.ts';
import { isWriteProtected } from './disk.ts';
import { Draft } from './draft.ts';
import { sha256 } from './hash.ts';
import { type History, replay, topOfStack } from './history.ts';
import { acquireLock, type LockOptions } from './lock.ts';
import { type LogEntry, readLogFile, readLogPart } from './log.ts';
import { Packs } from './packs.ts';
import { damagedStore, NO_REFS, type Refs, readRefsFile } from './refs.ts';
import { prepareFolder, Transaction, VERIFIED_PACKS } from './transaction.ts';

const LOG_TAIL_BYTES = 4096;

/** The folder `.lore`. Reading takes no lock and creates nothing; all writing goes through `exclusive`. */
export class Store {
  readonly paths: { folder: string; refs: string; log: string; lock: string; scratch: string };
  readonly packs: Packs;
  readonly cache: CacheFiles;
  /** Also reads what an open transaction of this store has drafted. */
  readonly objects: ObjectReader;
  readonly #draft: Draft;

  constructor(folder: string) {
    const [refs, log, lock] = [join(folder, 'refs'), join(folder, 'log'), join(folder, 'lock')];
    this.paths = { folder, refs, log, lock, scratch: join(folder, 'tmp') };
    this.packs = new Packs(join(folder, 'objects'));
    this.cache = new CacheFiles(join(folder, 'cache'));
    this.#draft = new Draft(this.packs, this.paths.scratch);
    this.objects = new ObjectReader(this.#draft, sha256, () => {
      this.doubtPacks();
      // A repair may since have put a sound pack under the same name.
      this.packs.close();
    });
  }

  refs(): Refs {
    const refs = readRefsFile(this.paths.refs);
    if (refs) return refs;
    const logged = (fs.statSync(this.paths.log, { throwIfNoEntry: false })?.size ?? 0) > 0;
    // Refs are written before the first log entry, so they may have appeared since the first look.
    const late = logged ? readRefsFile(this.paths.refs) : NO_REFS;
    if (!late) throw damagedStore('.lore/refs is missing');
    return late;
  }

  /** The committed entries, oldest first. */
  log(refs = this.refs()): LogEntry[] {
    const entries = readLogFile(this.paths.log, refs.logBytes);
    const gap = entries.findIndex((entry, index) => entry.generation !== index + 1);
    if (gap < 0 && entries.length === refs.generation) return entries;
    throw damagedStore(`entry ${(gap < 0 ? entries.length : gap) + 1} of .lore/log is missing or altered`);
  }

  history(refs = this.refs()): History {
    return replay(this.log(refs));
  }

  /** The build `steps` down the stack, once `pending` is logged too. It reads only as much of the log's end as it must. */
  buildDownTheStack(steps: number, refs = this.refs(), pending: LogEntry[] = []): string | undefined {
    for (let bytes = LOG_TAIL_BYTES; bytes < refs.logBytes; bytes *= 4) {
      const last = readLogPart(this.paths.log, refs.logBytes - bytes, refs.logBytes);
      if (last.some(({ generation }, at) => generation !== refs.generation - last.length + at + 1)) break;
      const build = topOfStack([...last, ...pending])[steps];
      if (build) return build;
    }
    return replay([...this.log(refs), ...pending]).stack[steps]?.build;
  }

  /** Makes the next build verify every pack, and make again what it finds damaged. */
  doubtPacks(): void {
    this.cache.remove(VERIFIED_PACKS);
  }

  /** Runs `change` under the lock, which is not re-entrant. Objects that it drafts and does not publish are dropped. */
  async exclusive<T>(options: LockOptions, change: (transaction: Transaction) => Promise<T> | T): Promise<T> {
    this.#refuseNewerFormat();
    fs.mkdirSync(this.paths.folder, { recursive: true });
    let release: (() => void) | undefined;
    try {
      release = await acquireLock(this.paths.lock, options);
      prepareFolder(this);
      return await change(new Transaction(this, this.#draft));
    } catch (error) {
      if (isDamage(error)) this.doubtPacks();
      throw this.#explained(error);
    } finally {
      try {
        // Without the lock, the draft may be that of another transaction in this process.
        if (release) this.#draft.discard();
      } finally {
        release?.();
      }
    }
  }

  close(): void {
    this.packs.close();
  }

  #explained(cause: unknown): unknown {
    const { folder } = this.paths;
    if (!hasCode(cause, 'EACCES', 'EPERM', 'EROFS', 'ERR_SQLITE_ERROR') || !isWriteProtected(folder)) return cause;
    const message = `The store ${folder} is read-only: its builds can be read, and nothing can be changed.`;
    return new LoreError('LORE_E_IO', message, 'Make it writable, or work in a copy of the project.', { cause });
  }

  #refuseNewerFormat(): void {
    try {
      this.refs();
    } catch (error) {
      if (!hasCode(error, 'LORE_E_STORE_DAMAGED')) throw error;
    }
  }
}
