import { readLayout } from '../../../objects/document.ts';
import { standingOf } from '../../../objects/kinds/tree.ts';
import type { Link } from '../../../objects/link.ts';
import { normalisePath } from '../../../objects/names.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { Store } from '../../../objects/store/store.ts';
import type { Task } from '../../../plumbing/task.ts';
import { pathHistory } from '../../../runtime/history/path-history.ts';
import { authorshipOf } from '../../../runtime/model-written.ts';
import { findSource, notFound } from '../../../runtime/sources/find-source.ts';
import { listPages, readPage, sourceRows } from '../../../runtime/tables/pages.ts';
import { ancestorFields, lineageOf } from '../../history/lineage.ts';
import { originsOf, successorsOf } from '../../inspect/inspect-source.ts';
import type { RequestOf, Results, SourceDocument } from '../protocol.ts';
import type { TokenCounter } from './tokens.ts';

const MOST_CHANGES_LISTED = 50;

/** All about a document but its text. */
export async function describeDocument(
  objects: Objects,
  link: Link<'build'>,
  typedPath: string,
  counter: TokenCounter,
  task: Task,
): Promise<SourceDocument> {
  const [build, source] = await Promise.all([objects.read(link), findSource(objects, link, typedPath)]);
  const { path, title, entry, artifact } = source;
  const { hash, size, mediaType, parser, warnings, verbatim } = artifact;
  const { chunks, sections } = await readLayout(objects, artifact);
  const { readLinkDefinitions } = await import('./link-definitions.ts');
  return {
    ...{ path, title, hash, size, mediaType, parser, warnings, verbatim },
    ...standingOf(entry),
    ...authorshipOf(artifact),
    definitions: await readLinkDefinitions(objects, artifact),
    supersededBy: await successorsOf(objects, build, path),
    origins: originsOf(build, source),
    tokens: await counter.ofArtifact(entry.artifact, task),
    chunks: chunks.map(({ chunk, ...position }) => ({ id: chunk.id, ...position })),
    sections: sections.map(({ title, depth, firstChunk }) => ({ title, depth, firstChunk })),
  };
}

export async function readChunks(objects: Objects, build: Link<'build'>, { path, offset, limit }: RequestOf<'chunks'>) {
  const { chunks } = await readLayout(objects, (await findSource(objects, build, path)).artifact);
  return { chunks: await Promise.all(chunks.slice(offset, offset + limit).map(({ chunk }) => objects.read(chunk))) };
}

export async function readHistory(store: Store, build: Link<'build'>, typedPath: string) {
  const lineage = lineageOf(store, build);
  const builds = lineage.map(({ link }) => link);
  const changes: Results['history']['changes'] = [];
  for await (const { level, change, path, from } of pathHistory(store.objects, builds, normalisePath(typedPath))) {
    const listed = changes.push({ ...ancestorFields(lineage[level] ?? lineage[0]), change, path, from });
    if (listed === MOST_CHANGES_LISTED) break;
  }
  return { changes };
}

/** Reads only the pages that hold the window, so the last rows of a table cost no more than its first. */
export async function readRows(objects: Objects, build: Link<'build'>, request: RequestOf<'rows'>) {
  const { path, sheet, cellRange, offset, limit } = request;
  const { artifact } = await findSource(objects, build, path);
  const tables = await Promise.all(artifact.tables.map((link) => objects.read(link)));
  const table = tables.find((each) => each.sheet === sheet && each.cellRange === cellRange);
  if (!table) throw notFound(`${path} has no table at ${cellRange}.`, 'Choose a table from the list.');

  const rows: Results['rows']['rows'] = [];
  let start = 0;
  for (const link of await listPages(objects, table)) {
    if (start >= offset + limit) break;
    if (start + link.count > offset) {
      const page = await readPage(objects, table, link);
      const numbered = sourceRows(page, link.firstRow).map((row, at) => ({ row, cells: page.rows[at] ?? [] }));
      rows.push(...numbered.slice(Math.max(0, offset - start), offset + limit - start));
    }
    start += link.count;
  }
  return { rows };
}
