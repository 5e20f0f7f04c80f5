import type { ParseWarning } from '../../../objects/kinds/artifact.ts';

export interface DecodedText {
  /** Without its byte order mark, and not yet normalised. */
  text: string;
  warnings: ParseWarning[];
}

const strictUtf8 = new TextDecoder('utf-8', { fatal: true });
/** ISO-2022-JP is valid UTF-8 too, and differs only by this escape. */
const JAPANESE_ESCAPE = '\x1b$B';

function plainUtf8(bytes: Uint8Array): string | undefined {
  try {
    const text = strictUtf8.decode(bytes);
    return text.includes('\0') || text.includes(JAPANESE_ESCAPE) ? undefined : text;
  } catch {
    return undefined;
  }
}

/**
 * Decodes by the first of: a byte order mark, `encoding` (from a rule), valid UTF-8, `declared` (by the file itself),
 * and a guess. Whatever is guessed or replaced gives a warning.
 */
export async function decodeText(bytes: Uint8Array, encoding?: string, declared?: string): Promise<DecodedText> {
  const text = encoding === undefined ? plainUtf8(bytes) : undefined;
  if (text !== undefined) return { text, warnings: [] };
  const { decodeOther } = await import('./encodings/decode-other.ts');
  return decodeOther(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), encoding, declared);
}
