import { readLayout } from '../../../objects/document.ts';
import type { Link } from '../../../objects/link.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { FileChange } from '../../../objects/tree-diff.ts';
import { type FileAt, walkFiles } from '../../../objects/tree-walk.ts';
import type { SearchRequest } from '../../../runtime/contracts/search.ts';
import { parseQuery } from '../../../runtime/search/query.ts';
import { wordsOf } from '../../../runtime/text/words.ts';

/** A search that must find `path` in any sound projection of the build. */
export interface Sample {
  path: string;
  request: SearchRequest;
}

const MAX_PATH_LENGTH = 500;
const MAX_WORD_LENGTH = 24;

async function sampleOf(objects: Objects, { path, entry }: FileAt): Promise<Sample | undefined> {
  if (!('artifact' in entry) || path.length > MAX_PATH_LENGTH) return undefined;
  const [first] = (await readLayout(objects, entry.artifact)).chunks;
  const text = first ? (await objects.read(first.chunk)).text : '';
  const query = wordsOf(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((word) => word.length <= MAX_WORD_LENGTH)
    .sort((a, b) => b.length - a.length)
    .find((word) => parseQuery(word).terms.length > 0);
  if (query === undefined) return undefined;
  return { path, request: { query, includeArchived: true, filters: { paths: [`./${path}`] } } };
}

/** Prefers a file that was just written. A build without a word has no sample. */
export async function findSample(objects: Objects, build: Link<'build'>, changes: FileChange[]) {
  const changed = changes.flatMap(({ path, after }) => (after ? [{ path, entry: after }] : []));
  for (const files of [changed, walkFiles(objects, (await objects.read(build)).tree)]) {
    for await (const file of files) {
      const sample = await sampleOf(objects, file);
      if (sample) return sample;
    }
  }
  return undefined;
}
