import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { MAX_OBJECT_BYTES } from '../codec.ts';
import { readAt } from './disk.ts';

export const PACK_VERSION = 1;
export const PACK_HEADER = Buffer.from([...Buffer.from('LPAK'), 0, 0, 0, PACK_VERSION]);

/**
 * A block closes once it holds this much. Larger blocks save little, and make each read slower.
 * See lore:decision/0004.
 */
export const BLOCK_BYTES = 16 * 1024;
const MAX_BLOCK_BYTES = MAX_OBJECT_BYTES + 2 * BLOCK_BYTES;
const BLOCK_HEADER_BYTES = 8;
export const LENGTH_BYTES = 4;

/** Where an object lies: its block's position in the pack, and its own in the decompressed block. */
export interface Location {
  block: number;
  offset: number;
}

/** The objects, each after its length. They are put in `room` if they fit. */
export function joinObjects(objects: Uint8Array[], room?: Buffer): Buffer {
  const size = objects.reduce((sum, bytes) => sum + LENGTH_BYTES + bytes.length, 0);
  const raw = room && size <= room.length ? room.subarray(0, size) : Buffer.allocUnsafe(size);
  let offset = 0;
  for (const bytes of objects) {
    offset = raw.writeUInt32BE(bytes.length, offset);
    raw.set(bytes, offset);
    offset += bytes.length;
  }
  return raw;
}

export function encodeBlock(raw: Uint8Array): Buffer {
  const compressed = zstdCompressSync(raw, { params: { [constants.ZSTD_c_compressionLevel]: 1 } });
  const block = Buffer.allocUnsafe(BLOCK_HEADER_BYTES + compressed.length);
  block.writeUInt32BE(compressed.length, 0);
  block.writeUInt32BE(raw.length, 4);
  block.set(compressed, BLOCK_HEADER_BYTES);
  return block;
}

/** The block at `position` and the position after it, or `undefined` if no sound block is there. */
export function readBlock(fd: number, position: number): { raw: Buffer; end: number } | undefined {
  const header = readAt(fd, position, BLOCK_HEADER_BYTES);
  if (header.length < BLOCK_HEADER_BYTES) return undefined;
  const [storedBytes, rawBytes] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  if (rawBytes === 0 || rawBytes > MAX_BLOCK_BYTES || storedBytes > 2 * rawBytes + 64) return undefined;
  const stored = readAt(fd, position + BLOCK_HEADER_BYTES, storedBytes);
  try {
    const raw = zstdDecompressSync(stored, { maxOutputLength: rawBytes, chunkSize: rawBytes + 64 });
    return raw.length === rawBytes ? { raw, end: position + BLOCK_HEADER_BYTES + storedBytes } : undefined;
  } catch {
    return undefined;
  }
}

export function objectAt(raw: Buffer, offset: number): Buffer | undefined {
  const start = offset + LENGTH_BYTES;
  if (start > raw.length) return undefined;
  const end = start + raw.readUInt32BE(offset);
  return end <= raw.length ? raw.subarray(start, end) : undefined;
}

export function* objectsIn(raw: Buffer): Generator<Buffer> {
  let offset = 0;
  for (let bytes = objectAt(raw, offset); bytes; bytes = objectAt(raw, offset)) {
    yield bytes;
    offset += LENGTH_BYTES + bytes.length;
  }
}
