import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { Link } from '../../../objects/link.ts';
import type { ObjectReader } from '../../../objects/reader.ts';
import { writeArchive } from '../../../plumbing/exchange/archive/write.ts';
import type { SendOptions } from '../../../plumbing/exchange/outgoing.ts';
import type { Repository } from '../../../plumbing/repository.ts';
import type { Task } from '../../../plumbing/task.ts';
import { transcriptCount } from '../../../runtime/transcripts/turn.ts';
import { archiveName } from '../../exchange/pack-command.ts';
import type { RequestOf, Results } from '../protocol.ts';
import type { Reach } from './objects.ts';

export async function planPack(
  objects: ObjectReader,
  build: Link<'build'>,
  reach: Reach,
  task: Task,
): Promise<Results['packPlan']> {
  const [root, held] = await Promise.all([objects.read(build), reach.of(build, task)]);
  const originals = [...held.values().filter((kind) => kind === 'blob')].length;
  return {
    fileName: archiveName(root.name, build),
    counts: root.counts,
    objects: held.size,
    originals,
    transcripts: transcriptCount(root),
  };
}

/** The bytes that `lore pack` writes. They pass through a scratch folder, and nothing is left in the project. */
export async function pack(objects: ObjectReader, build: Link<'build'>, options: SendOptions): Promise<ReadableStream> {
  const folder = fs.mkdtempSync(join(tmpdir(), 'lore-studio-'));
  const path = join(folder, 'build.lorepack');
  const removeFolder = () => fs.rmSync(folder, { recursive: true, force: true });
  try {
    await writeArchive(objects, build, path, options);
  } catch (error) {
    removeFolder();
    throw error;
  }
  return Readable.toWeb(fs.createReadStream(path).on('close', removeFolder));
}

export async function workbook(repository: Repository, build: Link<'build'>, { sql, limit }: RequestOf<'workbook'>) {
  const [{ xlsxOf }, runtime] = await Promise.all([
    import('../../tables/xlsx-output.ts'),
    repository.runtime(build, 'unknown'),
  ]);
  return xlsxOf(await runtime.queryTable({ sql, limit }), sql);
}
