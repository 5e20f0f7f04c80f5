import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { ifPresent, makeFolderDurably, renameDurably, replaceDurably } from '../../../objects/store/disk.ts';
import { damagedRemote } from './format.ts';
import type { RemoteFiles } from './transport.ts';

const SCRATCH = 'tmp';
const ABANDONED_MS = 24 * 60 * 60 * 1000;

/** A remote on a disk or shared drive. It takes no lock, since shared drives keep locks badly. */
export class RemoteFolder implements RemoteFiles {
  readonly location: string;
  readonly distant = false;

  constructor(location: string) {
    this.location = location;
  }

  async read(path: string, maxBytes: number): Promise<Buffer | undefined> {
    return this.#attempt(() => {
      const file = join(this.location, path);
      const stats = ifPresent(() => fs.statSync(file));
      if (stats && (!stats.isFile() || stats.size > maxBytes)) {
        throw damagedRemote(path, `is not a file of at most ${maxBytes} bytes`);
      }
      return stats && fs.readFileSync(file);
    });
  }

  /** The names in the folder, apart from hidden ones and our scratch folder. */
  visibleNames(): string[] {
    const names = this.#attempt(() => ifPresent(() => fs.readdirSync(this.location))) ?? [];
    return names.filter((name) => !name.startsWith('.') && name !== SCRATCH);
  }

  /** Readers see the old content or the new, whole. */
  replace(path: string, content: Uint8Array | string): void {
    this.#attempt(() => replaceDurably(this.#withFolder(path), content, this.#scratch()));
  }

  /**
   * Creates `path` together with its folder, unless someone else has. Renaming a folder onto a full one fails on every
   * file system, also on those without hard links.
   */
  claim(path: string, content: string): boolean {
    return this.#attempt(() => {
      const [staged, target] = [join(this.#scratch(), randomUUID()), this.#withFolder(dirname(path))];
      const name = path.slice(path.lastIndexOf('/') + 1);
      fs.mkdirSync(staged);
      replaceDurably(join(staged, name), content);
      try {
        renameDurably(staged, target);
        return true;
      } catch (error) {
        if (!fs.existsSync(staged) || !fs.existsSync(join(target, name))) throw error;
        return false;
      } finally {
        fs.rmSync(staged, { recursive: true, force: true });
      }
    });
  }

  /** Removes what pushes left behind when they were killed, once it is too old to belong to a living one. */
  sweep(): void {
    const scratch = join(this.location, SCRATCH);
    try {
      for (const name of fs.readdirSync(scratch).filter((name) => /^[0-9a-f-]{36}(\.tmp)?$/.test(name))) {
        const path = join(scratch, name);
        if (Date.now() - fs.statSync(path).mtimeMs > ABANDONED_MS) fs.rmSync(path, { recursive: true });
      }
    } catch {
      // Another push got there first, or the files are another user's. They do no harm.
    }
  }

  #scratch(): string {
    const scratch = join(this.location, SCRATCH);
    makeFolderDurably(scratch);
    return scratch;
  }

  #withFolder(path: string): string {
    const file = join(this.location, path);
    makeFolderDurably(dirname(file));
    return file;
  }

  #attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof LoreError) throw error;
      throw new LoreError(
        'LORE_E_REMOTE',
        `The remote ${this.location} cannot be used: ${messageOf(error)}.`,
        'Check that the drive is mounted, has room and lets you in, then run the command again. It resumes.',
        { cause: error },
      );
    }
  }
}
