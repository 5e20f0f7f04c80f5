import type { ParseWarning } from '../../../objects/kinds/artifact.ts';
import type { SpanKind } from '../../../objects/kinds/chunk.ts';
import type { JsonMap } from '../../../objects/kinds/fields.ts';
import type { Place } from '../../../objects/kinds/node.ts';
import type { SkipCode } from '../../../objects/kinds/tree.ts';
import type { Link } from '../../../objects/link.ts';
import type { ObjectWriter } from '../../../objects/writer.ts';

/** A top-level block. It runs from its line to the next block's, so blank lines belong to the block above. */
export interface Block {
  kind: SpanKind;
  /** From 0, within the passage. */
  line: number;
  /** Opens a section. The title is plain text. */
  heading?: { depth: number; title: string };
}

/**
 * A stretch of normalised text (see `normaliseText`) from one place in the file. The passages, joined with nothing
 * between them, are the artifact's text, so each but the last ends with a line feed. Sections run on across passages.
 */
export interface Passage {
  text: string;
  blocks: Block[];
  place?: Place;
}

export interface Parsed {
  passages: Passage[];
  /** The text is the file's own, line for line. */
  verbatim: boolean;
  /** Only a title that the file declares. Without one, a leading heading serves. */
  title?: string | undefined;
  frontMatter?: JsonMap | undefined;
  /** Whatever was lost or guessed. Messages enter the build ID, so they quote no library and no path. */
  warnings: ParseWarning[];
  tables?: { link: Link<'table'>; rowCount: number }[];
}

export interface ParseInput {
  bytes: Uint8Array;
  /** The `read` options of the matching rules that this format takes. */
  options: JsonMap;
  /** For objects that only the parser can make: tables and their rows. */
  objects: ObjectWriter;
}

/**
 * A pure function of its input: no clock, locale, path, `Intl`, `\p{…}` or legacy `TextDecoder`.
 * See lore:decision/0002.
 */
export type Parser = (input: ParseInput) => Parsed | Promise<Parsed>;

/**
 * The bytes cannot be read, on any machine. `broken` fails the build unless broken files are skipped; the other codes
 * skip the file with a warning. Anything else that a parser throws counts as `broken`.
 */
export class UnreadableFile extends Error {
  readonly code: Extract<SkipCode, 'broken' | 'encrypted' | 'no-text' | 'binary'>;

  constructor(code: UnreadableFile['code'], reason: string) {
    super(reason);
    this.code = code;
  }
}

export const pastLimit = (limit: number, what: string): UnreadableFile =>
  new UnreadableFile('broken', `it passes the limit of ${limit} ${what}`);

export const nestsTooDeep = (levels: number, subject = 'it'): UnreadableFile =>
  new UnreadableFile('broken', `${subject} nests deeper than the limit of ${levels} levels`);
