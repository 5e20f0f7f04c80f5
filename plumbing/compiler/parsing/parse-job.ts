import fs from 'node:fs';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import type { Reading } from '../../../objects/kinds/artifact.ts';
import type { SkipCode } from '../../../objects/kinds/tree.ts';
import type { Kind, Link } from '../../../objects/link.ts';
import { isKind, type LoreObject } from '../../../objects/object.ts';
import { missingObject, type Objects } from '../../../objects/reader.ts';
import { ifPresent } from '../../../objects/store/disk.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { type EncodedObject, objectWriter } from '../../../objects/writer.ts';
import { type IndexedDocument, indexDocument } from '../../../runtime/projection/indexed-document.ts';
import { type CompiledFile, compileFile } from '../compile-file.ts';
import { unreadableSource } from '../discovery/discover.ts';

export interface ParseJob {
  path: string;
  absolute: string;
  size: number;
  reading: Reading;
  /** Also analyse the text for the search index, while it is at hand. */
  index: boolean;
}

/** Plain data, so that it can come from another thread. */
export type ParseResult =
  | { outcome: 'gone' }
  | { outcome: 'skipped'; hash: string; code: SkipCode; reason: string }
  | { outcome: 'parsed'; hash: string; artifact: string; objects: EncodedObject[]; document?: IndexedDocument };

/** Analysing a larger file here would hold all of it in memory three times over. */
const MAX_INDEXED_BYTES = 4 * 1024 * 1024;

function readSource({ absolute, path }: ParseJob): Buffer | undefined {
  try {
    return ifPresent(() => fs.readFileSync(absolute));
  } catch (error) {
    throw unreadableSource(path, error);
  }
}

const readerOf = (written: Map<string, LoreObject>): Objects => ({
  async read<K extends Kind>({ id, kind }: Link<K>) {
    const object = written.get(id);
    if (object && isKind(object, kind)) return object;
    throw missingObject(id, kind);
  },
});

function namingFile(path: string, error: unknown): LoreError {
  if (error instanceof LoreError) return new LoreError(error.code, `${path}: ${error.message}`, error.remediation);
  const message = `${path} could not be parsed on this machine: ${messageOf(error)}.`;
  return new LoreError('LORE_E_PARSE_FAILED', message, 'Split the file, or list it in .loreignore.', { cause: error });
}

/** Reads, hashes and compiles one file. Rejects only for a cause that lies in the machine. */
export async function runParseJob(job: ParseJob): Promise<ParseResult> {
  const bytes = readSource(job);
  if (!bytes) return { outcome: 'gone' };
  const objects: EncodedObject[] = [];
  const written = job.index && bytes.length <= MAX_INDEXED_BYTES ? new Map<string, LoreObject>() : undefined;
  const writer = objectWriter(sha256, (encoded, object) => {
    objects.push(encoded);
    written?.set(encoded.id, object);
  });
  let compiled: CompiledFile;
  try {
    compiled = await compileFile(bytes, job.reading, writer);
  } catch (error) {
    throw namingFile(job.path, error);
  }
  const { hash } = compiled;
  if ('skipped' in compiled) return { outcome: 'skipped', hash, code: compiled.skipped, reason: compiled.reason };
  const isProse = written && !objects.some(({ kind }) => kind === 'table');
  const document = isProse ? await indexDocument(readerOf(written), compiled.artifact) : undefined;
  return { outcome: 'parsed', hash, artifact: compiled.artifact.id, objects, ...(document && { document }) };
}
