import { join } from 'node:path';
import type { Link } from '../../objects/link.ts';
import { compareText } from '../../objects/names.ts';
import type { Difference } from '../freshness.ts';
import type { Repository } from '../repository.ts';
import { CONFIG_FILE } from './config.ts';
import { reuseKey } from './inventory.ts';
import { type SurveyOptions, survey } from './survey.ts';
import { sameHeader } from './tally.ts';

/** Surveys the sources, and holds each against what the build has at its path. */
export async function compareSources(
  repository: Repository,
  link: Link<'build'>,
  options: SurveyOptions,
): Promise<Difference> {
  const build = await repository.objects.read(link);
  options.sightings?.settings(join(repository.root, CONFIG_FILE));
  const project = await repository.project();
  const { files } = await survey(project, repository.store.cache, options);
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
  return { added, changed, removed, settingsChanged: !sameHeader(build, project) };
}
