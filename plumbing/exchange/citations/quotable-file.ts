import { type ChunkAt, readLayout } from '../../../objects/document.ts';
import type { Link } from '../../../objects/link.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { Locator } from '../../../runtime/contracts/common.ts';
import { countLineFeeds, linesCovered, locatorOf } from '../../../runtime/sources/locator.ts';
import { headingsOf, type Quotation, withTrimmedLines } from './read-export.ts';

interface Piece extends ChunkAt {
  text: string;
  /** Where it starts in the file's text. */
  offset: number;
}

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** The share of `words` that `text` has too. */
const overlap = (words: Set<string>, text: string): number => {
  const others = wordsOf(text);
  return [...words].filter((word) => others.has(word)).length / Math.max(1, words.size);
};

/** One file of a build, in which to look for quotations. */
export class QuotableFile {
  readonly #path: string;
  readonly #verbatim: boolean;
  readonly #pieces: Piece[];
  readonly #text: string;

  private constructor(path: string, verbatim: boolean, pieces: Piece[]) {
    this.#path = path;
    this.#verbatim = verbatim;
    this.#pieces = pieces;
    this.#text = pieces.map(({ text }) => text).join('');
  }

  static async read(objects: Objects, path: string, link: Link<'artifact'>): Promise<QuotableFile> {
    const artifact = await objects.read(link);
    const pieces: Piece[] = [];
    let offset = 0;
    for (const at of (await readLayout(objects, artifact)).chunks) {
      const text = withTrimmedLines((await objects.read(at.chunk)).text);
      pieces.push({ ...at, text, offset });
      offset += text.length;
    }
    return new QuotableFile(path, artifact.verbatim, pieces);
  }

  /**
   * Every place where the quotation stands: in the chunk that it came from, or as whole lines.
   * Part of a line would not do, since "limit: 10" is part of "limit: 100".
   */
  find({ chunk, text, excerpt }: Quotation): Locator[] {
    const found: Locator[] = [];
    let index = 0;
    for (let start = this.#text.indexOf(text); start >= 0; start = this.#text.indexOf(text, start + 1)) {
      while ((this.#pieces[index + 1]?.offset ?? Infinity) <= start) index++;
      const piece = this.#pieces[index];
      if (!piece) break;
      const end = start + text.length;
      const inChunk = piece.chunk.id === chunk && (excerpt || piece.text.trimEnd() === text);
      const wholeLines = (start === 0 || this.#text[start - 1] === '\n') && this.#endsLine(end);
      const wholeWords = excerpt && [start - 1, end].every((at) => (this.#text[at] ?? '').trim() === '');
      if (inChunk || wholeLines || wholeWords) found.push(this.#locator(piece, start - piece.offset, text));
    }
    return found;
  }

  /** The passage that a quotation has probably become: one with half its words, or else one under its headings. */
  successorOf({ text, headings }: Quotation): Locator | undefined {
    const words = wordsOf(text);
    const [best] = this.#pieces
      .map((piece) => ({
        piece,
        likeness: overlap(words, piece.text) + (headingsOf(piece.headingPath) === headings ? 0.5 : 0),
      }))
      .sort((a, b) => b.likeness - a.likeness);
    return best && best.likeness >= 0.5 ? this.#locator(best.piece, 0, best.piece.text) : undefined;
  }

  #endsLine(at: number): boolean {
    const blankToEnd = /[^\S\n]*(?:\n|$)/y;
    blankToEnd.lastIndex = at;
    return blankToEnd.test(this.#text);
  }

  #locator({ headingPath, place, line, text: whole }: Piece, offset: number, text: string): Locator {
    const cited = offset === 0 && whole.trimEnd() === text ? whole : text;
    const lines = linesCovered(line + countLineFeeds(whole.slice(0, offset)), cited);
    return locatorOf(this.#path, { headingPath, place, lines: this.#verbatim ? lines : undefined });
  }
}
