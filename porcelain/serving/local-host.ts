import fs from 'node:fs';
import { join } from 'node:path';
import { type Link, shortBuildId } from '../../objects/link.ts';
import type { Refs } from '../../objects/store/refs.ts';
import type { Store } from '../../objects/store/store.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { activeBuild } from '../../plumbing/revisions.ts';
import type { Host, ServedHistory } from '../../runtime/api/host.ts';
import type { SourceState } from '../../runtime/contracts/common.ts';
import type { Notice } from '../../runtime/contracts/search.ts';

export interface Verdict {
  sourceState: SourceState;
  /** Why the build is behind its sources, if that is known. */
  notice?: Notice | undefined;
}

/** How a server learns whether its sources still match a build. */
export interface FreshnessPolicy {
  /** Runs before the active build is chosen. It may replace that build, or reject to refuse the request. */
  prepare?(): Promise<void>;
  judge(build: Link<'build'>, isActive: boolean): Promise<Verdict>;
}

const pinnedNotice = (build: Link<'build'>): Notice => ({
  code: 'pinned',
  message: `Build ${shortBuildId(build)} is pinned by a rollback or an activation. Edits are not served until \`lore build\`.`,
});

function servedHistory(store: Store, refs: Refs): ServedHistory {
  const { stack, builds } = store.history(refs);
  const tags = Map.groupBy(refs.tags, ({ build }) => build);
  return {
    stack: stack.map(({ build }) => build),
    builds: [...builds.values()]
      .filter(({ everActive }) => everActive)
      .sort((a, b) => b.generation - a.generation)
      .map(({ build, time, message }) => ({
        id: build,
        time,
        message,
        tags: (tags.get(build) ?? []).map(({ name }) => name),
      })),
  };
}

/** Serves a project's store. It reads the refs for each request, so an activation by any process reaches the next. */
export function localHost(repository: Repository, freshness: FreshnessPolicy): Host {
  const { store, objects } = repository;
  const hasSources = fs.existsSync(join(repository.root, 'lore.yaml'));
  let known: { stamp: string; history: ServedHistory } | undefined;
  return {
    async history() {
      const refs = store.refs();
      const stamp = `${refs.generation} ${refs.logBytes} ${refs.active}`;
      if (known?.stamp !== stamp) known = { stamp, history: servedHistory(store, refs) };
      return known.history;
    },
    async open(named) {
      if (!named || named.id === store.refs().active) await freshness.prepare?.();
      const refs = store.refs();
      const link = named ?? activeBuild(store, refs);
      const active = link.id === refs.active;
      const pinned = active && refs.pinned;
      const { sourceState, notice } = await freshness.judge(link, active);
      const notices = pinned && hasSources ? [pinnedNotice(link)] : active && notice ? [notice] : [];
      return {
        link,
        objects,
        runtime: await repository.runtime(link, sourceState, { catchUp: active }),
        sourceState,
        active,
        pinned,
        notices,
      };
    },
  };
}
