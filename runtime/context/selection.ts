import { baseName } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import type { ContextBundle, ContextItem, OmissionReason } from '../contracts/context.ts';
import type { CataloguedDocument } from '../projection/catalogue.ts';
import type { PassageAt, SearchIndex } from '../projection/search-index.ts';
import type { RankedPassage } from '../search/passages.ts';
import { rounded } from '../search/ranking.ts';
import { titleOf } from '../sources/find-source.ts';
import { locatorOf } from '../sources/locator.ts';
import { itemOf, shortened } from './items.ts';
import { TakenTexts } from './near-duplicates.ts';
import type { NoteToQuote } from './notes.ts';
import type { Profile } from './profiles.ts';
import { type Surrounding, surroundingsOf } from './surroundings.ts';
import { tokensInJson } from './tokens.ts';

export interface Brief {
  index: SearchIndex;
  objects: Objects;
  task: string;
  profile: Profile;
  /** The importance of each term of the task. */
  worth: Map<string, number>;
  /** Whether the filters let a passage be quoted beside a match. */
  admits(passage: number): boolean;
  /** The notes that govern the task's files, most relevant first. */
  notes: NoteToQuote[];
}

/** No item is smaller than its locator and labels. */
const LEAST_ITEM = 110;
/** A match that does not fit is cut down to the room left, if that is at least this. The best match always is. */
const LEAST_CUT_ITEM = 250;
/** Parents and neighbours together take at most this share of the room. */
const SURROUNDINGS_SHARE = 0.25;
/** Governing notes take at most this share, unless the task matches nothing. */
const NOTES_SHARE = 0.6;
const MAX_NOTE_PASSAGES = 50;

const citationFor = ({ path, title }: CataloguedDocument) => ({
  title: titleOf(path, title),
  locator: locatorOf(path),
});

/** A task that names a source may fill the bundle from it. */
function isNamedIn(task: string, { path, title }: CataloguedDocument): boolean {
  const names = [baseName(path), ...(title?.includes(' ') ? [title] : [])];
  return names.some((name) => task.toLowerCase().includes(name.toLowerCase()));
}

/** Packs the best passages into a number of tokens, and remembers why it passed over others. */
export class Selection {
  readonly reasons = new Map<number, OmissionReason>();
  readonly #brief: Brief;
  readonly #room: number;
  /** By passage. `rank` is that of the match which brought it. */
  readonly #taken = new Map<number, { rank: number; item: ContextItem }>();
  readonly #spentOn = new Map<CataloguedDocument, number>();
  readonly #texts = new TakenTexts();
  #spent = 0;
  #spentOnSurroundings = 0;

  private constructor(brief: Brief, room: number) {
    this.#brief = brief;
    this.#room = room;
  }

  /** `matches` are best first. A source is held to its share until every other has had its turn. */
  static async pack(brief: Brief, matches: RankedPassage[], room: number): Promise<Selection> {
    const selection = new Selection(brief, room);
    await selection.#takeNotes(matches.length > 0 ? room * NOTES_SHARE : room);
    for (const { copies } of matches) for (const { passage } of copies) selection.reasons.set(passage, 'duplicate');
    const surroundings = await surroundingsOf(brief.index, matches.slice(0, brief.profile.expanded));
    const matched = new Map(matches.map((match) => [match.passage, match]));

    for (const [rank, match] of matches.entries()) {
      if (selection.#hasHadItsShare(match.document)) selection.reasons.set(match.passage, 'diversity');
      else await selection.#takeMatch(match, rank);
      if (!selection.has(match.passage)) continue;
      for (const surrounding of surroundings.get(match.passage) ?? []) {
        await selection.#takeSurrounding(surrounding, rank, matched.get(surrounding.at.passage));
      }
    }
    for (const [rank, match] of matches.entries()) {
      if (selection.reasons.get(match.passage) === 'diversity') await selection.#takeMatch(match, rank);
    }
    return selection;
  }

  get spent(): number {
    return this.#spent;
  }

  get items(): ContextItem[] {
    return [...this.#taken.values()].sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }

  /** Best first. */
  get sources(): CataloguedDocument[] {
    return [...this.#spentOn.keys()];
  }

  get citations(): ContextBundle['citations'] {
    return this.sources.map(citationFor);
  }

  has(passage: number): boolean {
    return this.#taken.has(passage);
  }

  #hasHadItsShare(document: CataloguedDocument): boolean {
    const { profile, task } = this.#brief;
    return (this.#spentOn.get(document) ?? 0) > profile.sourceShare * this.#room && !isNamedIn(task, document);
  }

  #citationCost(document: CataloguedDocument): number {
    return this.#spentOn.has(document) ? 0 : tokensInJson(citationFor(document));
  }

  /** No word costs less than a token, so most passages that cannot fit are never read. */
  #mayFit({ passage }: PassageAt, room: number): boolean {
    return LEAST_ITEM + (this.#brief.index.catalogue.columns.lengths[passage] ?? 0) <= room;
  }

  #take(at: PassageAt, rank: number, item: ContextItem): number {
    const cost = tokensInJson(item) + this.#citationCost(at.document);
    this.#taken.set(at.passage, { rank, item });
    this.#spentOn.set(at.document, (this.#spentOn.get(at.document) ?? 0) + cost);
    this.#texts.add(item.text);
    this.#spent += cost;
    return cost;
  }

  /**
   * A note is quoted from the section that sums it up, and then from its start. What one leaves of its part of `room`
   * goes to those after it.
   */
  async #takeNotes(room: number): Promise<void> {
    const { notes, index, objects } = this.#brief;
    for (const [position, { document, summarySection }] of notes.entries()) {
      const free = room - this.#spent;
      let left = Math.min(free, Math.max(free / (notes.length - position), 2 * LEAST_CUT_ITEM));
      const count = Math.min(document.end - document.first, left < LEAST_ITEM ? 0 : MAX_NOTE_PASSAGES);
      const passages = await index.passages(Array.from({ length: count }, (_, offset) => document.first + offset));
      const sumsUp = (at: PassageAt) => at.headingPath.at(-1)?.toLowerCase() === summarySection.toLowerCase();
      for (const at of passages.sort((a, b) => Number(sumsUp(b)) - Number(sumsUp(a)))) {
        const { text, spans } = await objects.read(at.chunk);
        if (spans.every(([kind]) => kind === 'front-matter' || kind === 'heading')) continue;
        const item = shortened(itemOf('note', at, text), at, left - this.#citationCost(document));
        if (item) left -= this.#take(at, position - notes.length, item);
        if (!item || item.truncated) break;
      }
    }
  }

  async #takeMatch(match: RankedPassage, rank: number): Promise<void> {
    if (this.has(match.passage)) return;
    const room = this.#room - this.#spent - this.#citationCost(match.document);
    const mayCut = room >= LEAST_CUT_ITEM || rank === 0;
    if (!mayCut && !this.#mayFit(match, room)) return;
    const { text } = await this.#brief.objects.read(match.chunk);
    if (this.#texts.hasLike(text)) {
      this.reasons.set(match.passage, 'duplicate');
      return;
    }
    const item = shortened(itemOf('match', match, text, rounded(match.score)), match, room, this.#brief.worth);
    if (item && (mayCut || !item.truncated)) this.#take(match, rank, item);
  }

  async #takeSurrounding({ role, at }: Surrounding, rank: number, match: RankedPassage | undefined): Promise<void> {
    const room = Math.min(this.#room - this.#spent, SURROUNDINGS_SHARE * this.#room - this.#spentOnSurroundings);
    if (this.has(at.passage) || !this.#brief.admits(at.passage) || !this.#mayFit(at, room)) return;
    const { text } = await this.#brief.objects.read(at.chunk);
    const item = itemOf(role, at, text, match && rounded(match.score));
    if (tokensInJson(item) <= room && !this.#texts.hasLike(text))
      this.#spentOnSurroundings += this.#take(at, rank, item);
  }
}
