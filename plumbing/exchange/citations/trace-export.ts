import { buildIdOf, buildLink, Link } from '../../../objects/link.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { Store } from '../../../objects/store/store.ts';
import { diffTrees } from '../../../objects/tree-diff.ts';
import { walkFiles } from '../../../objects/tree-walk.ts';
import type { Locator } from '../../../runtime/contracts/common.ts';
import { oneLine } from '../../../runtime/one-line.ts';
import { citationOf } from '../../../runtime/sources/locator.ts';
import { checkpoint, checkpointDue, type Task } from '../../task.ts';
import { QuotableFile } from './quotable-file.ts';
import { type ExportedContext, type Quotation, withTrimmedLines } from './read-export.ts';

/** `misquoted` means that the export's text is not what its chunk holds: the export was edited. */
export const FATES = ['unchanged', 'moved', 'changed', 'gone', 'misquoted'] as const;
export type Fate = (typeof FATES)[number];

export interface TracedPassage {
  id: string;
  /** Where the export cites it. */
  citation: string;
  status: Fate;
  /** Where it, or what it became, stands now. */
  locator?: Locator;
}

/** What follows the path in a citation: lines, then places. */
const AFTER_PATH = /^(?::\d+(?:-\d+)?)?(?:, (?:page|slide|cell|turn|sheet) .*)?$/;

/** Blank lines after a passage come and go with its neighbours, so its last line does not count. */
const startOf = (citation: string): string => citation.replace(/(:\d+)-\d+(?=$|, )/, '$1');

/** Opens the file that a citation names, if the build has it. */
async function citedFiles(objects: Objects, tree: Link<'tree'>) {
  const files = new Map<string, { path: string; artifact: Link<'artifact'>; opened?: Promise<QuotableFile> }>();
  for await (const { path, entry } of walkFiles(objects, tree)) {
    if ('artifact' in entry) files.set(oneLine(path), { path, artifact: entry.artifact });
  }
  return async (citation: string): Promise<QuotableFile | undefined> => {
    const ends = [...citation.slice(0, 5000).matchAll(/:\d|, |$/g)].map(({ index }) => index).reverse();
    const end = ends.find((at) => files.has(citation.slice(0, at)) && AFTER_PATH.test(citation.slice(at)));
    const file = end === undefined ? undefined : files.get(citation.slice(0, end));
    if (file) file.opened ??= QuotableFile.read(objects, file.path, file.artifact);
    return file?.opened;
  };
}

async function isMisquoted({ packs, objects }: Store, { chunk, text, excerpt }: Quotation): Promise<boolean> {
  if (!packs.has(chunk)) return false;
  const whole = withTrimmedLines((await objects.read(new Link('chunk', chunk))).text);
  return excerpt ? !whole.includes(text) : whole.trimEnd() !== text;
}

/** What became, in `build`, of each passage that an export quotes. The export's own build need not be in the store. */
export async function traceExport(store: Store, exported: ExportedContext, build: Link<'build'>, task: Task = {}) {
  const { objects } = store;
  const { tree } = await objects.read(build);
  const fileCitedBy = await citedFiles(objects, tree);
  const passages: TracedPassage[] = [];
  const sought = new Map<TracedPassage, Quotation>();

  for (const quotation of exported.quotations) {
    const { chunk: id, citation } = quotation;
    if (await isMisquoted(store, quotation)) {
      passages.push({ id, citation, status: 'misquoted' });
      continue;
    }
    const file = await fileCitedBy(citation);
    const places = file?.find(quotation) ?? [];
    const same = places.find((place) => startOf(oneLine(citationOf(place))) === startOf(citation));
    const locator = same ?? places[0] ?? file?.successorOf(quotation);
    const status = same ? 'unchanged' : places.length > 0 ? 'moved' : locator ? 'changed' : 'gone';
    const passage: TracedPassage = { id, citation, status, ...(locator && { locator }) };
    passages.push(passage);
    if (places.length === 0) sought.set(passage, quotation);
    if (checkpointDue()) await checkpoint(task);
  }

  // A passage can only have moved to a file that changed. Without the old build, a copy elsewhere may always have
  // been there, and so says nothing about a passage that has a successor.
  const old = buildLink(exported.buildId);
  const oldTree = store.packs.has(old.id) ? (await objects.read(old)).tree : undefined;
  if (!oldTree) for (const passage of sought.keys()) if (passage.status === 'changed') sought.delete(passage);
  for await (const { path, before, after } of diffTrees(objects, oldTree, tree)) {
    if (sought.size === 0) break;
    if (!after || !('artifact' in after)) continue;
    const file = await QuotableFile.read(objects, path, after.artifact);
    for (const [passage, quotation] of sought) {
      const places = file.find(quotation);
      const [locator] = places;
      if (!locator) continue;
      const earlier = before && 'artifact' in before && (await QuotableFile.read(objects, path, before.artifact));
      if (earlier && earlier.find(quotation).length >= places.length) continue;
      Object.assign(passage, { status: 'moved', locator });
      sought.delete(passage);
    }
    if (checkpointDue()) await checkpoint(task);
  }

  const counts = Object.fromEntries(FATES.map((fate) => [fate, passages.filter((one) => one.status === fate).length]));
  return { exportedFrom: exported.buildId, buildId: buildIdOf(build), counts, passages };
}
