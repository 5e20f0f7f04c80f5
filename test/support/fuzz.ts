import { once } from 'node:events';
import { getHeapStatistics } from 'node:v8';
import { Worker } from 'node:worker_threads';
import * as fc from 'fast-check';

/** What one case may take. `idleSeconds` is by the clock, for a case that waits for ever. */
const CAPS = { cpuSeconds: 10, idleSeconds: 120, megabytes: 256 };

/** LORE_FUZZ_RUNS asks for a longer search. */
export const runsOr = (quickRuns) => Number(process.env.LORE_FUZZ_RUNS ?? quickRuns);

/** Counts a buffer that was never written to, which takes no resident memory. */
function allocated() {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

const cpuSeconds = ({ user, system } = process.cpuUsage()) => (user + system) / 1e6;

/**
 * A case that ends past a cap fails, and is not shrunk, which would take as much again at each step. The watchdog ends
 * the process of a case that goes on to twice a cap.
 */
function capped(watchdog, caps) {
  let excess = '';
  const decorateRun = (run) => async (value, context) => {
    if (excess) return null;
    const start = { cpu: cpuSeconds(), resident: process.memoryUsage.rss(), allocated: allocated() };
    watchdog.postMessage({ ...start, time: Date.now(), input: fc.stringify(value).slice(0, 2000) });
    const outcome = await run(value, context);
    watchdog.postMessage(undefined);
    const grown = Math.max(process.memoryUsage.rss() - start.resident, allocated() - start.allocated);
    if (grown > caps.megabytes * 2 ** 20) excess = `${caps.megabytes} MiB`;
    else if (cpuSeconds() - start.cpu > caps.cpuSeconds) excess = `${caps.cpuSeconds} s`;
    return excess ? { error: new Error(`A case took over ${excess}.`) } : outcome;
  };
  return () => ({ decorateRun });
}

/** Checks a property of a parser, with caps on the time and memory of each case. */
export async function fuzz(property, quickRuns, otherCaps = {}) {
  const caps = { ...CAPS, ...otherCaps };
  const watchdog = new Worker(new URL('./fuzz-watchdog.mjs', import.meta.url), { workerData: caps, execArgv: [] });
  try {
    await once(watchdog, 'message');
    await fc.assert(property, { numRuns: runsOr(quickRuns), plugins: [capped(watchdog, caps)] });
  } finally {
    await watchdog.terminate();
  }
}
