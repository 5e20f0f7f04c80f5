// A slot's catalogue as a file, so that a command need not read a row for every document before it can search.
// The file is a CRC-32 of the rest, the length of a header in JSON, that header, the columns of numbers, and the facts.
import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { type CatalogueColumns, NUMBER_COLUMNS } from '../../runtime/projection/catalogue-columns.ts';

/** Numbers are in the machine's own byte order, so this also tells a file that was written in another. */
const VERSION = 1;
const PREAMBLE_BYTES = 12;

export interface SavedCatalogue {
  /** That of the slot when the catalogue was read from it. */
  stamp: string;
  columns: CatalogueColumns;
}

type Header = [stamp: string, totalLength: number, ...counts: number[]];

const bytesOf = ({ buffer, byteOffset, byteLength }: Int32Array) => Buffer.from(buffer, byteOffset, byteLength);

export function encodeCatalogue({ stamp, columns }: SavedCatalogue): Buffer {
  const numbers = NUMBER_COLUMNS.map((name) => columns[name]);
  const json = JSON.stringify([stamp, columns.totalLength, ...numbers.map(({ length }) => length)] satisfies Header);
  const header = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const preamble = bytesOf(Int32Array.of(0, VERSION, header.length));
  const bytes = Buffer.concat([preamble, header, ...numbers.map(bytesOf), Buffer.from(columns.facts.join('\n'))]);
  bytes.writeUInt32BE(crc32(bytes.subarray(4)));
  return bytes;
}

/** Gives nothing for a file that is absent, damaged or of another version. */
export function readCatalogue(path: string): SavedCatalogue | undefined {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(path);
  } catch {
    return undefined;
  }
  if (bytes.length < PREAMBLE_BYTES || bytes.readUInt32BE() !== crc32(bytes.subarray(4))) return undefined;
  let at = 0;
  const take = (count = 0) => {
    at += 4 * count;
    return new Int32Array(bytes.buffer, bytes.byteOffset + at - 4 * count, count);
  };
  const [, version, headerBytes = 0] = take(PREAMBLE_BYTES / 4);
  if (version !== VERSION) return undefined;
  const [stamp, totalLength, ...counts]: Header = JSON.parse(bytesOf(take(headerBytes / 4)).toString());
  const columns = new Map(NUMBER_COLUMNS.map((name, place) => [name, take(counts[place])]));
  const named = (name: (typeof NUMBER_COLUMNS)[number]) => columns.get(name) ?? take();
  const numbers = {
    documentIds: named('documentIds'),
    firsts: named('firsts'),
    documentLengths: named('documentLengths'),
    ruled: named('ruled'),
    rowIds: named('rowIds'),
    lengths: named('lengths'),
    documentIndexes: named('documentIndexes'),
    owners: named('owners'),
  };
  const facts = at === bytes.length ? [] : bytes.toString('utf8', at).split('\n');
  return { stamp, columns: { ...numbers, facts, totalLength } };
}
