import { shortBuildId } from '../../objects/link.ts';
import { replay } from '../../objects/store/history.ts';
import type { Receipt } from '../../objects/store/log.ts';
import type { Store } from '../../objects/store/store.ts';
import type { Style } from '../../plumbing/command/context.ts';

export interface ListedBuild {
  buildId: string;
  time: string;
  message: string | null;
  origin: 'build' | 'import';
  /** `active` or `active~N`, if it is on the stack of activations. */
  revision: string | null;
  active: boolean;
  pinned: boolean;
  everActive: boolean;
  tags: string[];
  /** Builds that were active just before this one were pruned. */
  cutBelow: boolean;
  receipt: Receipt | null;
}

/** Every build in the log, the last one made first. */
export function listBuilds(store: Store): { builds: ListedBuild[]; pruned: number } {
  const refs = store.refs();
  const log = store.log(refs);
  const { builds, stack, pruned } = replay(log);
  const levels = new Map(stack.map((level, depth) => [level.build, { ...level, depth }] as const).reverse());
  const receipts = new Map(log.flatMap((entry) => (entry.event === 'build' ? [[entry.build, entry.receipt]] : [])));
  const listed = [...builds.values()]
    .sort((a, b) => b.generation - a.generation)
    .map(({ build, time, message, origin, everActive }): ListedBuild => {
      const level = levels.get(build);
      return {
        buildId: `lore_${build}`,
        time,
        message: message ?? null,
        origin,
        revision: level ? `active${level.depth > 0 ? `~${level.depth}` : ''}` : null,
        active: build === refs.active,
        pinned: build === refs.active && refs.pinned,
        everActive,
        tags: refs.tags.filter((tag) => tag.build === build).map(({ name }) => name),
        cutBelow: level?.cutBelow ?? false,
        receipt: receipts.get(build) ?? null,
      };
    });
  return { builds: listed, pruned: pruned.size };
}

/** To the minute, in the reader's time zone. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function buildLine(style: Style, build: ListedBuild): string {
  const labels = [
    build.revision ?? (build.everActive ? 'rolled back' : 'never active'),
    ...(build.pinned ? ['pinned'] : []),
    ...(build.origin === 'import' ? ['imported'] : []),
    ...build.tags.map((tag) => `tag ${tag}`),
  ];
  const colour = build.active ? style.green : style.cyan;
  const message = build.message?.split('\n')[0] ?? '';
  return `${style.yellow(shortBuildId(build.buildId))}  ${localTime(build.time)}  ${colour(`(${labels.join(', ')})`)}  ${message}`.trimEnd();
}
