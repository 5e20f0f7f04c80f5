import type { Link } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry, walkFiles } from '../../objects/tree-walk.ts';
import type { ContextTest } from '../../runtime/contracts/tests.ts';
import { listOf } from '../../runtime/expectations/passages.ts';
import { pathMatcher } from '../../runtime/search/filters.ts';

async function matchesSomeFile(objects: Objects, tree: Link<'tree'>, pattern: string): Promise<boolean> {
  if (await findEntry(objects, tree, normalisePath(pattern))) return true;
  const matches = await pathMatcher(pattern);
  for await (const { path } of walkFiles(objects, tree)) if (matches(path)) return true;
  return false;
}

/** The paths by which a test could pass for a misspelling: those that it forbids, and those that it keeps to. */
const limitingPaths = ({ forbid, filters }: ContextTest) => [
  ...listOf(forbid?.sources).map((each) => ({ verb: 'forbids', path: typeof each === 'string' ? each : each.path })),
  ...(forbid ? listOf(filters?.paths) : [])
    .filter((path) => !path.startsWith('!'))
    .map((path) => ({ verb: 'looks in', path })),
];

/** A sentence for each such path that the build lacks. It is no failure, since a test may keep a file out for good. */
export async function idlePaths(objects: Objects, build: Link<'build'>, tests: ContextTest[]): Promise<string[]> {
  const { tree } = await objects.read(build);
  const sentences: string[] = [];
  for (const test of tests) {
    for (const { verb, path } of limitingPaths(test)) {
      if (await matchesSomeFile(objects, tree, path)) continue;
      sentences.push(
        `The test "${test.name}" ${verb} ${path}, which matches no file in the build. Check its spelling.`,
      );
    }
  }
  return sentences;
}
