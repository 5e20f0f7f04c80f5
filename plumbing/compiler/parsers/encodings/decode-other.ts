import { isAscii, isUtf8 } from 'node:buffer';
import { LoreError } from '../../../../objects/errors.ts';
import type { DecodedText } from '../decode-text.ts';
import { UnreadableFile } from '../parser.ts';
import { decode, encodingNamed, ISO_2022_JP, REPLACEMENT } from './codecs.ts';
import { guessEncoding } from './guess.ts';

const SAMPLE_BYTES = 64 * 1024;
const MARKS = Object.entries({
  fffe0000: 'utf-32le',
  '0000feff': 'utf-32be',
  efbbbf: 'utf-8',
  fffe: 'utf-16le',
  feff: 'utf-16be',
});
/** Over bytes read as Latin-1: a run of well-formed sequences, or else one stray byte. */
const UTF8_OR_STRAY =
  /((?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}){1,999})|[\x80-\xff]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: text holds few of these, and binary data many
const CONTROLS = /[\0-\x06\x0e-\x19]/g;

const warned = (text: string, code: string, message: string): DecodedText => ({ text, warnings: [{ code, message }] });

function isBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES);
  return (sample.match(CONTROLS)?.length ?? 0) > 1 + sample.length / 50;
}

function decodeAs(bytes: Buffer, encoding: string): DecodedText {
  const text = decode(bytes, encoding);
  const isWide = /^utf-?(?:16|32)/.test(encoding);
  const isValid = encoding === 'utf-8' ? isUtf8(bytes) : isWide ? bytes.length % 2 === 0 : !text.includes(REPLACEMENT);
  if (isValid && text.isWellFormed()) return { text, warnings: [] };
  return warned(text, 'encoding-invalid', `Some bytes are not valid ${encoding}, and were replaced or left out.`);
}

/** Without a mark, UTF-16 shows in the zero bytes of its spaces, digits and line ends, which all fall on one side. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  let [even, odd] = [0, 0];
  for (let at = 0; at + 1 < sample.length; at += 2) {
    if (sample[at] === 0 && sample[at + 1] !== 0) even++;
    if (sample[at] !== 0 && sample[at + 1] === 0) odd++;
  }
  if (Math.max(even, odd) < 2 + sample.length / 100 || Math.min(even, odd) * 4 > Math.max(even, odd)) return undefined;
  const encoding = odd > even ? 'utf-16le' : 'utf-16be';
  return bytes.length % 2 === 0 && decode(bytes, encoding).isWellFormed() ? encoding : undefined;
}

/** UTF-8 into which another program wrote a few bytes of Windows-1252, or that was cut inside a character. */
function mixedUtf8(bytes: Buffer): DecodedText | undefined {
  let [valid, stray] = [0, 0];
  const text = bytes.toString('latin1').replace(UTF8_OR_STRAY, (found, sequences) => {
    if (sequences) valid += found.length;
    else stray++;
    return Buffer.from(found, 'latin1').toString(sequences ? 'utf8' : 'latin1');
  });
  if (valid < stray * 2) return undefined;
  const mended = text.replace(/[\x80-\x9f]/g, (byte) => decode(Buffer.from(byte, 'latin1'), 'windows-1252'));
  const message = `The file is UTF-8 but for ${stray} of its bytes, which were read as windows-1252.`;
  return warned(mended.replace(/^\ufeff/, ''), 'encoding-mixed', message);
}

function decodeByEvidence(bytes: Buffer, declared: string | undefined): DecodedText {
  const wide = unmarkedUtf16(bytes);
  if (wide) return decodeAs(bytes, wide);
  if (isAscii(bytes)) return decodeAs(bytes, bytes.includes('\x1b$B') ? ISO_2022_JP : 'utf-8');
  if (isUtf8(bytes)) return decodeAs(bytes, 'utf-8');
  if (isBinary(bytes.toString('latin1', 0, SAMPLE_BYTES))) throw new UnreadableFile('binary', 'it holds binary data');
  const named = declared && encodingNamed(declared);
  if (named && !/^(?:utf|ucs|unicode)/.test(named)) return decodeAs(bytes, named);
  const mixed = mixedUtf8(bytes);
  if (mixed) return mixed;
  const guess = guessEncoding(bytes);
  const message = `The file is not UTF-8, and was read as ${guess}. A rule's read.encoding can name another encoding.`;
  return warned(decode(bytes, guess), 'encoding-guessed', message);
}

function encodingOfRule(label: string): string {
  const encoding = encodingNamed(label);
  if (encoding) return encoding;
  throw new LoreError(
    'LORE_E_CONFIG_INVALID',
    `A rule in lore.yaml names the encoding "${label}", which is not known.`,
    'Use a name such as utf-8, utf-16le, windows-1252, shift_jis or gb18030.',
  );
}

/** The part of `decodeText` that plain UTF-8 never needs. */
export function decodeOther(bytes: Buffer, ruled: string | undefined, declared: string | undefined): DecodedText {
  const opening = bytes.toString('hex', 0, 4);
  const named = ruled === undefined ? undefined : encodingOfRule(ruled);
  const known = MARKS.find(([mark]) => opening.startsWith(mark))?.[1] ?? named;
  const decoded = known ? decodeAs(bytes, known) : decodeByEvidence(bytes, declared);
  // A crash or a fixed record size pads text with long runs of zeros.
  if (isBinary(decoded.text.replace(/\0+/g, '\0'))) throw new UnreadableFile('binary', 'it holds binary data');
  if (!decoded.text.includes('\0')) return decoded;
  const warning = { code: 'nul-removed', message: 'NUL characters in the text were left out.' };
  return { text: decoded.text.replaceAll('\0', ''), warnings: [...decoded.warnings, warning] };
}
