import fs from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../objects/names.ts';
import { CONFIG_FILE, DEFAULT_WIKI_FOLDER } from '../compiler/config.ts';
import { normaliseText } from '../compiler/parsers/normalise-text.ts';
import { loadProject } from '../compiler/project.ts';
import type { ArticleFinder, Code } from '../notes/workspace.ts';
import { type Article, parseArticle } from './article.ts';
import { ArticleNames, articlePathsFor } from './links.ts';
import { wikiPathOf } from './settings.ts';

/** Over the articles of the project at `root`, whether `code` is the working tree's or a build's. */
export async function articleFinder(root: string, code: Code): Promise<ArticleFinder> {
  const config = fs.existsSync(join(root, CONFIG_FILE)) ? (await loadProject(root)).config : undefined;
  const folder = wikiPathOf(root, config?.wiki.folder ?? DEFAULT_WIKI_FOLDER);
  const articles: Article[] = [];
  for (const path of await code.paths()) {
    const file = path.slice(folder.length + 1);
    if (!isWithin(path, folder) || !/\.md$/i.test(file) || /(?:^|\/)\./.test(file)) continue;
    const bytes = await code.read(path);
    if (bytes) articles.push(await parseArticle(file, normaliseText(bytes.toString())));
  }
  const names = new ArticleNames(articles);
  return (target, from) => articlePathsFor(names, folder, target, from);
}
