import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { walkChunks } from '../../objects/document.ts';
import { hasCode, LoreError } from '../../objects/errors.ts';
import type { Artifact } from '../../objects/kinds/artifact.ts';
import type { Link } from '../../objects/link.ts';
import { invalidObject } from '../../objects/object.ts';
import type { Objects } from '../../objects/reader.ts';
import { ifPresent, writeAll } from '../../objects/store/disk.ts';
import { type FileAt, findEntry, walkFiles } from '../../objects/tree-walk.ts';
import { csvLines } from '../../runtime/tables/csv-output.ts';
import { isNeverSource } from '../compiler/discovery/exclusions.ts';
import { checkpoint, checkpointDue, type Task } from '../task.ts';
import { meansMoreToWindows } from '../windows-names.ts';

type Content = AsyncIterable<string | Uint8Array>;

interface Output {
  path: string;
  content: Content;
}

export interface CheckoutOptions extends Task {
  originals?: boolean | undefined;
}

async function* textOf(objects: Objects, artifact: Artifact): Content {
  for await (const { chunk } of walkChunks(objects, artifact)) yield (await objects.read(chunk)).text;
}

async function* csvRows(objects: Objects, link: Link<'rows'>): Content {
  const rows = await objects.read(link);
  if ('rows' in rows) yield csvLines(rows.rows);
  else for (const page of rows.pages) yield* csvRows(objects, page.rows);
}

async function* csvOf(objects: Objects, link: Link<'table'>): Content {
  const { columns, rows } = await objects.read(link);
  yield csvLines([columns.map(({ name }) => name)]);
  yield* csvRows(objects, rows);
}

async function* bytesOf(objects: Objects, link: Link<'blob'>): AsyncGenerator<Uint8Array> {
  const blob = await objects.read(link);
  if ('bytes' in blob) yield blob.bytes;
  else for (const part of blob.parts) yield* bytesOf(objects, part);
}

async function* originalOf(objects: Objects, path: string, { original, hash }: Artifact): Content {
  if (!original) {
    throw new LoreError(
      'LORE_E_NOT_FOUND',
      `The build does not hold the original of ${path}.`,
      'Build with `package.includeOriginals: true` in lore.yaml, or leave out --originals.',
    );
  }
  const digest = createHash('sha256');
  for await (const bytes of bytesOf(objects, original)) {
    digest.update(bytes);
    yield bytes;
  }
  if (digest.digest('hex') !== hash) throw invalidObject(original.id, `it is not the file that ${path} was read from`);
}

async function normalisedFiles(objects: Objects, tree: Link<'tree'>, path: string, artifact: Artifact) {
  async function unusedName(ending: string): Promise<string> {
    for (let number = 1; ; number++) {
      const name = `${path}${number > 1 ? `~${number}` : ''}${ending}`;
      if (!(await findEntry(objects, tree, name))) return name;
    }
  }
  const outputs: Output[] = [
    { path: artifact.verbatim ? path : await unusedName('.md'), content: textOf(objects, artifact) },
  ];
  for (const [index, table] of artifact.tables.entries()) {
    outputs.push({ path: await unusedName(`.table-${index + 1}.csv`), content: csvOf(objects, table) });
  }
  return outputs;
}

const unwritable = (path: string, reason: string): LoreError =>
  new LoreError(
    'LORE_E_PATH_ESCAPE',
    `${JSON.stringify(path)} cannot be written here: ${reason}. Nothing was written.`,
    'Read the files with `lore read` instead.',
  );

/** A build from elsewhere can name `.git/config` or a client's settings, which would run commands if written out. */
function refuseUnsafe(path: string): void {
  const steps = path.split('/');
  if (steps.some((step, at) => isNeverSource(path, step, at < steps.length - 1))) {
    throw unwritable(path, 'no build may hold a file of that name');
  }
  if (process.platform === 'win32' && steps.some(meansMoreToWindows)) {
    throw unwritable(path, 'Windows gives its name another meaning');
  }
}

async function writeOutput(folder: string, { path, content }: Output): Promise<number> {
  const file = join(folder, path);
  let fd: number;
  try {
    fs.mkdirSync(dirname(file), { recursive: true });
    fd = fs.openSync(file, 'wx');
  } catch (error) {
    if (hasCode(error, 'ENAMETOOLONG')) throw unwritable(path, 'its name is too long');
    if (hasCode(error, 'EEXIST', 'ENOTDIR')) throw unwritable(path, 'this file system takes it for another name');
    throw error;
  }
  try {
    let size = 0;
    for await (const piece of content) {
      const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
      writeAll(fd, bytes, size);
      size += bytes.length;
    }
    return size;
  } finally {
    fs.closeSync(fd);
  }
}

function requireEmpty(folder: string): void {
  const stats = ifPresent(() => fs.statSync(folder));
  if (!stats || (stats.isDirectory() && fs.readdirSync(folder).length === 0)) return;
  throw new LoreError('LORE_E_INVALID_ARGUMENT', `${folder} is not an empty folder.`, 'Name a new or empty folder.');
}

/** Writes a build's files into `folder`, which must be new or empty, and stays so if anything fails. */
export async function checkout(objects: Objects, build: Link<'build'>, folder: string, options: CheckoutOptions = {}) {
  requireEmpty(folder);
  const { tree, counts } = await objects.read(build);
  const written = { files: 0, bytes: 0, skipped: [] as string[] };

  async function outputsOf({ path, entry }: FileAt): Promise<Output[]> {
    if ('skipped' in entry) {
      written.skipped.push(path);
      return [];
    }
    refuseUnsafe(path);
    const artifact = await objects.read(entry.artifact);
    if (options.originals) return [{ path, content: originalOf(objects, path, artifact) }];
    return normalisedFiles(objects, tree, path, artifact);
  }

  const staging = join(folder, `${randomUUID()}.tmp`);
  const created = fs.mkdirSync(staging, { recursive: true }) ?? staging;
  try {
    let done = 0;
    for await (const file of walkFiles(objects, tree)) {
      for (const output of await outputsOf(file)) {
        written.bytes += await writeOutput(staging, output);
        written.files++;
      }
      options.progress?.('Writing files', ++done, counts.artifacts + counts.skipped);
      if (checkpointDue()) await checkpoint(options);
    }
  } catch (error) {
    fs.rmSync(created, { recursive: true, force: true });
    throw error;
  }
  for (const name of fs.readdirSync(staging)) fs.renameSync(join(staging, name), join(folder, name));
  fs.rmdirSync(staging);
  return written;
}
