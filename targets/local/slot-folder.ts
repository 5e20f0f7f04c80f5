import { createHash, randomBytes } from 'node:crypto';
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { hasCode } from '../../objects/errors.ts';
import { isRunning } from './running-process.ts';

const SLOT_NAME = /^slot-[0-9a-f]+\.sqlite$/;
const DRAFT_NAME = /^draft-(\d+)-[0-9a-f]+\.sqlite/;
export const CATALOGUE_SUFFIX = '-catalogue';
/** The files that belong to a slot end in these. */
const SUFFIXES = ['-wal', '-shm', '-journal', CATALOGUE_SUFFIX];

export function userCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  }
}

/** A cache may stay untidy: on Windows, a file that another process has open cannot be changed. */
function ifPossible(action: () => void): void {
  try {
    action();
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EBUSY', 'EPERM', 'EACCES', 'EROFS')) throw error;
  }
}

/**
 * The files of the slots. A name is never used twice, so a process that still has a deleted slot open cannot
 * disturb a newer one. A draft is private to its process until it is renamed.
 */
export class SlotFolder {
  readonly #preferred: string;
  #chosen: string | undefined;

  constructor(preferred: string) {
    this.#preferred = resolve(preferred);
  }

  get #fallback(): string {
    const name = createHash('sha256').update(this.#preferred).digest('hex').slice(0, 32);
    return join(userCacheFolder(), 'lorepack', 'slots', name);
  }

  get path(): string {
    this.#chosen ??= this.#isWritable() ? this.#preferred : this.#fallback;
    return this.#chosen;
  }

  #isWritable(): boolean {
    try {
      mkdirSync(this.#preferred, { recursive: true });
      accessSync(this.#preferred, constants.W_OK);
      return true;
    } catch (error) {
      return !hasCode(error, 'EACCES', 'EPERM', 'EROFS');
    }
  }

  /** Least recently used first. */
  slots(): string[] {
    return namesIn(this.path)
      .filter((name) => SLOT_NAME.test(name))
      .map((name) => join(this.path, name))
      .map((path) => ({ path, used: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => a.used - b.used)
      .map(({ path }) => path);
  }

  newDraftPath(): string {
    mkdirSync(this.path, { recursive: true, ...(this.path !== this.#preferred && { mode: 0o700 }) });
    return join(this.path, `draft-${process.pid}-${randomBytes(8).toString('hex')}.sqlite`);
  }

  newSlotPath(): string {
    return join(this.path, `slot-${randomBytes(8).toString('hex')}.sqlite`);
  }

  /** For a file that only saves work, so that no failure to write it is an error. */
  writeIfPossible(path: string, bytes: Uint8Array): void {
    let draft: string | undefined;
    try {
      draft = this.newDraftPath();
      writeFileSync(draft, bytes);
      renameSync(draft, path);
    } catch {
      if (draft) this.remove(draft);
    }
  }

  markUsed(path: string): void {
    ifPossible(() => utimesSync(path, new Date(), new Date()));
  }

  remove(path: string): void {
    ifPossible(() => {
      for (const suffix of ['', ...SUFFIXES]) rmSync(path + suffix, { force: true });
    });
  }

  /** Removes what killed processes left. */
  sweep(): void {
    const names = namesIn(this.path);
    for (const name of names) {
      const pid = DRAFT_NAME.exec(name)?.[1];
      const isLeft = pid ? !isRunning(Number(pid)) : !names.includes(name.replace(/(?<=\.sqlite)-\w+$/, ''));
      if (isLeft) this.remove(join(this.path, name));
    }
  }

  /** Also empties the user's cache, where an earlier read-only use may have put slots. */
  clear(): void {
    for (const folder of new Set([this.path, this.#fallback])) rmSync(folder, { recursive: true, force: true });
  }
}
