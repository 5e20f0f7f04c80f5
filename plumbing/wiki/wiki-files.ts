import fs from 'node:fs';
import { join } from 'node:path';
import { compareText, joinPath } from '../../objects/names.ts';
import { ifPresent } from '../../objects/store/disk.ts';
import { isNeverSource } from '../compiler/discovery/exclusions.ts';
import { settingsText } from '../compiler/settings-file.ts';
import { type Article, citationsOf, parseArticle, type Reference, renderArticle, slugOf } from './article.ts';
import { CONCEPTS_FILE, renderConcepts } from './concepts.ts';
import { commit, digestOf, type FileChange } from './journal.ts';
import { citedForm } from './line.ts';
import { ArticleNames, relatedTo } from './links.ts';
import { type CompileRecord, damagedRecord, parseRecord, RECORD_FILE, renderRecord } from './record.ts';
import type { WikiFolder } from './settings.ts';
import type { Sources } from './sources.ts';

const DEPRECATED_FOLDER = '.deprecated';

/** The wiki as it is, or as it is about to be. */
export interface Draft {
  articles: Article[];
  /** Soft-deleted since the files were read. */
  deprecated: Article[];
  /** The names at the top of the folder, in lower case. A new article takes none of them. */
  taken: ReadonlySet<string>;
}

interface Stored {
  text: string;
  digest: string | null;
  hasCarriageReturns: boolean;
}

function markdownFiles(absolute: string, within = ''): string[] {
  const entries = ifPresent(() => fs.readdirSync(join(absolute, within), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const file = joinPath(within, entry.name);
    if (entry.name.startsWith('.') || isNeverSource(file, entry.name)) return [];
    if (entry.isDirectory()) return markdownFiles(absolute, file);
    return entry.isFile() && /\.md$/i.test(file) ? [file] : [];
  });
}

/** Follows each reference to where its chunk stands now, and restores any that a line cites and the list has lost. */
async function withCurrentReferences(article: Article, sources: Sources): Promise<Article> {
  const references = new Map<string, Reference>();
  for (const reference of article.references) {
    const cited = citedForm(reference.id);
    references.set(cited, { ...reference, ...(await sources.locate(cited, reference.path)) });
  }
  for (const { chunk, confidence } of citationsOf(article)) {
    const place = references.has(chunk) ? undefined : await sources.locate(chunk);
    if (place) references.set(chunk, { ...place, confidence });
  }
  return { ...article, references: [...references.values()] };
}

/** The wiki folder at one moment. Saving refuses to write over a file that has changed since. */
export class WikiFiles {
  readonly folder: WikiFolder;
  readonly #stored = new Map<string, Stored>();
  readonly #articles: Article[] = [];

  private constructor(folder: WikiFolder) {
    this.folder = folder;
  }

  static async read(folder: WikiFolder, sources?: Sources): Promise<WikiFiles> {
    const wiki = new WikiFiles(folder);
    for (const file of markdownFiles(folder.absolute).sort(compareText)) {
      const article = await parseArticle(file, (await wiki.#load(file)) ?? '');
      wiki.#articles.push(sources ? await withCurrentReferences(article, sources) : article);
    }
    for (const file of [RECORD_FILE, CONCEPTS_FILE]) await wiki.#load(file);
    return wiki;
  }

  async #load(file: string): Promise<string | undefined> {
    const bytes = ifPresent(() => fs.readFileSync(join(this.folder.absolute, file)));
    if (!bytes) return undefined;
    const text = await settingsText(this.pathOf(file), bytes);
    this.#stored.set(file, {
      text,
      digest: digestOf(bytes),
      hasCarriageReturns: /\r\0?\n/.test(bytes.toString('latin1')),
    });
    return text;
  }

  pathOf(file: string): string {
    return `${this.folder.path}/${file}`;
  }

  get articles(): Article[] {
    return this.#articles;
  }

  draft(): Draft {
    const names = ifPresent(() => fs.readdirSync(this.folder.absolute)) ?? [];
    const taken = new Set(names.map((name) => name.normalize('NFC').toLowerCase()));
    return { articles: this.#articles, deprecated: [], taken };
  }

  /** Throws if the record is damaged, unless `ifDamaged` is given. */
  record(ifDamaged?: CompileRecord): CompileRecord {
    const text = this.#stored.get(RECORD_FILE)?.text;
    const record = text === undefined ? new Map() : (parseRecord(this.pathOf(RECORD_FILE), text) ?? ifDamaged);
    if (record) return record;
    throw damagedRecord(this.pathOf(RECORD_FILE));
  }

  /** Writes the draft with all that is generated from it, atomically. Gives the files that changed. */
  save(draft: Draft, record: CompileRecord): FileChange[] {
    const changes = this.changesFor(draft, record);
    commit(this.folder, changes);
    return changes;
  }

  changesFor({ articles, deprecated }: Draft, record: CompileRecord): FileChange[] {
    if (articles.length + deprecated.length + record.size + this.#stored.size === 0) return [];
    const names = new ArticleNames(articles);
    const render = (article: Article) => renderArticle(article, relatedTo(article, names));
    const stamp = new Date().toISOString().replace(/[-:.]/g, '');
    const isTouched = (article: Article) => article.modelWritten || !this.#articles.includes(article);
    const written = articles.filter(isTouched).flatMap((article) => this.#change(article.file, render(article)));
    return [
      // The opening comment keeps the file out of every build.
      ...deprecated.flatMap((article) => {
        const file = `${DEPRECATED_FOLDER}/${slugOf(article)}-${stamp}.md`;
        return this.#change(file, `<!-- lorepack: deprecated wiki article -->\n${render(article)}`);
      }),
      ...written.filter(({ before }) => before === null),
      ...written.filter(({ before }) => before !== null),
      ...deprecated.flatMap(({ file }) => this.#change(file, null)),
      ...this.#change(CONCEPTS_FILE, renderConcepts(articles, this.#stored.get(CONCEPTS_FILE)?.text)),
      ...this.#change(RECORD_FILE, renderRecord(record)),
    ];
  }

  #change(file: string, text: string | null): FileChange[] {
    const stored = this.#stored.get(file);
    if ((stored?.text.trimEnd() ?? null) === (text?.trimEnd() ?? null)) return [];
    const after = text !== null && stored?.hasCarriageReturns ? text.replaceAll('\n', '\r\n') : text;
    return [{ file, before: stored?.digest ?? null, after }];
  }
}
