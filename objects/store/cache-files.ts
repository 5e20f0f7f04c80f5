import fs from 'node:fs';
import { join } from 'node:path';
import { fromCheckedLine, toCheckedLine } from './checked-line.ts';
import { temporaryPath } from './disk.ts';

/** Small values that save work. Any of them may be gone, damaged or unwritable, and that is never an error. */
export class CacheFiles {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  read(name: string): unknown {
    try {
      return fromCheckedLine(fs.readFileSync(join(this.folder, name), 'utf8'));
    } catch {
      return undefined;
    }
  }

  write(name: string, value: unknown): void {
    const temporary = temporaryPath(this.folder);
    try {
      if (!fs.existsSync(this.folder)) fs.mkdirSync(this.folder);
      fs.writeFileSync(temporary, toCheckedLine(value));
      fs.renameSync(temporary, join(this.folder, name));
    } catch {
      this.#unlink(temporary);
    }
  }

  remove(name: string): void {
    this.#unlink(join(this.folder, name));
  }

  #unlink(path: string): void {
    try {
      fs.unlinkSync(path);
    } catch {
      // It is not there, or the store is read-only.
    }
  }
}
