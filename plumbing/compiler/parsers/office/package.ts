import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { percentDecoded } from '../../../../runtime/percent-decoded.ts';
import { pastLimit, UnreadableFile } from '../parser.ts';
import { attributeOf, childrenNamed, readXml, scanXml, type XmlElement, type XmlHandler } from './xml.ts';

const MIB = 1024 * 1024;
const MAX_PARTS = 50_000;
/** Both limits apply to the bytes read from a package in all, so a part that is read often counts each time. */
const MAX_EXPANDED_BYTES = 2048 * MIB;
const MAX_EXPANSION_RATIO = 200;
const ALWAYS_ALLOWED_BYTES = 32 * MIB;

const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');
const ENCRYPTED_STREAM = Buffer.from('EncryptedPackage', 'utf16le');

export interface Relationship {
  id: string;
  /** The last segment of the type's URI, such as `worksheet`, which Strict and Transitional files share. */
  type: string;
  /** A part's name, or the address as written when `external`. */
  target: string;
  external: boolean;
}

/** Part names compare without case, and writers differ in slashes and percent-encoding. */
const keyOf = (part: string): string => percentDecoded(part).replaceAll('\\', '/').replace(/^\/+/, '').toLowerCase();

function refuseOtherContainers(bytes: Buffer): void {
  if (bytes.length === 0) throw new UnreadableFile('no-text', 'it is empty');
  if (!bytes.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) return;
  if (bytes.includes(ENCRYPTED_STREAM)) throw new UnreadableFile('encrypted', 'it is locked with a password');
  throw new UnreadableFile('binary', 'it is in the binary format of Office 97-2003; save it again in a current format');
}

/** An Office Open XML file: a ZIP archive of parts, tied together by relationships. Faults are `UnreadableFile`s. */
export class OfficePackage {
  readonly #zip: ZipFile;
  readonly #entries: Map<string, Entry>;
  #allowance: number;

  private constructor(zip: ZipFile, entries: Map<string, Entry>) {
    this.#zip = zip;
    this.#entries = entries;
    this.#allowance = Math.min(MAX_EXPANDED_BYTES, ALWAYS_ALLOWED_BYTES + zip.fileSize * MAX_EXPANSION_RATIO);
  }

  /** Holds no resource but memory, so there is nothing to close. */
  static async open(source: Uint8Array): Promise<OfficePackage> {
    const bytes = Buffer.from(source.buffer, source.byteOffset, source.byteLength);
    refuseOtherContainers(bytes);
    try {
      const zip = await yauzl.fromBufferPromise(bytes, { lazyEntries: true, decodeStrings: false });
      if (zip.entryCount > MAX_PARTS) throw pastLimit(MAX_PARTS, 'parts');
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(keyOf(entry.fileNameRaw.toString()), entry);
      return new OfficePackage(zip, entries);
    } catch (error) {
      if (error instanceof UnreadableFile) throw error;
      const isZip = bytes.toString('latin1', 0, 2) === 'PK';
      throw new UnreadableFile(
        'broken',
        isZip ? 'its ZIP archive is cut short or damaged' : 'it is not an Office file',
      );
    }
  }

  has(part: string): boolean {
    return this.#entries.has(keyOf(part));
  }

  /** Streams a part's XML in constant memory. What the handler throws passes through. */
  scan(part: string, handler: XmlHandler): Promise<void> {
    return scanXml(this.#chunks(part), part, handler);
  }

  /** The root element of a part that is small enough to hold whole. */
  tree(part: string): Promise<XmlElement> {
    return readXml(this.#chunks(part), part);
  }

  async bytes(part: string): Promise<Uint8Array> {
    return Buffer.concat(await Array.fromAsync(this.#chunks(part)));
  }

  /** The relationships that lead from a part, or from the package itself, in the order written. */
  async relationships(part = ''): Promise<Relationship[]> {
    const folder = posix.dirname(`/${part}`);
    const list = posix.join(folder, '_rels', `${posix.basename(part)}.rels`).slice(1);
    if (!this.has(list)) return [];
    return childrenNamed(await this.tree(list), 'Relationship').map((element) => {
      const target = attributeOf(element, 'Target') ?? '';
      const external = attributeOf(element, 'TargetMode') === 'External';
      return {
        id: attributeOf(element, 'Id') ?? '',
        type: posix.basename(attributeOf(element, 'Type') ?? ''),
        target: external ? target : posix.resolve(folder, target.replaceAll('\\', '/')).slice(1),
        external,
      };
    });
  }

  /** The name of the workbook, document or presentation part. */
  async mainPart(): Promise<string> {
    const main = (await this.relationships()).find(({ type }) => type === 'officeDocument');
    if (!main) throw new UnreadableFile('broken', 'it is a ZIP archive, but not an Office file');
    return main.target;
  }

  async *#chunks(part: string): AsyncGenerator<Uint8Array> {
    const entry = this.#entries.get(keyOf(part));
    if (!entry) throw new UnreadableFile('broken', `its part ${part} is missing`);
    if (entry.isEncrypted()) throw new UnreadableFile('encrypted', 'it is locked with a password');
    // The declared size can be trusted here, because the stream fails as soon as it yields more.
    this.#allowance -= entry.uncompressedSize;
    if (this.#allowance < 0) {
      const limit = `${MAX_EXPANSION_RATIO} times its size, or ${MAX_EXPANDED_BYTES / MIB} MiB`;
      throw new UnreadableFile('broken', `it expands past the limit of ${limit}`);
    }
    const damaged = () => new UnreadableFile('broken', `its part ${part} is damaged`);
    let checksum = 0;
    try {
      for await (const chunk of await this.#zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch {
      throw damaged();
    }
    if (checksum !== entry.crc32) throw damaged();
  }
}
