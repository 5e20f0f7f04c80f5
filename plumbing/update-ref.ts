import { LoreError } from '../objects/errors.ts';
import { type Link, shortBuildId } from '../objects/link.ts';
import type { LogEvent } from '../objects/store/log.ts';
import type { Refs } from '../objects/store/refs.ts';
import type { Transaction } from '../objects/store/transaction.ts';
import { materialise } from './materialise.ts';
import type { Repository } from './repository.ts';
import { checkTagName, tagNameOf } from './revisions.ts';
import { checkpoint, type Task } from './task.ts';
import { checkWhole, wholeActiveBuild } from './wholeness.ts';

/** The ID that `active` or a tag names. */
export const refValue = (refs: Refs, name: string): string | undefined =>
  name === 'active' ? refs.active : refs.tags.find((tag) => tag.name === tagNameOf(name))?.build;

/** The comparison of a compare-and-swap. `undefined` expects that the ref does not exist. */
export function expectRef(refs: Refs, name: string, expected: string | undefined): void {
  const found = refValue(refs, name);
  if (found === expected) return;
  const [is, was] = [found, expected].map((id) => (id ? shortBuildId(id) : 'nothing'));
  throw new LoreError('LORE_E_REF_CONFLICT', `${name} names ${is}, not ${was}.`, 'Read the ref again, then retry.');
}

/** Moves `active` to a build that is whole and answers queries. `before` is logged in the same step. */
export async function moveActive(
  repository: Repository,
  transaction: Transaction,
  build: Link<'build'>,
  how: 'follow' | 'pin' | 'rollback',
  task: Task,
  before: LogEvent[] = [],
): Promise<Refs> {
  await checkWhole(repository.store, build, await wholeActiveBuild(transaction, task), task);
  await materialise(repository, build, task);
  await checkpoint(task);
  const event: LogEvent =
    how === 'rollback'
      ? { event: how, build: build.id }
      : { event: 'activate', build: build.id, pinned: how === 'pin' };
  transaction.trustPacks();
  return transaction.commit([...before, event]);
}

export async function setTag(transaction: Transaction, name: string, build: Link<'build'>, task: Task): Promise<Refs> {
  checkTagName(name);
  await checkWhole(transaction.store, build, await wholeActiveBuild(transaction, task), task);
  return transaction.commit([{ event: 'tag', name, build: build.id }]);
}

export function deleteTag(transaction: Transaction, name: string): Refs {
  if (!transaction.store.refs().tags.some((tag) => tag.name === name)) {
    throw new LoreError('LORE_E_UNKNOWN_REVISION', `No tag is named ${name}.`, 'Run `lore tag` to see the tags.');
  }
  return transaction.commit([{ event: 'untag', name }]);
}
