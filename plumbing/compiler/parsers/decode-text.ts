import type { ParseWarning } from '../../../objects/kinds/artifact.ts';
import { UnreadableFile } from './parser.ts';

export interface DecodedText {
  /** Without its byte order mark, and not yet normalised. */
  text: string;
  warnings: ParseWarning[];
}

const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

/** Decodes by `encoding` (from a rule) if given, and otherwise by what the bytes show. */
export async function decodeText(bytes: Uint8Array, encoding?: string, _declared?: string): Promise<DecodedText> {
  if (encoding === undefined && !bytes.includes(0)) {
    try {
      return { text: strictUtf8.decode(bytes), warnings: [] };
    } catch {
      // Not UTF-8: the slower path below decides.
    }
  }
  const { default: iconv } = await import('iconv-lite');
  const marked = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : undefined;
  const known = marked ?? encoding;
  if (known) return { text: iconv.decode(bytes, known), warnings: [] };
  if (bytes.includes(0)) throw new UnreadableFile('binary', 'it holds binary data');
  const message = 'The file is not UTF-8, and was read as windows-1252. A rule can name its encoding.';
  return { text: iconv.decode(bytes, 'windows-1252'), warnings: [{ code: 'encoding-guessed', message }] };
}
