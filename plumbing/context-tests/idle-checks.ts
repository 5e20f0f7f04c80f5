import { readLayout } from '../../objects/document.ts';
import type { Link } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry, walkFiles } from '../../objects/tree-walk.ts';
import { MAX_HITS } from '../../runtime/contracts/search.ts';
import type { ContextTest, ExpectedPassage } from '../../runtime/contracts/tests.ts';
import { holds, isCitedAs, listOf } from '../../runtime/expectations/passages.ts';
import type { TestedRuntime } from '../../runtime/expectations/run.ts';
import { pathMatcher } from '../../runtime/search/filters.ts';
import { locatorOf } from '../../runtime/sources/locator.ts';
import { wordsOf } from '../../runtime/text/words.ts';

interface Build {
  objects: Objects;
  tree: Link<'tree'>;
  runtime: TestedRuntime;
}

const MAX_PHRASE_LENGTH = 100;

async function hasFile({ objects, tree }: Build, pattern: string): Promise<boolean> {
  if (await findEntry(objects, tree, normalisePath(pattern))) return true;
  const matches = await pathMatcher(pattern);
  for await (const { path } of walkFiles(objects, tree)) if (matches(path)) return true;
  return false;
}

/** Whether some passage of the files has that heading, line and place. It reads no text. */
async function hasCitation({ objects, tree }: Build, passage: ExpectedPassage): Promise<boolean> {
  const matches = await pathMatcher(passage.path);
  for await (const { path, entry } of walkFiles(objects, tree)) {
    if (!('artifact' in entry) || !matches(path)) continue;
    const artifact = await objects.read(entry.artifact);
    for (const { headingPath, place, line, lines: count } of (await readLayout(objects, artifact)).chunks) {
      const lines = artifact.verbatim ? { start: line, end: line + count } : undefined;
      if (isCitedAs(passage, locatorOf(path, { headingPath, place, lines }))) return true;
    }
  }
  return false;
}

/** Asks the index, since reading all text would cost each build the size of the project. In doubt, the text is there. */
async function hasText({ runtime }: Build, text: string, passage?: ExpectedPassage): Promise<boolean> {
  const words = wordsOf(text).filter(({ end }) => end <= MAX_PHRASE_LENGTH);
  if (words.length === 0) return true;
  const { hits, notices = [] } = await runtime.search({
    query: `"${text.slice(words[0]?.start, words.at(-1)?.end).replace(/["“”„]/g, ' ')}"`,
    limit: MAX_HITS,
    filters: passage && !passage.path.startsWith('!') ? { paths: [passage.path] } : undefined,
    includeArchived: true,
    mode: 'lexical',
  });
  const hasMore = hits.length === MAX_HITS && !notices.some(({ code }) => code === 'quotes-ignored');
  const found = hits.filter((hit) => holds(hit.text, text)).flatMap((hit) => [hit.locator, ...(hit.duplicates ?? [])]);
  return hasMore || found.some((locator) => !passage || isCitedAs(passage, locator));
}

async function* idleSources(build: Build, { forbid }: ContextTest): AsyncGenerator<string> {
  for (const written of listOf(forbid?.sources)) {
    const passage = typeof written === 'string' ? { path: written } : written;
    const { path, text, ...citation } = passage;
    const cited = Object.entries(citation).map(([field, value]) => `${field} ${JSON.stringify(value)}`);
    const named = cited.length > 0 ? `${path} (${cited.join(', ')})` : path;
    if (!(await hasFile(build, path))) yield `forbids ${path}, which matches no file`;
    else if (cited.length > 0 && !(await hasCitation(build, passage)))
      yield `forbids ${named}, which matches no passage`;
    else if (text !== undefined && !(await hasText(build, text, passage))) {
      yield `forbids the text "${text}" in ${named}, which a search does not find there`;
    }
  }
}

async function* idleParts(build: Build, test: ContextTest): AsyncGenerator<string> {
  if (!test.forbid) return;
  yield* idleSources(build, test);
  for (const path of listOf(test.filters?.paths)) {
    if (!path.startsWith('!') && !(await hasFile(build, path))) yield `looks in ${path}, which matches no file`;
  }
  for (const text of listOf(test.forbid.text)) {
    if (!(await hasText(build, text))) yield `forbids the text "${text}", which a search does not find`;
  }
}

/**
 * A sentence for each thing that a test forbids or keeps to, and that the build lacks: if it is misspelt, the test
 * cannot fail. It is no failure, since a test may keep something out for good.
 */
export async function idleChecks(
  objects: Objects,
  link: Link<'build'>,
  runtime: TestedRuntime,
  tests: ContextTest[],
): Promise<string[]> {
  const build = { objects, runtime, tree: (await objects.read(link)).tree };
  const sentences: string[] = [];
  for (const test of tests) {
    for await (const part of idleParts(build, test))
      sentences.push(`The test "${test.name}" ${part} in the build. Check its spelling.`);
  }
  return sentences;
}
