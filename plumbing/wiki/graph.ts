import { LoreError } from '../../objects/errors.ts';
import { isWithin } from '../../objects/names.ts';
import { LinkGraph } from '../../runtime/notes/link-graph.ts';
import type { Workspace } from '../notes/workspace.ts';
import { linesOf } from './article.ts';
import { ArticleNames, articlePathsFor, linksInLines } from './links.ts';
import { isLowSignal } from './names.ts';
import type { WikiFiles } from './wiki-files.ts';

/** One `[[link]]`, with the paths of all that it could mean. */
export interface WrittenLink {
  from: string;
  line: number;
  target: string;
  found: string[];
}

/** Articles and notes as one graph over their paths. A link looks among its own kind first. */
export class WikiGraph {
  readonly articleLinks: WrittenLink[];
  readonly edges: LinkGraph<string>;
  readonly #wiki: WikiFiles;
  readonly #notes: Workspace;
  readonly #names: ArticleNames;

  constructor(wiki: WikiFiles, notes: Workspace) {
    this.#wiki = wiki;
    this.#notes = notes;
    this.#names = new ArticleNames(wiki.articles);
    this.articleLinks = wiki.articles.flatMap((article) =>
      linksInLines(linesOf(article)).map((link) => {
        const from = wiki.pathOf(article.file);
        return { from, ...link, found: this.#find(link.target, from) };
      }),
    );
    const noteLinks = notes.notebook.notes
      .filter(({ path }) => !isWithin(path, wiki.folder.path))
      .flatMap((note) => notes.linksOf(note))
      .filter(({ target }) => !isLowSignal(target))
      .map(({ from, target }) => ({ from: from.path, found: this.#find(target, from.path) }));
    this.edges = new LinkGraph(
      [...this.articleLinks, ...noteLinks].flatMap(({ from, found: [to, ...others] }) =>
        to === undefined || to === from || others.length > 0 ? [] : { from, to },
      ),
    );
  }

  #find(target: string, from: string): string[] {
    const folder = this.#wiki.folder.path;
    const articles = articlePathsFor(this.#names, folder, target, from);
    const notes = this.#notes.notebook.names.find(target, from).map(({ path }) => path);
    const [own, other] = isWithin(from, folder) ? [articles, notes] : [notes, articles];
    return own.length > 0 ? own : other;
  }

  /** The path of the article or note that a person named. */
  require(typed: string): string {
    const [only, ...others] = this.#find(typed.replace(/^\[\[|\]\]$/g, ''), this.#wiki.pathOf(''));
    if (only === undefined) {
      const step = `Use a name, title or alias from ${this.#wiki.pathOf('concepts.json')}.`;
      throw new LoreError('LORE_E_NOT_FOUND', `No article or note is named "${typed}".`, step);
    }
    if (others.length === 0) return only;
    const message = `"${typed}" could mean ${[only, ...others].join(' or ')}.`;
    throw new LoreError('LORE_E_AMBIGUOUS_NAME', message, 'Use one of these paths.');
  }
}
