import { type Article, citationsOf, linesOf, newArticle, type Reference, slugOf } from './article.ts';
import { BodyEdit } from './body-edit.ts';
import { citedForm, type Line } from './line.ts';
import { BadReply } from './model/endpoint.ts';
import type { Operation } from './model/replies.ts';
import { slugify } from './names.ts';
import type { ChunkPlace } from './sources.ts';
import type { Draft } from './wiki-files.ts';
import { citationsIn, plainText, writtenLines } from './written-lines.ts';

const MOST_TITLE_CHARACTERS = 120;

/** What the model saw, and so all that its reply may touch or cite. */
export interface Shown {
  articles: Article[];
  passages: ChunkPlace[];
  /** The cited chunks that the source no longer holds. */
  outdated: ReadonlySet<string>;
}

export interface Applied {
  draft: Draft;
  /** Lines of people that the reply would have changed. */
  kept: { file: string; text: string }[];
}

function titleOf(written: string): string {
  const title = plainText(written);
  if (slugify(title) === '') throw new BadReply(`the title ${JSON.stringify(title.slice(0, 40))} has no word in it`);
  if (title.length > MOST_TITLE_CHARACTERS)
    throw new BadReply(`a title is over ${MOST_TITLE_CHARACTERS} characters long`);
  return title;
}

/** One reply on its way into a draft. */
class Application {
  readonly #draft: Draft;
  readonly #shown: Shown;
  readonly #taken: Set<string>;
  readonly #edits = new Map<Article, BodyEdit>();
  readonly #deleted = new Set<Article>();
  readonly #created: Article[] = [];

  constructor(draft: Draft, shown: Shown) {
    this.#draft = draft;
    this.#shown = shown;
    this.#taken = new Set(draft.taken);
  }

  add(operation: Operation): void {
    if (operation.op === 'create') {
      this.#create(titleOf(operation.title), operation.tags, operation.lines.flatMap(writtenLines));
      return;
    }
    const article = this.#shown.articles.find((one) => slugOf(one) === operation.article);
    if (!article) throw new BadReply(`the article ${operation.article} was not shown`);
    const edit = this.#editOf(article);
    switch (operation.op) {
      case 'replace':
        edit.replace(operation.line, operation.line, writtenLines(operation));
        break;
      case 'replace-range':
        edit.replace(operation.start, operation.end, writtenLines(operation));
        break;
      case 'delete-range':
        edit.replace(operation.start, operation.end, []);
        break;
      case 'insert-after':
        edit.insertAfter(edit.indexOf(operation.line, 0), writtenLines(operation));
        break;
      case 'append-source':
        edit.confirm(operation.start, operation.end, citationsIn(operation));
        break;
      case 'split':
        edit.splitAt(edit.indexOf(operation.line), titleOf(operation.title));
        break;
      case 'soft-delete':
        this.#deleted.add(article);
        break;
    }
  }

  #editOf(article: Article): BodyEdit {
    const edit = this.#edits.get(article) ?? new BodyEdit(article, this.#shown.outdated);
    this.#edits.set(article, edit);
    return edit;
  }

  #newArticle(title: string, tags: string[]): Article {
    const slug = slugify(title);
    let file = `${slug}.md`;
    for (let count = 2; this.#taken.has(file); count++) file = `${slug}-${count}.md`;
    this.#taken.add(file);
    return newArticle(file, title, tags);
  }

  /** A title that has an article already adds to it, since the model cannot be shown every one. */
  #create(title: string, tags: string[], lines: Line[]): void {
    const open = [...this.#draft.articles, ...this.#created].filter(
      (one) => one.modelWritten && !this.#deleted.has(one),
    );
    let article = open.find((one) => [slugOf(one), one.title].map(slugify).includes(slugify(title)));
    if (!article) {
      article = this.#newArticle(title, [...new Set(tags.map(slugify))].filter(Boolean));
      this.#created.push(article);
    }
    this.#editOf(article).insertAfter(article.body.length - 1, lines);
  }

  /** References only grow. A part that is split off starts with those that its lines cite. */
  #withReferences(article: Article, inherited: Reference[]): Article {
    const references = new Map(article.references.map((one) => [citedForm(one.id), one]));
    for (const { chunk, confidence } of citationsOf(article)) {
      const place = [...this.#shown.passages, ...inherited].find(({ id }) => citedForm(id) === chunk);
      if (place && references.get(chunk)?.confidence !== 'extracted') references.set(chunk, { ...place, confidence });
    }
    return { ...article, references: [...references.values()] };
  }

  finish(): Applied {
    const draft: Draft = { articles: [], deprecated: [...this.#draft.deprecated], taken: this.#taken };
    const kept: Applied['kept'] = [];
    for (const before of [...this.#draft.articles, ...this.#created]) {
      const edit = this.#edits.get(before);
      if (!edit) {
        draft.articles.push(before);
        continue;
      }
      const [staying = before, ...parts] = edit.finish().map(({ title, body }) => {
        const article = title === undefined ? before : this.#newArticle(title, before.tags);
        return this.#withReferences({ ...article, body }, before.references);
      });
      const byPeople = linesOf(staying).filter(({ isSealed }) => !isSealed);
      const isGoing = this.#deleted.has(before) || linesOf(staying).length === 0;
      if (isGoing && byPeople.length === 0) draft.deprecated.push(before);
      else draft.articles.push(staying);
      draft.articles.push(...parts.filter(({ body }) => body.length > 0));
      const texts = new Set([...edit.kept, ...(isGoing ? byPeople : [])].map(({ text }) => text));
      kept.push(...[...texts].map((text) => ({ file: before.file, text })));
    }
    return { draft, kept };
  }
}

/** Gives a new draft, or throws `BadReply` if any operation does not fit what was shown. `draft` is not changed. */
export function applyOperations(draft: Draft, operations: Operation[], shown: Shown): Applied {
  const application = new Application(draft, shown);
  for (const operation of operations) application.add(operation);
  return application.finish();
}
