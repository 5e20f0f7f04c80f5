import type { Link } from '../objects/link.ts';
import { walkFiles } from '../objects/tree-walk.ts';
import type { FreshSession, Materialised } from '../targets/local/slots.ts';
import type { Repository } from './repository.ts';
import type { Task } from './task.ts';

/** Reads the first source and searches for its title, as a client would. */
async function smokeTest(repository: Repository, build: Link<'build'>): Promise<void> {
  const runtime = await repository.runtime(build, 'unknown');
  for await (const { path, entry } of walkFiles(repository.objects, (await repository.objects.read(build)).tree)) {
    if ('skipped' in entry) continue;
    const { title } = await runtime.readSource({ path, maxCharacters: 200 });
    await runtime.search({ query: title, limit: 1, mode: 'lexical' });
    return;
  }
}

/** Makes sure that a validated projection holds `build`. It takes no lock, and moves no ref. */
export async function materialise(
  repository: Repository,
  build: Link<'build'>,
  { signal, progress }: Task,
  early?: FreshSession,
): Promise<Materialised> {
  const onProgress = (done: number, total: number) => progress?.('Indexing', done, total);
  const slots = await repository.slots();
  const result = await slots.materialise(build, { keep: repository.keptBuilds(), early, signal, onProgress });
  if (result.how === 'fresh') await smokeTest(repository, build);
  return result;
}
