import fs from 'node:fs';
import { dirname } from 'node:path';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { ifPresent, renameDurably, temporaryPath } from '../../../objects/store/disk.ts';
import { isRecord } from '../../../plumbing/json-text.ts';
import { type Fields, type SettingsFormat, Unreadable, valueAt } from './format.ts';

const BYTE_ORDER_MARK = '\uFEFF';

/** The whole text of a file before and after. `undefined` is no file. */
export interface FileEdit {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** How many of the folders above it go with the file, as far as they are then empty. */
  madeFolders?: number | undefined;
}

function readText(path: string): string | undefined {
  let bytes: Buffer | undefined;
  try {
    bytes = ifPresent(() => fs.readFileSync(path));
  } catch (error) {
    const step = 'Check that it is a file that you may read.';
    throw new LoreError('LORE_E_IO', `Cannot read ${path}: ${messageOf(error)}.`, step);
  }
  const text = bytes?.toString();
  if (text !== undefined && (text.includes('\0') || !bytes?.equals(Buffer.from(text)))) {
    const message = `${path} is not UTF-8 text, so it was left alone.`;
    throw new LoreError('LORE_E_CONFIG_INVALID', message, 'Save it as UTF-8, which is what the client reads.');
  }
  return text;
}

/** A value as text, without the table at `path` and the tables that only led to it. */
function everythingBut(value: unknown, [key, ...below]: string[]): string {
  if (!isRecord(value)) return JSON.stringify(value ?? {});
  const entries = Object.entries(value).flatMap(([name, inner]) => {
    if (name !== key) return [[name, inner]];
    const rest = below.length > 0 ? everythingBut(inner, below) : '{}';
    return rest === '{}' ? [] : [[name, rest]];
  });
  return JSON.stringify(Object.fromEntries(entries), (_, inner) => (typeof inner === 'bigint' ? `${inner}` : inner));
}

/** Another program's settings, as they were when read. Its methods plan edits and write nothing. */
export class SettingsFile {
  readonly path: string;
  readonly #format: SettingsFormat;
  readonly #original: string | undefined;
  readonly #text: string;
  readonly #value: unknown;

  constructor(path: string, format: SettingsFormat) {
    this.path = path;
    this.#format = format;
    this.#original = readText(path);
    this.#text = this.#original?.replace(/^\uFEFF/, '') ?? '';
    this.#value = this.#explaining(() => format.parse(this.#text));
  }

  get exists(): boolean {
    return this.#original !== undefined;
  }

  get(path: string[]): unknown {
    return valueAt(this.#value, path);
  }

  set(path: string[], fields: Fields): FileEdit {
    return this.#edit(path, true, () => this.#format.set(this.#text, path, fields));
  }

  /** `made` is what was created to hold the table. That goes too, if nothing else has moved in. */
  remove(path: string[], made?: 'file' | 'list'): FileEdit {
    const edit = this.#edit(path, false, () => {
      let text = this.#format.remove(this.#text, path);
      if (made) text = this.#format.removeIfEmpty(text, path.slice(0, -1));
      return made === 'file' ? this.#format.removeIfEmpty(text, []) : text;
    });
    return made === 'file' && edit.after?.trim() === '' ? { ...edit, after: undefined } : edit;
  }

  /** Reads the edited text back, and gives it only if the table at `path` is all that changed. */
  #edit(path: string[], staysPresent: boolean, change: () => string): FileEdit {
    return this.#explaining(() => {
      const text = change();
      const value = this.#format.parse(text);
      const isPresent = valueAt(value, path) !== undefined;
      if (isPresent !== staysPresent || everythingBut(value, path) !== everythingBut(this.#value, path)) {
        throw new Unreadable(`${path.join('.')} is written in a way that cannot be edited by itself`);
      }
      const mark = this.#original?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
      return { path: this.path, before: this.#original, after: mark + text };
    });
  }

  #explaining<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const line = this.#text.trimEnd().slice(0, error.offset).split('\n').length;
      const message = `${this.path}:${line}: ${error.message}. The file was left alone.`;
      throw new LoreError('LORE_E_CONFIG_INVALID', message, 'Correct the file and run the command again.');
    }
  }
}

/** How many folders must be created before `path` can be. */
export const missingFolders = (path: string): number =>
  dirname(path) === path || fs.existsSync(dirname(path)) ? 0 : 1 + missingFolders(dirname(path));

function removeEmptyFolders(folder: string, count: number): void {
  if (count <= 0 || !fs.lstatSync(folder).isDirectory() || fs.readdirSync(folder).length > 0) return;
  fs.rmdirSync(folder);
  removeEmptyFolders(dirname(folder), count - 1);
}

/** The backup has the file's mode, since settings can hold keys. */
function backUp(path: string, text: string, mode: number): string {
  const stamp = new Date().toISOString().replace(/[-:.]/g, '');
  const backup = `${path}.${stamp}.lore-backup`;
  fs.writeFileSync(backup, text, { flag: 'wx', mode, flush: true });
  return backup;
}

function replace(target: string, text: string, old: fs.Stats | undefined): void {
  fs.mkdirSync(dirname(target), { recursive: true });
  const temporary = temporaryPath(dirname(target));
  try {
    fs.writeFileSync(temporary, text, { flag: 'wx', mode: old?.mode, flush: true });
    if (old) fs.chmodSync(temporary, old.mode);
    if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
    renameDurably(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Applies an edit atomically, through a symbolic link if the file is one. Gives the backup's path, if it made one. */
export function applyEdit({ path, before, after, madeFolders = 0 }: FileEdit): string | undefined {
  if (readText(path) !== before) {
    const message = `${path} changed after the plan was made, so it was left alone.`;
    throw new LoreError('LORE_E_ENVIRONMENT', message, 'Run the command again.');
  }
  try {
    if (after === undefined) {
      // Only a file that Lorepack made is deleted, and only when nothing else is in it: there is nothing to back up.
      fs.rmSync(path);
      removeEmptyFolders(dirname(path), madeFolders);
      return undefined;
    }
    if (before === undefined) {
      const link = ifPresent(() => fs.readlinkSync(path));
      if (link !== undefined) throw new Error(`it is a link to ${link}, which does not exist`);
      replace(path, after, undefined);
      return undefined;
    }
    const old = fs.statSync(path);
    if (!(old.mode & 0o200)) throw new Error('it is read-only');
    const backup = backUp(path, before, old.mode);
    replace(fs.realpathSync(path), after, old);
    return backup;
  } catch (error) {
    const step = 'Check that you may write the file and its folder.';
    throw new LoreError('LORE_E_IO', `Cannot write ${path}: ${messageOf(error)}.`, step, { cause: error });
  }
}
