import { hasCode, messageOf } from '../objects/errors.ts';
import type { Link } from '../objects/link.ts';
import { compareText } from '../objects/names.ts';
import type { SourceState } from '../runtime/contracts/common.ts';
import { reuseKey } from './compiler/inventory.ts';
import { survey } from './compiler/survey.ts';
import { sameHeader } from './compiler/tally.ts';
import type { Repository } from './repository.ts';
import type { Task } from './task.ts';

export interface Freshness {
  sourceState: SourceState;
  added: string[];
  changed: string[];
  removed: string[];
  /** The name, sources or rules in `lore.yaml` are not those of the build. */
  settingsChanged: boolean;
  /** Why the state is unknown. */
  reason?: string;
}

/** Faults of the sources. A fault of the store is never passed off as unknown freshness. */
const SOURCE_FAULTS = [
  'LORE_E_NO_PROJECT',
  'LORE_E_CONFIG_INVALID',
  'LORE_E_SOURCE_MISSING',
  'LORE_E_SOURCE_UNREADABLE',
  'LORE_E_PATH_ESCAPE',
  'LORE_E_CASE_COLLISION',
  'LORE_E_LIMIT_EXCEEDED',
];

export interface FreshnessOptions extends Task {
  /** Hash every byte, instead of taking the word of the stat cache for files that were not touched. */
  thorough?: boolean | undefined;
}

async function compare(repository: Repository, link: Link<'build'>, options: FreshnessOptions): Promise<Freshness> {
  const build = await repository.objects.read(link);
  const project = await repository.project();
  const { signal, progress, thorough } = options;
  const { files } = await survey(project, repository.store.cache, { signal, progress, trustStats: !thorough });
  const stock = await repository.inventories.of(build.tree);

  const [added, changed] = [[] as string[], [] as string[]];
  for (const file of files) {
    const held = stock.get(file.path);
    const isSame = 'skipped' in file ? held?.outcome === file.skipped : held?.key === reuseKey(file.hash, file.digest);
    if (!isSame) (held ? changed : added).push(file.path);
  }
  const present = files.length - added.length < stock.size ? new Set(files.map(({ path }) => path)) : undefined;
  const removed = present ? [...stock.keys()].filter((path) => !present.has(path)) : [];
  for (const paths of [added, changed, removed]) paths.sort(compareText);
  const settingsChanged = !sameHeader(build, project);
  const isClean = !settingsChanged && added.length + changed.length + removed.length === 0;
  return { sourceState: isClean ? 'clean' : 'dirty', added, changed, removed, settingsChanged };
}

/** How the sources differ from a build. Nothing about the sources makes it reject: the state is then unknown. */
export async function freshnessOf(
  repository: Repository,
  build: Link<'build'>,
  options: FreshnessOptions = {},
): Promise<Freshness> {
  try {
    return await compare(repository, build, options);
  } catch (error) {
    if (!hasCode(error, ...SOURCE_FAULTS)) throw error;
    const reason = messageOf(error);
    return { sourceState: 'unknown', added: [], changed: [], removed: [], settingsChanged: false, reason };
  }
}
