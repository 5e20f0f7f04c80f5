import { estimateTokens } from '../../runtime/context/tokens.ts';
import { type Article, slugOf } from './article.ts';
import { citedForm, type Line } from './line.ts';
import { ArticleNames } from './links.ts';
import type { Endpoint } from './model/endpoint.ts';
import { articleText, conceptList, conceptPrompt, operationPrompt } from './model/prompts.ts';
import { ask, type Concept, conceptsSchema, operationsSchema } from './model/replies.ts';
import { type Applied, applyOperations } from './operations.ts';
import { type ChangedSource, tokensOfPassages } from './plan.ts';
import type { Passage } from './sources.ts';
import type { Draft } from './wiki-files.ts';

const MOST_ARTICLES_SHOWN = 8;

export interface Compiler {
  endpoint: Endpoint;
  /** The tokens that a request has for passages, concepts and articles. */
  room: number;
  /** The files of the articles that a search finds, best first. */
  search(query: string): Promise<string[]>;
}

/** Best first: those that a concept names, and then each concept's finds in turn. */
async function matchArticles({ search }: Compiler, articles: Article[], concepts: Concept[]): Promise<Article[]> {
  if (articles.length === 0) return [];
  const names = new ArticleNames(articles);
  const finds: string[][] = [];
  for (const { name, description } of concepts) finds.push(await search(`${name} ${description}`));
  const inTurn = finds.flatMap((files) => files.map((file, rank) => ({ file, rank }))).sort((a, b) => a.rank - b.rank);
  return [
    ...concepts.flatMap(({ name }) => names.find(name)),
    ...inTurn.flatMap(({ file }) => articles.find((article) => article.file === file) ?? []),
  ];
}

/** As many as fit in `room` tokens, each name once. */
function fitting(articles: Article[], textOf: (article: Article) => string, room: number): Article[] {
  const chosen = new Map<string, Article>();
  let left = room;
  for (const article of articles) {
    const cost = estimateTokens(textOf(article));
    if (chosen.has(slugOf(article)) || chosen.size === MOST_ARTICLES_SHOWN || cost > left) continue;
    chosen.set(slugOf(article), article);
    left -= cost;
  }
  return [...chosen.values()];
}

async function compileBatch(
  compiler: Compiler,
  draft: Draft,
  source: ChangedSource,
  passages: Passage[],
): Promise<Applied> {
  const { path, chunks } = source.compiled;
  const concepts = await ask(compiler.endpoint, {
    name: 'concepts',
    messages: conceptPrompt(path, passages),
    schema: conceptsSchema,
    accept: (reply) => reply.concepts,
  });

  const editable = draft.articles.filter(({ modelWritten }) => modelWritten);
  const citedHere = editable.flatMap(({ references }) => references).filter((reference) => reference.path === path);
  const current = new Set(chunks);
  const outdated = new Set(citedHere.map(({ id }) => citedForm(id)).filter((chunk) => !current.has(chunk)));
  const isOutdated = ({ isSealed, citations }: Line) => isSealed && citations.some(({ chunk }) => outdated.has(chunk));
  const textOf = (article: Article) => articleText(article, isOutdated);
  const candidates = [
    ...editable.filter(({ body }) => body.some(isOutdated)),
    ...(await matchArticles(compiler, editable, concepts)),
  ];
  const room = compiler.room - tokensOfPassages(passages) - estimateTokens(conceptList(concepts));
  const articles = fitting(candidates, textOf, room);

  const shown = { articles, outdated, passages: passages.map(({ id }) => ({ id, path })) };
  return ask(compiler.endpoint, {
    name: 'operations',
    messages: operationPrompt(path, passages, concepts, articles.map(textOf)),
    schema: operationsSchema(
      passages.map(({ id }) => citedForm(id)),
      articles.map(slugOf),
    ),
    accept: ({ operations }) => applyOperations(draft, operations, shown),
  });
}

/** Extracts, matches, asks for operations and applies them, all in memory: a failure in any batch leaves nothing. */
export async function compileSource(compiler: Compiler, draft: Draft, source: ChangedSource): Promise<Applied> {
  let applied: Applied = { draft, kept: [] };
  for (const passages of source.batches) {
    const next = await compileBatch(compiler, applied.draft, source, passages);
    applied = { draft: next.draft, kept: [...applied.kept, ...next.kept] };
  }
  return applied;
}
