import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { hasCode, LoreError } from '../../../objects/errors.ts';
import { splitRun } from '../framing.ts';
import type { InspectReply } from './inspect-worker.ts';
import { type Inspection, Inspector, malformedRun } from './inspector.ts';

/** A first run this large promises enough work to pay for a thread. */
const THREAD_BYTES = 768 * 1024;
/** Keeps the thread busy while the caller stores and indexes, and bounds memory. */
const AHEAD_BYTES = 3 * 1024 * 1024;
/** V8 lets garbage pile up in proportion to these. What the thread must keep is far less. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 512 };
/** The bundle keeps the worker beside this module too. */
const WORKER_SCRIPT = new URL(`./inspect-worker${extname(import.meta.url)}`, import.meta.url);

const overMemory = (): LoreError =>
  new LoreError(
    'LORE_E_LIMIT_EXCEEDED',
    `Checking the objects took more than ${HEAP_LIMITS.maxOldGenerationSizeMb} MB of memory.`,
    'Ask its sender for a build that `lore build` made.',
  );

/** An `Inspector` on a thread of its own, which takes runs before it has finished the last. */
class InspectorThread {
  readonly #worker: Worker;
  readonly #pending: PromiseWithResolvers<Inspection>[] = [];
  #failure: unknown;

  constructor(index: boolean) {
    this.#worker = new Worker(WORKER_SCRIPT, { workerData: index, execArgv: [], resourceLimits: HEAP_LIMITS });
    this.#worker.on('message', (reply: InspectReply) => {
      const pending = this.#pending.shift();
      if (!('refusal' in reply)) pending?.resolve(reply);
      else pending?.reject(new LoreError(reply.refusal.code, reply.refusal.message, reply.refusal.remediation));
    });
    this.#worker.on('error', (error) => {
      this.#failure = hasCode(error, 'ERR_WORKER_OUT_OF_MEMORY') ? overMemory() : error;
      for (const { reject } of this.#pending.splice(0)) reject(this.#failure);
    });
  }

  inspect(run: Buffer): Promise<Inspection> {
    if (this.#failure) return Promise.reject(this.#failure);
    const pending = Promise.withResolvers<Inspection>();
    this.#pending.push(pending);
    this.#worker.postMessage(run);
    return pending.promise;
  }

  stop(): void {
    void this.#worker.terminate();
  }
}

export type InspectedRun = Inspection & { bytes: Uint8Array[] };

/** Inspects each run, in order. Many objects are inspected on another thread, ahead of the caller. */
export async function* inspectRuns(runs: AsyncIterable<Buffer>, index: boolean): AsyncGenerator<InspectedRun> {
  let inspector: Inspector | InspectorThread | undefined;
  const queue: { run: Buffer; inspection: Promise<Inspection> }[] = [];

  async function* finished(bytesToLeave: number): AsyncGenerator<InspectedRun> {
    const isOver = () => queue.reduce((sum, { run }) => sum + run.length, 0) >= bytesToLeave;
    for (let head = queue[0]; head && isOver(); head = queue[0]) {
      queue.shift();
      yield { ...(await head.inspection), bytes: [...splitRun(head.run, malformedRun)] };
    }
  }

  try {
    for await (const run of runs) {
      const isWorthAThread = run.length >= THREAD_BYTES && availableParallelism() > 1;
      inspector ??= isWorthAThread ? new InspectorThread(index) : new Inspector(index);
      const inspection = inspector.inspect(run);
      inspection.catch(() => {});
      queue.push({ run, inspection });
      yield* finished(inspector instanceof InspectorThread ? AHEAD_BYTES : 0);
    }
    yield* finished(0);
  } finally {
    if (inspector instanceof InspectorThread) inspector.stop();
  }
}
