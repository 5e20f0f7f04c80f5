import { compareText } from '../../objects/names.ts';
import { type Article, linesOf } from './article.ts';
import type { WikiGraph } from './graph.ts';
import { citedForm, isClaim } from './line.ts';
import type { Sources } from './sources.ts';
import type { WikiFiles } from './wiki-files.ts';

const SEVERITIES = {
  'source-changed': 'error',
  'source-gone': 'error',
  'broken-link': 'error',
  'ambiguous-link': 'error',
  'no-source': 'warning',
  orphan: 'warning',
  unmarked: 'warning',
  'not-built': 'warning',
} as const;

interface Finding {
  line: number;
  code: keyof typeof SEVERITIES;
  message: string;
  fix: string;
  /** For a citation that no longer holds. */
  chunk?: string;
  source?: string;
}

export interface Problem extends Finding {
  path: string;
  severity: 'error' | 'warning';
}

async function* provenanceFindings(article: Article, sources: Sources): AsyncGenerator<Finding> {
  const lastPaths = new Map(article.references.map(({ id, path }) => [citedForm(id), path]));
  for (const cited of linesOf(article)) {
    const line = cited.number;
    if (cited.citations.length === 0 && isClaim(cited)) {
      yield {
        line,
        code: 'no-source',
        message: 'This line cites no source.',
        fix: 'Put the fact in a source, or keep it knowingly.',
      };
    }
    for (const { chunk } of cited.citations) {
      const source = lastPaths.get(chunk);
      if (await sources.locate(chunk, source)) continue;
      const fix = cited.isSealed ? 'Delete the line.' : 'Check the line, and delete its comment if it still holds.';
      if (source === undefined || !sources.entries.has(source)) {
        const message = source
          ? `${source}, which it rests on, is gone.`
          : `No source holds chunk ${chunk}, which it rests on.`;
        yield { line, code: 'source-gone', message, fix, chunk, source };
      } else {
        const message = `The passage of ${source} that it rests on has changed.`;
        const orCompile = cited.isSealed ? 'Run `lore wiki compile`, and delete the line if it stays.' : fix;
        yield { line, code: 'source-changed', message, fix: orCompile, chunk, source };
      }
    }
  }
}

function* articleFindings(
  article: Article,
  path: string,
  { articles }: WikiFiles,
  graph: WikiGraph,
  sources: Sources,
): Generator<Finding> {
  if (articles.length > 1 && graph.edges.incoming(path).length === 0) {
    yield { line: 1, code: 'orphan', message: 'No article or note links here.', fix: 'Link to it from one.' };
  }
  if (!article.modelWritten && linesOf(article).some(({ isSealed }) => isSealed)) {
    const message = 'A model wrote lines of this page, which is not marked so.';
    yield { line: 1, code: 'unmarked', message, fix: 'Put `modelWritten: true` in valid front matter.' };
  }
  if (!sources.articlePaths.has(path.normalize('NFC'))) {
    const fix = "Check the ignore files, and the source's include and exclude.";
    yield { line: 1, code: 'not-built', message: 'Builds leave this page out.', fix };
  }
}

/** In the order of paths and lines. */
export async function lintWiki(wiki: WikiFiles, graph: WikiGraph, sources: Sources): Promise<Problem[]> {
  const problems: Problem[] = [];
  const add = (path: string, finding: Finding) =>
    problems.push({ path, severity: SEVERITIES[finding.code], ...finding });
  for (const article of wiki.articles) {
    const path = wiki.pathOf(article.file);
    for (const finding of articleFindings(article, path, wiki, graph, sources)) add(path, finding);
    for await (const finding of provenanceFindings(article, sources)) add(path, finding);
  }
  for (const { from, line, target, found } of graph.articleLinks) {
    if (found.length === 0) {
      add(from, {
        line,
        code: 'broken-link',
        message: `[[${target}]] matches no article or note.`,
        fix: 'Correct the name, or take out the brackets.',
      });
    } else if (found.length > 1) {
      add(from, {
        line,
        code: 'ambiguous-link',
        message: `[[${target}]] matches ${found.join(' and ')}.`,
        fix: 'Write one of these paths.',
      });
    }
  }
  return problems.sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
}
