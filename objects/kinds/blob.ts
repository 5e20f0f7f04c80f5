import * as z from 'zod/mini';
import { linkTo } from './fields.ts';

/** An original file's bytes, or the blobs that give them when joined in order. */
export const blobSchema = z.union([
  z.strictObject({ type: z.literal('blob'), bytes: z.custom<Uint8Array>((value) => value instanceof Uint8Array) }),
  z.strictObject({ type: z.literal('blob'), parts: z.array(linkTo('blob')) }),
]);

export type Blob = z.infer<typeof blobSchema>;
