import { foldList } from '../../objects/cutting.ts';
import { hasCode, LoreError, messageOf } from '../../objects/errors.ts';
import type { Reading } from '../../objects/kinds/artifact.ts';
import type { Link } from '../../objects/link.ts';
import { sha256 } from '../../objects/store/hash.ts';
import type { ObjectWriter } from '../../objects/writer.ts';
import { formatNamed } from './parsers/formats.ts';
import { type Parsed, UnreadableFile } from './parsers/parser.ts';
import { shortTitle, writeStructure } from './structure.ts';

const BLOB_PART_BYTES = 1024 * 1024;

export type CompiledFile =
  { hash: string; artifact: Link<'artifact'> } | { hash: string; skipped: UnreadableFile['code']; reason: string };

function writeBlob(bytes: Uint8Array, writer: ObjectWriter): Link<'blob'> {
  if (bytes.length <= BLOB_PART_BYTES) return writer.write({ type: 'blob', bytes });
  const parts: Link<'blob'>[] = [];
  for (let start = 0; start < bytes.length; start += BLOB_PART_BYTES) {
    parts.push(writer.write({ type: 'blob', bytes: bytes.subarray(start, start + BLOB_PART_BYTES) }));
  }
  const join = (run: Link<'blob'>[]) => writer.write({ type: 'blob', parts: run });
  return join(foldList(parts, (part) => part.id, join));
}

/** Skipping a file for one of these would make the build ID depend on the machine. */
const dependsOnMachine = (error: unknown): boolean =>
  error instanceof LoreError ||
  error instanceof RangeError ||
  hasCode(error, 'ERR_MODULE_NOT_FOUND', 'ERR_STRING_TOO_LONG', 'ENOENT', 'EIO', 'EMFILE', 'ENOMEM');

/** Parses `bytes` and writes the artifact with all under it. The hash is of these very bytes. */
export async function compileFile(bytes: Uint8Array, reading: Reading, writer: ObjectWriter): Promise<CompiledFile> {
  const format = formatNamed(reading.name);
  if (!format) throw new TypeError(`No parser is named ${reading.name}`);
  const hash = sha256(bytes);
  const parse = await format.load();
  const original = reading.options.keepOriginal ? writeBlob(bytes, writer) : undefined;
  const size = bytes.length;
  let parsed: Parsed;
  try {
    parsed = await parse({ bytes, options: reading.options, objects: writer });
  } catch (error) {
    if (dependsOnMachine(error)) throw error;
    return { hash, skipped: error instanceof UnreadableFile ? error.code : 'broken', reason: messageOf(error) };
  }

  const { root, counts, leadingTitle } = writeStructure(parsed.passages, writer);
  const tables = parsed.tables ?? [];
  const artifact = writer.write({
    type: 'artifact',
    hash,
    size,
    mediaType: format.mediaType,
    parser: reading,
    verbatim: parsed.verbatim,
    title: parsed.title ? shortTitle(parsed.title) : leadingTitle,
    frontMatter: parsed.frontMatter,
    warnings: parsed.warnings,
    counts: { ...counts, tableRows: tables.reduce((sum, table) => sum + table.rowCount, 0) },
    root,
    tables: tables.map((table) => table.link),
    original,
  });
  return { hash, artifact };
}
