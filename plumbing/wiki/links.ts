import { compareText } from '../../objects/names.ts';
import { pathFrom } from '../../runtime/notes/names.ts';
import { type WikiLink, wikiLinks } from '../../runtime/notes/wiki-links.ts';
import { type Article, slugOf } from './article.ts';
import type { Line } from './line.ts';
import { aliasesOfTitle, isLowSignal, slugify } from './names.ts';

/** Finds articles by name, whatever its case and punctuation. A file name wins over a title, and that over an alias. */
export class ArticleNames {
  readonly #byFile: Map<string, Article>;
  readonly #tiers: Map<string, Set<Article>>[];

  constructor(articles: Article[]) {
    this.#byFile = new Map(articles.map((article) => [article.file, article]));
    const tier = (namesOf: (article: Article) => string[]) => {
      const index = new Map<string, Set<Article>>();
      for (const article of articles) {
        for (const key of namesOf(article).map(slugify))
          index.set(key, (index.get(key) ?? new Set<Article>()).add(article));
      }
      index.delete('');
      return index;
    };
    this.#tiers = [
      tier((article) => [slugOf(article), article.file.replace(/\.md$/i, '')]),
      tier(({ title }) => [title]),
      tier(({ aliases }) => aliases),
      tier(({ title }) => aliasesOfTitle(title)),
    ];
  }

  /** `from` is the file that a relative link starts at. */
  find(target: string, from = ''): Article[] {
    const name = target.replace(/\.md$/i, '');
    const exact = this.#byFile.get(
      `${name.startsWith('file:') ? pathFrom(from, name.slice('file:'.length)) : name}.md`,
    );
    if (exact || name.startsWith('file:')) return exact ? [exact] : [];
    const key = slugify(name);
    return [...(this.#tiers.find((index) => index.has(key))?.get(key) ?? [])];
  }

  /** The article that `target` means, if it means exactly one. */
  resolve(target: string, from?: string): Article | undefined {
    const found = this.find(target, from);
    return found.length === 1 ? found[0] : undefined;
  }
}

/** As `find`, for a wiki in `folder`, with every path from the project's root. */
export function articlePathsFor(names: ArticleNames, folder: string, target: string, from: string): string[] {
  const prefix = `${folder}/`;
  const isRelative = target.startsWith('file:');
  const path = isRelative ? pathFrom(from, target.slice('file:'.length)) : target;
  if (isRelative && !path.startsWith(prefix)) return [];
  const within = path.startsWith(prefix) ? path.slice(prefix.length) : path;
  return names.find(isRelative ? `file:${within}` : within).map(({ file }) => prefix + file);
}

/** The links in these lines that carry a meaning, each with its line in the file. */
export const linksInLines = (lines: Line[]): WikiLink[] =>
  lines
    .filter(({ isCode }) => !isCode)
    .flatMap(({ text, number }) => wikiLinks(text.trimStart()).map(({ target }) => ({ target, line: number })))
    .filter(({ target }) => !isLowSignal(target));

/** What the body links to: each article once, by its file name, and the rest as it is written. */
export function relatedTo(article: Article, names: ArticleNames): string[] {
  const related = linksInLines(article.body).flatMap(({ target }) => {
    const found = names.resolve(target, article.file);
    if (found?.file === article.file) return [];
    return found && names.resolve(slugOf(found)) === found ? slugOf(found) : target;
  });
  return [...new Set(related)].sort(compareText);
}
