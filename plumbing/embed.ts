import type { Link } from '../objects/link.ts';
import type { Repository } from './repository.ts';
import type { Task } from './task.ts';

/**
 * Makes sure that the cache holds the vectors of `build`, if it has semantic search, and tells how many passages were
 * embedded. It takes no lock, and may be stopped and run again.
 */
export async function embedBuild(repository: Repository, build: Link<'build'>, task: Task): Promise<number> {
  const profile = (await repository.objects.read(build)).settings.semantic;
  if (!profile) return 0;
  const [slots, semantic] = await Promise.all([repository.slots(), repository.semantic()]);
  const onProgress = (done: number, total: number) => task.progress?.('Embedding', done, total);
  return slots.withIndex(build, { keep: repository.keptBuilds() }, (index) =>
    semantic.embed(profile, index, { signal: task.signal, onProgress }),
  );
}
