import { encodeValue, MAX_OBJECT_BYTES } from './codec.ts';
import { LoreError } from './errors.ts';
import { type Hasher, type Kind, Link } from './link.ts';
import type { LoreObject } from './object.ts';

export interface EncodedObject {
  kind: Kind;
  id: string;
  bytes: Uint8Array;
}

export interface ObjectWriter {
  /** Write children before their parents. Writing an object twice is harmless. */
  write<O extends LoreObject>(object: O): Link<O['type']>;
}

/** A writer that encodes each object and hands it to `keep`. */
export function objectWriter(hash: Hasher, keep: (encoded: EncodedObject, object: LoreObject) => void): ObjectWriter {
  return {
    write<O extends LoreObject>(object: O) {
      const bytes = encodeValue(object);
      if (bytes.length > MAX_OBJECT_BYTES) {
        throw new LoreError(
          'LORE_E_LIMIT_EXCEEDED',
          `A ${object.type} object would take ${bytes.length} bytes, and the limit is ${MAX_OBJECT_BYTES}.`,
          'Split the file, or leave it out in .loreignore.',
        );
      }
      const id = hash(bytes);
      keep({ kind: object.type, id, bytes }, object);
      return new Link<O['type']>(object.type, id);
    },
  };
}
