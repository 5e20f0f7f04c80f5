import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, LoreError } from '../../objects/errors.ts';
import { renameDurably, temporaryPath, withFile, writeAll } from '../../objects/store/disk.ts';
import { type FieldEdits, withFields } from './edit-fields.ts';
import type { WorkingTree } from './working-tree.ts';

export interface NoteWrite {
  path: string;
  absolute: string;
  /** Nothing for a new note. */
  before?: Buffer;
  after: Buffer;
}

const changedMeanwhile = (path: string) =>
  new LoreError('LORE_E_NOTE_INVALID', `${path} changed while this command ran.`, 'Run the command again.');

export async function planEdit(tree: WorkingTree, path: string, edits: FieldEdits): Promise<NoteWrite> {
  const [located, before] = [tree.code.locate(path), tree.code.bytesOf(path)];
  if (!located || !before) throw changedMeanwhile(path);
  return { path, absolute: fs.realpathSync(located), before, after: await withFields(path, before, edits) };
}

export const planCreation = (tree: WorkingTree, path: string, after: Buffer): NoteWrite => ({
  path,
  absolute: join(tree.root, path),
  after,
});

function stage({ absolute, before, after }: NoteWrite, temporary: string): void {
  fs.mkdirSync(dirname(absolute), { recursive: true });
  if (before) fs.accessSync(absolute, fs.constants.W_OK);
  withFile(temporary, 'wx', (fd) => {
    if (before) fs.fchmodSync(fd, fs.statSync(absolute).mode);
    writeAll(fd, after, 0);
    fs.fsyncSync(fd);
  });
}

/** Unlike a rename, a link never replaces a file. Some file systems have none. */
function create({ path, absolute }: NoteWrite, temporary: string): void {
  try {
    fs.linkSync(temporary, absolute);
  } catch (error) {
    if (hasCode(error, 'EEXIST') || fs.existsSync(absolute)) throw changedMeanwhile(path);
    renameDurably(temporary, absolute);
  }
}

/** Each file is replaced whole, in order, and none before all are on disk beside their places. */
export function writeNotes(writes: NoteWrite[]): void {
  const staged = writes.map((write) => ({ write, temporary: temporaryPath(dirname(write.absolute)) }));
  try {
    for (const { write, temporary } of staged) stage(write, temporary);
    const overtaken = writes.find(({ absolute, before }) => before && !fs.readFileSync(absolute).equals(before));
    if (overtaken) throw changedMeanwhile(overtaken.path);
    for (const { write, temporary } of staged) {
      if (write.before) renameDurably(temporary, write.absolute);
      else create(write, temporary);
    }
  } finally {
    for (const { temporary } of staged) if (fs.existsSync(temporary)) fs.rmSync(temporary);
  }
}
