import type { JsonMap } from '../../../objects/kinds/fields.ts';
import type { Place } from '../../../objects/kinds/node.ts';
import { shortTime } from '../../../runtime/transcripts/time.ts';
import { decodeText } from '../parsers/decode-text.ts';
import { markdownBlocks } from '../parsers/markdown-blocks.ts';
import type { Parser, Passage } from '../parsers/parser.ts';
import { Conversation, type Turn } from './conversation.ts';
import type { TranscriptOptions } from './format.ts';

const SPEAKERS = { user: 'User', assistant: 'Assistant', tool: 'Tool', summary: 'Summary' };

export const optionsOf = (options: JsonMap): TranscriptOptions => ({ toolOutput: options.toolOutput === true });

/** Agents write UTF-8, but a copy made in PowerShell is UTF-16. */
export const isWideText = (start: Uint8Array): boolean =>
  /^(?:\xff\xfe|\xfe\xff|\{\0.\0|\0\{\0)/.test(String.fromCharCode(...start.subarray(0, 4)));

/** The files come last, so that the chunks above them stay as they are while the turn grows. */
export function passageOf({ number, role, time, texts, read, edited }: Turn): Passage & { place: Place } {
  const when = time === undefined ? '' : `, ${shortTime(time)}`;
  const files = Object.entries({ Read: read, Edited: edited })
    .filter(([, paths]) => paths.length > 0)
    .map(([label, paths]) => `${label}: ${paths.join(', ')}`);
  const text = `${[`${SPEAKERS[role]}${when}:`, ...texts, ...files].join('\n\n')}\n\n`;
  const attributes = {
    role,
    ...(time !== undefined && { time }),
    ...(read.length > 0 && { read }),
    ...(edited.length > 0 && { edited }),
  };
  // A heading in a reply opens no section, since that would run on over the turns after it.
  const blocks = markdownBlocks(text).map(({ kind, line }) => ({ kind, line }));
  return { text, blocks, place: { kind: 'turn', number, attributes } };
}

/** Reads a whole transcript at once. `compileTranscript` makes the same objects, and can resume. */
export const parseTranscript: Parser = async ({ bytes, options }) => {
  const decoded = isWideText(bytes) ? await decodeText(bytes) : undefined;
  const lines = decoded ? Buffer.from(decoded.text) : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const passages: Passage[] = [];
  const conversation = new Conversation(optionsOf(options), (turn) => passages.push(passageOf(turn)));
  const parsed = conversation.finish(lines.subarray(conversation.read(lines)));
  return { ...parsed, passages, warnings: [...(decoded?.warnings ?? []), ...parsed.warnings] };
};
