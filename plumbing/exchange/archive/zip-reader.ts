import fs from 'node:fs';
import { promisify } from 'node:util';
import { crc32, inflateRaw } from 'node:zlib';
import { type Entry, fromFdPromise, type ZipFile } from 'yauzl';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { readAt } from '../../../objects/store/disk.ts';
import { MAX_RUN_BYTES } from '../framing.ts';
import { refuseExpansion, type SizeLimits } from '../limits.ts';
import { requireFile } from '../small-file.ts';
import { invalidArchive } from './format.ts';

const MAX_MEMBERS = 20_000;
const DEFLATED = 8;

/** A name from the archive, safe to show in a terminal. */
export const quoted = (name: string): string => JSON.stringify(name.slice(0, 200));

/** yauzl and zlib throw for a malformed file, and the system for one that it cannot read. Only the first is ours. */
function blameArchive(error: unknown, context: string): unknown {
  if (error instanceof LoreError || (error instanceof Error && 'syscall' in error)) return error;
  return invalidArchive(`${context} (${quoted(messageOf(error)).slice(1, -1)})`);
}

/** The members of a ZIP file, read whole and one at a time. Sizes are checked before anything is inflated. */
export class ZipReader {
  readonly #fd: number;
  readonly #zip: ZipFile;
  readonly #entries = new Map<string, Entry>();

  private constructor(fd: number, zip: ZipFile) {
    this.#fd = fd;
    this.#zip = zip;
  }

  static async open(path: string, limits: SizeLimits): Promise<ZipReader> {
    requireFile(path);
    const fd = fs.openSync(path, 'r');
    let reader: ZipReader | undefined;
    try {
      reader = new ZipReader(fd, await fromFdPromise(fd, { autoClose: false, strictFileNames: true }));
      await reader.#list(limits);
      return reader;
    } catch (error) {
      if (reader) reader.close();
      else fs.closeSync(fd);
      throw blameArchive(error, reader ? 'its list of members is unusable' : 'it is cut short, or is no ZIP file');
    }
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  async read(name: string, maxBytes = MAX_RUN_BYTES): Promise<Buffer> {
    const entry = this.#entries.get(name);
    if (!entry) throw invalidArchive(`it has no ${name}`);
    const size = entry.uncompressedSize;
    if (size > maxBytes) throw invalidArchive(`${quoted(name)} is larger than ${maxBytes} bytes`);
    try {
      const { fileDataStart } = await this.#zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const stored = readAt(this.#fd, fileDataStart, entry.compressedSize);
      // One output buffer lets the thread pool finish the member without waiting for this thread.
      const options = { maxOutputLength: size + 1, chunkSize: size + 64 };
      const content = entry.compressionMethod === DEFLATED ? await promisify(inflateRaw)(stored, options) : stored;
      if (content.length !== size || crc32(content) !== entry.crc32) throw new Error('wrong size or CRC');
      return content;
    } catch (error) {
      throw blameArchive(error, `${quoted(name)} is damaged`);
    }
  }

  close(): void {
    this.#zip.close();
  }

  async #list(limits: SizeLimits): Promise<void> {
    if (this.#zip.entryCount > MAX_MEMBERS) throw invalidArchive(`it has more than ${MAX_MEMBERS} members`);
    let [stored, inflated] = [0, 0];
    for await (const entry of this.#zip.eachEntry()) {
      const { fileName: name, compressedSize, uncompressedSize } = entry;
      // Zipping an unzipped archive again adds an entry for its folder.
      if (name === 'objects/') continue;
      if (this.#entries.has(name)) throw invalidArchive(`it has two members named ${quoted(name)}`);
      if (!entry.canDecodeFileData()) throw invalidArchive(`${quoted(name)} is encrypted, or not stored or deflated`);
      if (compressedSize > 2 * uncompressedSize + 1024) throw invalidArchive(`${quoted(name)} states a false size`);
      this.#entries.set(name, entry);
      stored += compressedSize;
      inflated += uncompressedSize;
    }
    if (stored > this.#zip.fileSize) throw invalidArchive('its members overlap, or run past its end');
    refuseExpansion('The archive inflates', this.#zip.fileSize, inflated, limits);
  }
}
