import type { LoreRuntime } from '../../runtime/runtime.ts';
import { STOP_WORDS } from '../../runtime/text/stop-words.ts';
import { wordsOf } from '../../runtime/text/words.ts';
import type { Repository } from '../repository.ts';
import { checkpoint, type Task } from '../task.ts';
import { type Article, citationsOf, type Reference } from './article.ts';
import type { FileChange } from './journal.ts';
import { citedForm, isClaim, withCitations } from './line.ts';
import { repairedRecord } from './record.ts';
import { plainQuery } from './search.ts';
import type { WikiFolder } from './settings.ts';
import { takeSnapshot } from './snapshot.ts';
import { Sources } from './sources.ts';
import { WikiFiles } from './wiki-files.ts';

/** A line needs this many words of substance, and a passage this share of them, to be taken as its source. */
const LEAST_WORDS = 3;
const LEAST_SHARE = 0.8;

export interface RegenerateOptions extends Task {
  /** Also make the record of what was compiled again, from what the articles cite. */
  repair?: boolean;
  /** Also look for the sources of articles that cite none. */
  backfill?: boolean;
  dryRun?: boolean;
}

async function findSource(runtime: LoreRuntime, folder: string, text: string): Promise<Reference | undefined> {
  const words = wordsOf(text);
  const terms = new Set(words.filter(({ folded }) => !STOP_WORDS.has(folded)).map(({ term }) => term));
  if (terms.size < LEAST_WORDS) return undefined;
  const phrase = ` ${words.map(({ folded }) => folded).join(' ')} `;
  const { hits } = await runtime.search({ query: plainQuery(text), limit: 5, filters: { paths: [`!./${folder}`] } });
  const found = hits.flatMap((hit): Reference | [] => {
    if (hit.modelWritten) return [];
    const theirs = wordsOf(hit.text);
    const place = { id: hit.id, path: hit.locator.relativePath };
    if (` ${theirs.map(({ folded }) => folded).join(' ')} `.includes(phrase))
      return { ...place, confidence: 'extracted' };
    const shared = new Set(theirs.map(({ term }) => term).filter((term) => terms.has(term)));
    return shared.size >= LEAST_SHARE * terms.size ? { ...place, confidence: 'inferred' } : [];
  });
  return found.find(({ confidence }) => confidence === 'extracted') ?? found[0];
}

/** Adds a citation, and no seal, to each line that a passage holds word for word or nearly so. */
async function backfilled(article: Article, runtime: LoreRuntime, folder: string): Promise<Article> {
  if (citationsOf(article).length > 0) return article;
  const references = new Map(article.references.map((reference) => [reference.id, reference]));
  const body = [];
  for (const line of article.body) {
    // A comment after a table's row would become a cell of it.
    const canCite = isClaim(line) && !line.text.trimStart().startsWith('|');
    const source = canCite ? await findSource(runtime, folder, line.text) : undefined;
    if (source) references.set(source.id, source);
    body.push(source ? withCitations(line, [{ chunk: citedForm(source.id), confidence: source.confidence }]) : line);
  }
  return body.some(({ citations }) => citations.length > 0)
    ? { ...article, body, references: [...references.values()] }
    : article;
}

/** Makes Related, References and `concepts.json` again, with no model. The caller holds the wiki's lock. */
export async function regenerate(
  repository: Repository,
  folder: WikiFolder,
  options: RegenerateOptions,
): Promise<FileChange[]> {
  const { build, runtime } = await takeSnapshot(repository, options);
  const wiki = await WikiFiles.read(folder, await Sources.of(repository.objects, build, folder.path));
  const record = options.repair ? repairedRecord(wiki.record(new Map()), wiki.articles) : wiki.record();
  const articles: Article[] = [];
  for (const article of wiki.articles) {
    articles.push(options.backfill ? await backfilled(article, runtime, folder.path) : article);
    await checkpoint(options);
  }
  const draft = { ...wiki.draft(), articles };
  return options.dryRun ? wiki.changesFor(draft, record) : wiki.save(draft, record);
}
