import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { type DecodeOptions, decode, type EncodeOptions, encode, Token, Tokenizer, Type } from 'cborg';
import { BareLink } from './link.ts';
import { decodePlainPage, encodePlainPage } from './page-codec.ts';

/** No object may be larger. Long content is split over several objects instead. */
export const MAX_OBJECT_BYTES = 32 * 1024 * 1024;

const LINK_TAG = 42;
/** Multibase identity, CIDv1, DAG-CBOR, SHA-256, 32 bytes. */
const CID_PREFIX = '0001711220';

const ENCODING: EncodeOptions = {
  float64: true,
  ignoreUndefinedProperties: true,
  typeEncoders: {
    Object: (value: unknown) =>
      value instanceof BareLink
        ? [new Token(Type.tag, LINK_TAG), new Token(Type.bytes, hexToBytes(CID_PREFIX + value.id))]
        : null,
    undefined: () => {
      throw new TypeError('DAG-CBOR cannot hold undefined');
    },
    number: (value: number) => {
      if (!Number.isFinite(value)) throw new TypeError(`DAG-CBOR cannot hold ${value}`);
      return null;
    },
  },
};

const DECODING: DecodeOptions = {
  strict: true,
  allowIndefinite: false,
  allowUndefined: false,
  allowNaN: false,
  allowInfinity: false,
  allowBigInt: false,
  rejectDuplicateMapKeys: true,
  tags: { [LINK_TAG]: (content) => decodeLink(content()) },
};

function decodeLink(content: unknown): BareLink {
  const cid = content instanceof Uint8Array ? bytesToHex(content) : '';
  if (cid.length !== CID_PREFIX.length + 64 || !cid.startsWith(CID_PREFIX)) {
    throw new TypeError('a link is not a CIDv1 of DAG-CBOR and SHA-256');
  }
  return new BareLink(cid.slice(CID_PREFIX.length));
}

/** Canonical DAG-CBOR. Properties that are `undefined` are left out. */
export const encodeValue = (value: unknown): Uint8Array => encodePlainPage(value) ?? encode(value, ENCODING);

/** Accepts some encodings that are not canonical: check bytes from outside with `isCanonical` too. */
export const decodeValue = (bytes: Uint8Array): unknown => decodePlainPage(bytes) ?? decode(bytes, DECODING);

/** Whether `bytes` hold more than `limit` data items. One byte can decode to a value that takes fifty in memory. */
export function hasMoreItems(bytes: Uint8Array, limit: number): boolean {
  if (bytes.length <= limit) return false;
  const tokens = new Tokenizer(bytes, DECODING);
  for (let count = 0; count < limit && !tokens.done(); count++) tokens.next();
  return !tokens.done();
}

/** Whether `bytes` are the one encoding of `value`, which rules out unsorted keys and invalid UTF-8. */
export function isCanonical(bytes: Uint8Array, value: unknown): boolean {
  const again = encodeValue(value);
  if (again.length !== bytes.length) return false;
  for (let index = 0; index < bytes.length; index++) if (again[index] !== bytes[index]) return false;
  return true;
}

/** Every link inside `value` that is an instance of `type`, in order. Needs no knowledge of the object's kind. */
export function linksIn<L extends BareLink>(value: unknown, type: new (...args: never[]) => L): L[] {
  const found: L[] = [];
  const visit = (item: unknown): void => {
    if (typeof item !== 'object' || item === null || item instanceof Uint8Array) return;
    if (item instanceof type) found.push(item);
    else for (const child of Array.isArray(item) ? item : Object.values(item)) visit(child);
  };
  visit(value);
  return found;
}
