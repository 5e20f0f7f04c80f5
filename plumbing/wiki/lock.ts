import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, LoreError } from '../../objects/errors.ts';
import { acquireLock } from '../../objects/store/lock.ts';
import type { Repository } from '../repository.ts';
import type { Task } from '../task.ts';
import { Overtaken, recover } from './journal.ts';
import { type WikiFolder, wikiFolderOf } from './settings.ts';

/** Runs `work` as the only writer of the wiki, after finishing what a dead one left. It does not wait for another. */
export async function withWikiLock<Result>(
  repository: Repository,
  task: Task,
  work: (folder: WikiFolder) => Promise<Result>,
): Promise<Result> {
  const project = await repository.project();
  const folder = wikiFolderOf(project);
  // Git keeps no empty folder, and a source that is missing fails every build.
  if (project.sources.some(({ mount }) => mount === folder.path)) fs.mkdirSync(folder.absolute, { recursive: true });
  const path = join(dirname(folder.journal), 'wiki.lock');
  fs.mkdirSync(dirname(path), { recursive: true });
  const release = await acquireLock(path, { waitMs: 0 }).catch((error) => {
    if (!hasCode(error, 'LORE_E_LOCK_HELD')) throw error;
    throw new LoreError('LORE_E_LOCK_HELD', 'Another command is writing this wiki.', 'Try again when it is done.');
  });
  try {
    if (recover(folder)) task.note?.('Finished writing what an interrupted compile had begun.');
    return await work(folder);
  } catch (error) {
    if (!(error instanceof Overtaken)) throw error;
    throw new LoreError('LORE_E_ENVIRONMENT', `${error.message}, so it was left alone.`, 'Run the command again.');
  } finally {
    release();
  }
}
