import { type Article, slugOf } from './article.ts';
import { breakAfter, type Citation, type Line, spacedAfter, withCitations } from './line.ts';
import { BadReply } from './model/endpoint.ts';

/** A line in the edited body. `from` is its index before, if it was there. */
interface Placed {
  line: Line;
  from?: number;
}

/** The edits of one reply to one article. Every index is into the body as the model saw it. */
export class BodyEdit {
  readonly article: Article;
  /** Lines of people that an operation would have changed. */
  readonly kept = new Set<Line>();
  readonly #outdated: ReadonlySet<string>;
  readonly #replaced = new Map<number, Line[]>();
  readonly #confirmed = new Map<number, Citation[]>();
  /** By the index that they go before. */
  readonly #inserted = new Map<number, Line[]>();
  readonly #splits = new Map<number, string>();

  /** `outdated` is the cited chunks that the source no longer holds. A line that it confirms drops them. */
  constructor(article: Article, outdated: ReadonlySet<string>) {
    this.article = article;
    this.#outdated = outdated;
  }

  /** Takes a reference such as `¶2`. `¶0`, where it is allowed, gives -1. */
  indexOf(reference: string, least = 1): number {
    const number = Number(reference.slice(1));
    const { length } = this.article.body;
    if (number >= least && number <= length) return number - 1;
    throw new BadReply(`${slugOf(this.article)} has no line ${reference}: it ends at ¶${length}`);
  }

  /** The lines from `start` to `end` that a model may change. */
  #sealedIn(start: string, end: string): number[] {
    const [first, last] = [this.indexOf(start), this.indexOf(end)];
    if (last < first) throw new BadReply(`the range ${start} to ${end} ends before it starts`);
    return this.article.body.slice(first, last + 1).flatMap((line, at) => {
      if (!line.isSealed) this.kept.add(line);
      return line.isSealed ? first + at : [];
    });
  }

  replace(start: string, end: string, lines: Line[]): void {
    for (const [at, index] of this.#sealedIn(start, end).entries()) {
      if (this.#replaced.has(index)) throw new BadReply(`¶${index + 1} of ${slugOf(this.article)} is changed twice`);
      this.#replaced.set(index, at === 0 ? lines : []);
    }
  }

  confirm(start: string, end: string, citations: Citation[]): void {
    for (const index of this.#sealedIn(start, end)) {
      this.#confirmed.set(index, [...(this.#confirmed.get(index) ?? []), ...citations]);
    }
  }

  insertAfter(index: number, lines: Line[]): void {
    const before = breakAfter(this.article.body, index);
    this.#inserted.set(before, [...(this.#inserted.get(before) ?? []), ...lines]);
  }

  splitAt(index: number, title: string): void {
    const start = breakAfter(this.article.body, index - 1);
    if (index === 0 || start >= this.article.body.length || this.#splits.has(start)) {
      throw new BadReply(`a split of ${slugOf(this.article)} at ¶${index + 1} would leave one side empty`);
    }
    this.#splits.set(start, title);
  }

  /** The body that stays, and then each part that is split off, with its title. */
  finish(): { title?: string; body: Line[] }[] {
    const { body } = this.article;
    let part: Placed[] = [];
    const parts: { title?: string; placed: Placed[] }[] = [{ placed: part }];
    const fresh = (lines: Line[] = []) => lines.map((line) => ({ line }));
    for (const [from, line] of body.entries()) {
      part.push(...fresh(this.#inserted.get(from)));
      const title = this.#splits.get(from);
      if (title !== undefined) {
        part = [];
        parts.push({ title, placed: part });
      }
      const replacement = this.#replaced.get(from);
      part.push(
        ...(replacement ? fresh(replacement) : [{ from, line: this.#citing(line, this.#confirmed.get(from)) }]),
      );
    }
    part.push(...fresh(this.#inserted.get(body.length)));
    return parts.map(({ placed, ...rest }) => ({ ...rest, body: spaced(this.#withoutRepeats(placed)) }));
  }

  #citing(line: Line, added: Citation[] | undefined): Line {
    if (!added || !line.isSealed) return line;
    const standing = line.citations.filter(({ chunk }) => !this.#outdated.has(chunk));
    return withCitations(line, [...new Map([...standing, ...added].map((one) => [one.chunk, one])).values()]);
  }

  /** A new line that the article has already only confirms it, so compiling a source twice adds nothing. */
  #withoutRepeats(placed: Placed[]): Placed[] {
    const byText = new Map(placed.filter(({ from }) => from !== undefined).map((one) => [one.line.text, one]));
    return placed.filter((one) => {
      if (one.from !== undefined) return true;
      const twin = byText.get(one.line.text);
      if (!twin) return byText.set(one.line.text, one);
      twin.line = this.#citing(twin.line, one.line.citations);
      return false;
    });
  }
}

/** Lines that were neighbours keep the space between them. */
const spaced = (placed: Placed[]): Line[] =>
  placed.map(({ line, from }, at) => {
    const previous = placed[at - 1];
    const wasHere = from !== undefined && (previous ? previous.from === from - 1 : from === 0);
    return wasHere ? line : spacedAfter(previous?.line, line);
  });
