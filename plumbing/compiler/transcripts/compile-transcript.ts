import { createHash, type Hash } from 'node:crypto';
import fs from 'node:fs';
import type { CacheFiles } from '../../../objects/store/cache-files.ts';
import { ifPresent } from '../../../objects/store/disk.ts';
import type { ObjectWriter } from '../../../objects/writer.ts';
import { checkpoint, checkpointDue, type Task } from '../../task.ts';
import { unreadableSource } from '../discovery/discover.ts';
import { type ParseResult, runParseJob } from '../parsing/parse-job.ts';
import type { ReadableFile } from '../survey.ts';
import { type Bookmark, readBookmarks, writeBookmarks } from './bookmarks.ts';
import { Conversation } from './conversation.ts';
import { TRANSCRIPT_FORMAT } from './format.ts';
import { isWideText, optionsOf, passageOf } from './parse.ts';
import { TurnTree } from './turn-tree.ts';

const BLOCK_BYTES = 1024 * 1024;

export type TranscriptFile = Omit<ReadableFile, 'hash'>;

export interface TranscriptWork extends Task {
  writer: ObjectWriter;
  cache: CacheFiles;
  /** The artifact that a whole build in the store has at this path. Only from there may reading resume. */
  held: string | undefined;
}

/** Gives the bytes at a position, fewer at the end of the file. They last until the next call. */
type ReadAt = (position: number, length: number) => Buffer;

/** The hash so far, if the file still begins with the very bytes that `bookmark` stands after. */
function hashUpTo(readAt: ReadAt, bookmark: Bookmark): Hash | undefined {
  const hash = createHash('sha256');
  for (let at = 0; at < bookmark.size; at += BLOCK_BYTES) {
    hash.update(readAt(at, Math.min(BLOCK_BYTES, bookmark.size - at)));
  }
  return hash.copy().digest('hex') === bookmark.hash ? hash : undefined;
}

async function compileLines(readAt: ReadAt, file: TranscriptFile, work: TranscriptWork): Promise<ParseResult> {
  const { path, reading, digest } = file;
  const { writer, cache, held } = work;
  const ofHeld = readBookmarks(cache, path).find((one) => one.artifact === held && one.digest === digest);
  const resumed = ofHeld && hashUpTo(readAt, ofHeld);
  const from = resumed && ofHeld;

  const hash = resumed ?? createHash('sha256');
  const tree = new TurnTree(writer, from?.tree);
  const conversation = new Conversation(
    optionsOf(reading.options),
    (turn) => tree.add(passageOf(turn)),
    from?.conversation,
  );
  let size = from?.size ?? 0;
  let rest: Buffer;
  // A line that is longer than the block is read again in a larger one.
  for (let length = BLOCK_BYTES; ; ) {
    const block = readAt(size, length);
    const used = conversation.read(block);
    hash.update(block.subarray(0, used));
    size += used;
    rest = block.subarray(used);
    if (checkpointDue()) await checkpoint(work);
    if (block.length < length) break;
    length = used === 0 ? 2 * length : BLOCK_BYTES;
  }
  const stop = { digest, size, hash: hash.copy().digest('hex'), conversation: conversation.state, tree: tree.state };

  const { verbatim, title, frontMatter, warnings } = conversation.finish(rest);
  const { root, counts } = tree.finish();
  const wholeHash = hash.update(rest).digest('hex');
  const artifact = writer.write({
    type: 'artifact',
    hash: wholeHash,
    size: size + rest.length,
    mediaType: TRANSCRIPT_FORMAT.mediaType,
    parser: reading,
    verbatim,
    title,
    frontMatter,
    warnings,
    counts: { ...counts, tableRows: 0 },
    root,
    tables: [],
  }).id;
  // The older one stays, since this may be a plan or a build that fails.
  writeBookmarks(cache, path, [{ artifact, ...stop }, ...(ofHeld ? [ofHeld] : [])]);
  return { outcome: 'parsed', hash: wholeHash, artifact, objects: [] };
}

/** Compiles a transcript into `work.writer`. Of a file that has only grown, it parses and writes only what is new. */
export async function compileTranscript(file: TranscriptFile, work: TranscriptWork): Promise<ParseResult> {
  function fromSource<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw unreadableSource(file.path, error);
    }
  }
  const fd = fromSource(() => ifPresent(() => fs.openSync(file.absolute, 'r')));
  if (fd === undefined) return { outcome: 'gone' };
  let buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  const readAt: ReadAt = (position, length) => {
    if (buffer.length < length) buffer = Buffer.allocUnsafe(length);
    let filled = 0;
    for (let got = -1; got !== 0 && filled < length; filled += got) {
      got = fromSource(() => fs.readSync(fd, buffer, filled, length - filled, position + filled));
    }
    return buffer.subarray(0, filled);
  };
  try {
    return await (isWideText(readAt(0, 4)) ? runParseJob({ ...file, index: false }) : compileLines(readAt, file, work));
  } finally {
    fs.closeSync(fd);
  }
}
