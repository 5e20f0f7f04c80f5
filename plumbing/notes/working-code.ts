import fs from 'node:fs';
import { join, sep } from 'node:path';
import { hasCode, LoreError } from '../../objects/errors.ts';
import { compareText, isWithin, joinPath } from '../../objects/names.ts';
import { ifPresent, withFile } from '../../objects/store/disk.ts';
import { NoteSchema } from '../../runtime/notes/schema.ts';
import { unreadableSource } from '../compiler/discovery/discover.ts';
import { isSecretShaped } from '../compiler/discovery/exclusions.ts';
import { IgnoreScope } from '../compiler/discovery/ignore-scope.ts';
import { normaliseText } from '../compiler/parsers/normalise-text.ts';
import { isInside } from '../compiler/project.ts';
import { checkpoint, checkpointDue, type Task } from '../task.ts';
import { decodeUtf16 } from '../utf16.ts';
import type { Clearance } from './ripgrep.ts';
import type { Code } from './workspace.ts';

/** Anything larger is data or generated, and is not searched. */
const MAX_CODE_BYTES = 16 * 1024 * 1024;
/** As in Git, a file is binary if it has a NUL near its start. */
const BINARY_PROBE_BYTES = 8192;
/** These are never sources, but a note may well govern them. */
const SETTINGS_FILE = /^(?:lore(?:\.test)?\.yaml|\.(?:lore|git)ignore|\.gitattributes|\.gitmodules|\.mcp\.json)$/;

function asUtf8(bytes: Buffer): Buffer | undefined {
  const wide = decodeUtf16(bytes);
  if (wide !== undefined) return Buffer.from(wide.slice(1));
  return bytes.subarray(0, BINARY_PROBE_BYTES).includes(0) ? undefined : bytes;
}

/** The files under a folder as they are now, without those that Git ignores. Code need not be a source. */
export class WorkingCode implements Code {
  clearance: Promise<Clearance> | undefined;
  readonly #root: string;
  readonly #schema: NoteSchema;
  readonly #task: Task;
  /** Where the regular files that a walk found lie. Their names on disk may not be in NFC. */
  readonly #walked = new Map<string, string>();
  #all: Promise<string[]> | undefined;
  #buffer = Buffer.allocUnsafeSlow(256 * 1024);

  constructor(root: string, schema: NoteSchema, task: Task = {}) {
    this.#root = root;
    this.#schema = schema;
    this.#task = task;
  }

  paths(): Promise<string[]> {
    this.#all ??= this.pathsUnder('');
    return this.#all;
  }

  /** Depth first, in the order of names. */
  async pathsUnder(only: string): Promise<string[]> {
    const paths: string[] = [];
    const walk = async (absolute: string, folder: string, outer: IgnoreScope): Promise<void> => {
      const entries = this.#attempt(folder, () => fs.readdirSync(absolute, { withFileTypes: true })) ?? [];
      const ignoring = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
      const scope = ignoring ? await outer.enter(absolute, folder, ['.gitignore']) : outer;
      for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
        const name = entry.name.normalize('NFC');
        const path = joinPath(folder, name);
        if (!(isWithin(path, only) || isWithin(only, path)) || this.#schema.excludes(path)) continue;
        const inner = absolute + sep + entry.name;
        // Nothing hides the way to the notes folder.
        if (!entry.isFile() && isWithin(this.#schema.folder, path)) await walk(inner, path, scope.admit(path));
        else if (entry.isDirectory()) {
          if (scope.judge(path, name, true) === 'keep') await walk(inner, path, scope);
        } else if (scope.judge(path, name, false) !== 'ignore' || SETTINGS_FILE.test(name)) {
          paths.push(path);
          if (entry.isFile()) this.#walked.set(path, inner);
        }
      }
      if (checkpointDue()) await checkpoint(this.#task);
    };
    await walk(this.#root, '', IgnoreScope.empty);
    return paths;
  }

  /** Where the regular file at `path` really lies. Nothing if a link leads out of the project. */
  locate(path: string): string | undefined {
    const walked = this.#walked.get(path);
    if (walked) return walked;
    const real = this.#attempt(path, () => fs.realpathSync.native(join(this.#root, path)));
    const isOurs = real !== undefined && isInside(fs.realpathSync.native(this.#root), real);
    return isOurs && fs.statSync(real).isFile() ? real : undefined;
  }

  /** The file's own bytes. */
  bytesOf(path: string): Buffer | undefined {
    const absolute = this.locate(path);
    return absolute === undefined ? undefined : this.#attempt(path, () => fs.readFileSync(absolute));
  }

  read(path: string): Buffer | undefined {
    const absolute = this.locate(path);
    if (absolute === undefined) return undefined;
    return this.#attempt(path, () => withFile(absolute, 'r', (fd) => this.#readText(fd)));
  }

  /** One call reads most files, and a large binary one is never read to its end. */
  #readText(fd: number): Buffer | undefined {
    let length = fs.readSync(fd, this.#buffer, 0, this.#buffer.length, null);
    while (length === this.#buffer.length) {
      if (length >= MAX_CODE_BYTES || !asUtf8(this.#buffer.subarray(0, BINARY_PROBE_BYTES))) return undefined;
      this.#buffer = Buffer.concat([this.#buffer], length * 2);
      length += fs.readSync(fd, this.#buffer, length, length, null);
    }
    return asUtf8(this.#buffer.subarray(0, length));
  }

  #attempt<Result>(path: string, read: () => Result): Result | undefined {
    try {
      return ifPresent(read);
    } catch (error) {
      if (hasCode(error, 'ELOOP', 'ENAMETOOLONG')) return undefined;
      const step = 'Make it readable, or list it under notes.exclude in lore.yaml.';
      throw new LoreError('LORE_E_SOURCE_UNREADABLE', unreadableSource(path, error).message, step);
    }
  }
}

/** For requests from other programs, which must learn nothing of a file that is ignored or looks like a secret. */
export async function unignoredText(root: string, path: string): Promise<string | undefined> {
  if (path === '' || path.split('/').some(isSecretShaped)) return undefined;
  const code = new WorkingCode(root, new NoteSchema());
  const isLink = ifPresent(() => fs.lstatSync(join(root, path)))?.isSymbolicLink();
  const bytes = !isLink && (await code.pathsUnder(path)).includes(path) ? code.read(path) : undefined;
  return bytes && normaliseText(bytes.toString());
}
