import { MAX_OBJECT_BYTES } from '../../objects/codec.ts';
import { joinObjects, LENGTH_BYTES, objectsIn } from '../../objects/store/pack-format.ts';
import type { EncodedObject } from '../../objects/writer.ts';

/** Archives and remotes both carry objects in runs, each object after its length. No run is larger than this. */
export const MAX_RUN_BYTES = MAX_OBJECT_BYTES + LENGTH_BYTES;

export const joinRun = (batch: EncodedObject[]): Buffer => joinObjects(batch.map(({ bytes }) => bytes));

/** The objects of `run`. Throws `malformed()` where the lengths do not add up. */
export function* splitRun(run: Buffer, malformed: () => Error): Generator<Buffer> {
  let read = 0;
  for (const bytes of objectsIn(run)) {
    if (bytes.length === 0) break;
    read += LENGTH_BYTES + bytes.length;
    yield bytes;
  }
  if (read !== run.length) throw malformed();
}
