import { isDamage } from '../../../objects/errors.ts';
import { buildLink } from '../../../objects/link.ts';
import { baseName } from '../../../objects/names.ts';
import type { Objects } from '../../../objects/reader.ts';
import type { Store } from '../../../objects/store/store.ts';
import { diffTrees } from '../../../objects/tree-diff.ts';
import { listBuilds } from '../../history/build-list.ts';
import type { Results } from '../protocol.ts';

const SUMMARISED_BUILDS = 50;
const MOST_FILES_COUNTED = 99;

/** Such as "Changed refunds.md and 2 more". Nothing if no file differs, or if a build cannot be read. */
async function summarise(objects: Objects, older: string, newer: string): Promise<string | undefined> {
  try {
    const [was, is] = [await objects.read(buildLink(older)), await objects.read(buildLink(newer))];
    const changes: string[] = [];
    for await (const { path, before, after } of diffTrees(objects, was.tree, is.tree)) {
      changes.push(`${before ? (after ? 'Changed' : 'Removed') : 'Added'} ${baseName(path)}`);
      if (changes.length > MOST_FILES_COUNTED) return `Changed over ${MOST_FILES_COUNTED} files`;
    }
    return changes.length > 1 ? `${changes[0]} and ${changes.length - 1} more` : changes[0];
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** The watcher's builds have no message, so the latest are described by how they differ from the one made before. */
export async function readTimeline(store: Store): Promise<Results['timeline']> {
  const { builds, pruned } = listBuilds(store);
  const summarised = builds.map(async (build, at) => {
    const older = at < SUMMARISED_BUILDS && build.message === null && builds[at + 1];
    return { ...build, summary: older ? await summarise(store.objects, older.buildId, build.buildId) : undefined };
  });
  return { builds: await Promise.all(summarised), pruned };
}
