import type { Counts } from '../../objects/kinds/build.ts';
import { buildIdOf, Link } from '../../objects/link.ts';
import { type Freshness, type FreshnessOptions, freshnessOf } from '../../plumbing/freshness.ts';
import type { Repository } from '../../plumbing/repository.ts';

export interface Status extends Freshness {
  buildId: string | null;
  name: string | null;
  pinned: boolean;
  generation: number;
  tags: string[];
  counts: Counts | null;
}

export async function projectStatus(repository: Repository, options: FreshnessOptions = {}): Promise<Status> {
  const { active, pinned, generation, tags } = repository.store.refs();
  if (!active) {
    const { name } = await repository.project();
    const changes = { added: [], changed: [], removed: [], settingsChanged: false, reason: 'There is no build yet.' };
    return { buildId: null, name, pinned, generation, tags: [], counts: null, sourceState: 'unknown', ...changes };
  }
  const link = new Link('build', active);
  const { name, counts } = await repository.objects.read(link);
  const names = tags.filter(({ build }) => build === active).map((tag) => tag.name);
  const freshness = await freshnessOf(repository, link, options);
  return { buildId: buildIdOf(link), name, pinned, generation, tags: names, counts, ...freshness };
}
