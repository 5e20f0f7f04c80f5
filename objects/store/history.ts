import type { LogEntry } from './log.ts';

/** One level of the stack of activations. */
export interface Activation {
  build: string;
  time: string;
  /** Builds that stood right below this one were pruned. */
  cutBelow: boolean;
}

export interface LoggedBuild {
  build: string;
  /** When it was last built or imported. */
  time: string;
  generation: number;
  origin: 'build' | 'import';
  message?: string | undefined;
  everActive: boolean;
}

export interface History {
  /** The active build first, so `stack[n]` is `active~n`. */
  stack: Activation[];
  /** By ID, every build that is logged and not pruned. */
  builds: Map<string, LoggedBuild>;
  pruned: Set<string>;
}

function withoutPruned(stack: Activation[], pruned: Set<string>): Activation[] {
  const kept: Activation[] = [];
  let cut = false;
  for (const level of stack) {
    if (pruned.has(level.build)) cut = true;
    else if (kept.at(-1)?.build !== level.build) {
      kept.push({ ...level, cutBelow: level.cutBelow || cut });
      cut = false;
    }
  }
  return kept;
}

function push(stack: Activation[], { build, time }: { build: string; time: string }): void {
  if (stack.at(-1)?.build !== build) stack.push({ build, time, cutBelow: false });
}

/** Replays the log: `activate` pushes, and `rollback` pops down to its build, or pushes one that is not on the stack. */
export function replay(entries: LogEntry[]): History {
  let stack: Activation[] = [];
  const builds = new Map<string, LoggedBuild>();
  const pruned = new Set<string>();
  for (const entry of entries) {
    if (entry.event === 'prune') {
      for (const build of entry.builds) {
        builds.delete(build);
        pruned.add(build);
      }
      stack = withoutPruned(stack, pruned);
    }
    if (!('build' in entry)) continue;
    const { build, time, generation } = entry;
    const known = builds.get(build) ?? { build, time, generation, origin: 'import', everActive: false };
    builds.set(build, known);
    pruned.delete(build);
    if (entry.event === 'build' || entry.event === 'import') {
      const origin = known.origin === 'build' ? 'build' : entry.event;
      builds.set(build, { ...known, time, generation, origin, message: entry.message ?? known.message });
    } else if (entry.event !== 'tag') {
      known.everActive = true;
      const level = entry.event === 'rollback' ? stack.findLastIndex((below) => below.build === build) : -1;
      if (level >= 0) stack.length = level + 1;
      push(stack, entry);
    }
  }
  return { stack: stack.reverse(), builds, pruned };
}

/**
 * The builds on top of the stack, the active one first, as far as the last entries of a log can tell. A rollback to a
 * build that they do not show hides all below it.
 */
export function topOfStack(last: LogEntry[]): string[] {
  let stack: Activation[] = [];
  for (const entry of last) {
    if (entry.event === 'prune') stack = withoutPruned(stack, new Set(entry.builds));
    if (entry.event === 'rollback') stack.length = stack.findLastIndex(({ build }) => build === entry.build) + 1;
    if (entry.event === 'rollback' || entry.event === 'activate') push(stack, entry);
  }
  return stack.map(({ build }) => build).reverse();
}
