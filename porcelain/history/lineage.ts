import { buildIdOf, Link, shortBuildId } from '../../objects/link.ts';
import type { Store } from '../../objects/store/store.ts';
import { localTime } from './build-list.ts';

export interface Ancestor {
  link: Link<'build'>;
  /** When it was activated, or built if it is not on the stack. Absent for a build that was never logged. */
  time: string | undefined;
  message: string | undefined;
  /** Builds that stood right below this one were pruned. */
  cutBelow: boolean;
}

/** `start` and the builds below it on the stack, newest first. One that is off the stack stands on those before it. */
export function lineageOf(store: Store, start: Link<'build'>): [Ancestor, ...Ancestor[]] {
  const { stack, builds } = store.history();
  const levels = stack.map(({ build, time, cutBelow }): Ancestor => {
    return { link: new Link('build', build), time, message: builds.get(build)?.message, cutBelow };
  });
  const at = levels.findIndex(({ link }) => link.id === start.id);
  const own = levels[at];
  if (own) return [own, ...levels.slice(at + 1)];
  const { time, message } = builds.get(start.id) ?? {};
  const earlier = levels.filter((level) => !time || !level.time || level.time <= time);
  return [{ link: start, time, message, cutBelow: false }, ...earlier];
}

export const ancestorFields = ({ link, time, message, cutBelow }: Ancestor) => ({
  buildId: buildIdOf(link),
  time: time ?? null,
  message: message ?? null,
  cutBelow,
});

/** The ID and the time, as two cells. A ^ marks a build that may stand for pruned ones. */
export const ancestorCells = ({ link, time, cutBelow }: Ancestor): string[] => [
  shortBuildId(link) + (cutBelow ? '^' : ''),
  time ? localTime(time) : '',
];

export const cutNote = (shown: Ancestor[]): string[] =>
  shown.some(({ cutBelow }) => cutBelow) ? ['^ Builds before this one were pruned, so the change may be older.'] : [];
