import { hash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { isEntryName } from '../../objects/names.ts';
import { ifPresent, makeFolderDurably, replaceDurably, syncFolder } from '../../objects/store/disk.ts';
import { parseJson } from '../json-text.ts';
import { refuseNewer } from '../newer-format.ts';
import type { WikiFolder } from './settings.ts';

const FORMAT = 1;

const changeSchema = z.object({
  /** Within the wiki folder. */
  file: z.string().check(z.refine((file) => file.split(/[\\/]/).every(isEntryName))),
  /** The digest of the bytes that the change was made from. Null for a new file. */
  before: z.nullable(z.string()),
  /** Null deletes the file. */
  after: z.nullable(z.string()),
});
export type FileChange = z.infer<typeof changeSchema>;

const journalSchema = z.object({ format: z.int(), folder: z.string(), changes: z.array(changeSchema) });

export const digestOf = (content: Uint8Array | string | null | undefined): string | null =>
  content == null ? null : hash('sha256', content);

/** A person saved a file after it was read. */
export class Overtaken extends Error {}

/** A folder on the way may have been made a link, which could lead anywhere. */
function placeOf({ absolute, path }: WikiFolder, file: string): string {
  for (let folder = dirname(file); folder !== '.'; folder = dirname(folder)) {
    if (!fs.lstatSync(join(absolute, folder), { throwIfNoEntry: false })?.isSymbolicLink()) continue;
    throw new LoreError('LORE_E_PATH_ESCAPE', `${path}/${folder} is a link.`, 'Make it an ordinary folder.');
  }
  return join(absolute, file);
}

const digestOnDisk = (folder: WikiFolder, file: string) =>
  digestOf(ifPresent(() => fs.readFileSync(placeOf(folder, file))));

function write(folder: WikiFolder, { file, after }: FileChange): void {
  const place = placeOf(folder, file);
  makeFolderDurably(dirname(place));
  if (after !== null) {
    replaceDurably(place, after);
    return;
  }
  fs.rmSync(place, { force: true });
  syncFolder(dirname(place));
}

/**
 * Makes all of the changes or none. Once the journal is durable they count as made, since `recover` finishes them.
 * Order them so that stopping at any one loses no text: new files first, and the record of what is compiled last.
 */
export function commit(folder: WikiFolder, changes: FileChange[]): void {
  if (changes.length === 0) return;
  const overtaken = changes.find(({ file, before }) => digestOnDisk(folder, file) !== before);
  if (overtaken) throw new Overtaken(`${folder.path}/${overtaken.file} was edited meanwhile`);
  makeFolderDurably(dirname(folder.journal));
  replaceDurably(folder.journal, JSON.stringify({ format: FORMAT, folder: folder.path, changes }));
  for (const change of changes) write(folder, change);
  fs.rmSync(folder.journal);
}

/**
 * Finishes the changes that a dead process left. It stops at a file that someone has edited since, whose edit wins:
 * the source is then not recorded, and is compiled again. Says whether there was anything to finish.
 */
export function recover(folder: WikiFolder): boolean {
  const text = ifPresent(() => fs.readFileSync(folder.journal, 'utf8'));
  if (text === undefined) return false;
  const value = parseJson(text);
  refuseNewer(folder.journal, value, 'format', FORMAT);
  const journal = journalSchema.safeParse(value).data;
  for (const change of journal?.folder === folder.path ? journal.changes : []) {
    const present = digestOnDisk(folder, change.file);
    if (present === change.before) write(folder, change);
    else if (present !== digestOf(change.after)) break;
  }
  fs.rmSync(folder.journal);
  return true;
}
