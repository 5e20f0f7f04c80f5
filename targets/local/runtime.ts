import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import type { SourceState } from '../../runtime/contracts/common.ts';
import type { WorkingFiles } from '../../runtime/notes/governed-files.ts';
import { createRuntime, type LoreRuntime } from '../../runtime/runtime.ts';
import type { Comparer } from '../../runtime/semantic/interpret.ts';
import type { Slots } from './slots.ts';

export interface LocalRuntimeOptions {
  build: Link<'build'>;
  objects: Objects;
  slots: Slots;
  /** The builds whose slots must not be taken. */
  keep: Link<'build'>[];
  sourceState: SourceState;
  working?: WorkingFiles | undefined;
  compare?: Comparer | undefined;
}

/** Answers from one build, materialising it when a request first needs that. It costs nothing to make. */
export const localRuntime = ({ build, slots, keep, ...rest }: LocalRuntimeOptions): LoreRuntime =>
  createRuntime({
    build,
    ...rest,
    withIndex: (work) => slots.withIndex(build, { keep }, work),
    engine: {
      canStop: true,
      run: async (query, index) => (await import('./sql/pool.ts')).runInChild(slots.pathOf(index), query),
    },
  });
