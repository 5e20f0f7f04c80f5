import * as z from 'zod/mini';
import { count } from './fields.ts';

const SPAN_KINDS = ['paragraph', 'heading', 'list', 'code', 'table', 'quote', 'front-matter', 'other'] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

/** Text of bounded size. Each span is a kind of block and the number of the chunk's lines that it covers. */
export const chunkSchema = z.strictObject({
  type: z.literal('chunk'),
  text: z.string().check(z.minLength(1)),
  spans: z.array(z.tuple([z.enum(SPAN_KINDS), count])),
});

export type Chunk = z.infer<typeof chunkSchema>;
