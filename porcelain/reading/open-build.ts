import fs from 'node:fs';
import { join } from 'node:path';
import { type Link, shortBuildId } from '../../objects/link.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { freshnessOf } from '../../plumbing/freshness.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import type { SourceState } from '../../runtime/contracts/common.ts';
import type { LoreRuntime } from '../../runtime/runtime.ts';

export interface OpenBuild {
  link: Link<'build'>;
  sourceState: SourceState;
  runtime: LoreRuntime;
}

/** The freshness of a build. With `warn`, says on standard error when an answer from it may be stale. */
export async function sourceStateOf(context: Context, link: Link<'build'>, warn: boolean): Promise<SourceState> {
  const repository = context.repository();
  const { sourceState, reason } = await freshnessOf(repository, link, { signal: context.signal });
  if (sourceState === 'dirty' && warn) {
    const state = repository.store.refs().pinned ? 'is pinned, and the sources differ' : 'is older than the sources';
    context.note(`Build ${shortBuildId(link)} ${state}. \`lore build\` brings it up to date.`);
  }
  // A folder that only holds imported builds has no sources to worry about.
  if (reason && fs.existsSync(join(repository.root, 'lore.yaml'))) context.note(`Freshness is unknown: ${reason}`);
  return sourceState;
}

/** The build that a reading command answers from: the one named, or the active one. */
export async function openBuild(context: Context, revision: string | undefined): Promise<OpenBuild> {
  const repository = context.repository();
  const link = await resolveBuild(repository.store, revision);
  const sourceState = await sourceStateOf(context, link, revision === undefined);
  return { link, sourceState, runtime: await repository.runtime(link, sourceState) };
}
