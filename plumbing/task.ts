import { setImmediate as nextTurn } from 'node:timers/promises';
import { elapsedMs } from '../objects/store/clock.ts';

/** What a long operation takes from its caller. */
export interface Task {
  signal?: AbortSignal | undefined;
  /** Called often: the receiver decides when to draw. */
  progress?: ((stage: string, done: number, total?: number) => void) | undefined;
  /** A remark for the person, which is no part of the result. */
  note?: ((message: string) => void) | undefined;
}

const SLICE_MS = 20;
let lastTurn = elapsedMs();

/** Lets signals and requests in, and then stops if asked to. Awaiting settled promises alone lets nothing in. */
export async function checkpoint({ signal }: Task): Promise<void> {
  // A signal is read in the poll phase, which only the second turn is sure to pass.
  await nextTurn();
  await nextTurn();
  lastTurn = elapsedMs();
  signal?.throwIfAborted();
}

/** For tight loops: `if (checkpointDue()) await checkpoint(task)`. */
export const checkpointDue = (): boolean => elapsedMs() - lastTurn > SLICE_MS;
