import type { LoreError } from '../../../objects/errors.ts';
import type { Kind } from '../../../objects/link.ts';
import type { ParseResult } from './parse-job.ts';

type Parsed = Extract<ParseResult, { outcome: 'parsed' }>;

/** A few long values cross to another thread much faster than many short ones, and a buffer crosses uncopied. */
interface JoinedObjects {
  ids: string[];
  kinds: Kind[];
  ends: number[];
  buffer: ArrayBuffer;
}

/** A result on its way from a worker thread. */
export type SentResult = Exclude<ParseResult, Parsed> | (Omit<Parsed, 'objects'> & { objects: JoinedObjects });

export type ParseReply = SentResult | { outcome: 'failed'; error: ReturnType<LoreError['toJSON']> };

export function toSent(result: ParseResult): SentResult {
  if (result.outcome !== 'parsed') return result;
  const { objects } = result;
  const all = new Uint8Array(objects.reduce((sum, { bytes }) => sum + bytes.length, 0));
  let end = 0;
  const ends = objects.map(({ bytes }) => {
    all.set(bytes, end);
    end += bytes.length;
    return end;
  });
  const [ids, kinds] = [objects.map(({ id }) => id), objects.map(({ kind }) => kind)];
  return { ...result, objects: { ids, kinds, ends, buffer: all.buffer } };
}

export function fromSent(sent: SentResult): ParseResult {
  if (sent.outcome !== 'parsed') return sent;
  const { ids, kinds, ends, buffer } = sent.objects;
  const objects = kinds.map((kind, at) => {
    const start = ends[at - 1] ?? 0;
    return { kind, id: ids[at] ?? '', bytes: new Uint8Array(buffer, start, (ends[at] ?? 0) - start) };
  });
  return { ...sent, objects };
}
