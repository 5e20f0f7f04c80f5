import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Hasher } from './link.ts';

/** For browsers and Workers. On Node, `store/hash.ts` is about ten times faster. */
export const portableHash: Hasher = (bytes) => bytesToHex(sha256(bytes));
