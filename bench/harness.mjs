// What the benchmarks share: scratch folders, the bundled command, timing, and a report of ratios to floors.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';

export const LORE = join(import.meta.dirname, '..', 'dist', 'lore.cjs');

/** A folder that goes when the process ends. */
export function scratch() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'lore-bench-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function run(cwd, command, args, options = {}) {
  const result = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 30, ...options });
  if (result.status === 0) return result;
  throw new Error(`${command} ${args.join(' ')} failed: ${result.error ?? result.stderr + result.stdout}`);
}

export const lore = (cwd, ...args) => run(cwd, process.execPath, [LORE, ...args]).stdout;

const PRINT_PEAK = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

/** The time of one command, and the peak memory of its process with all its threads. */
export function measured(cwd, ...args) {
  const began = performance.now();
  const { stderr } = run(cwd, process.execPath, ['--import', PRINT_PEAK, LORE, ...args]);
  return { ms: performance.now() - began, peakMB: (Number(/peak (\d+)\s*$/.exec(stderr)[1]) * 1024) / 1e6 };
}

/** A quantile, by default the median, of the milliseconds that `action` takes. */
export async function timed(runs, action, quantile = 0.5) {
  const times = [];
  for (let index = 0; index < runs; index++) {
    const began = performance.now();
    await action(index);
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[Math.floor(runs * quantile)];
}

export const nodeStart = () => timed(11, () => run('.', process.execPath, ['-e', '0']));

export const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();

export const bytesIn = (folder) => filesIn(folder).reduce((sum, file) => sum + fs.statSync(file).size, 0);

export const printMachine = () =>
  console.log(
    `Node ${process.versions.node}, ${process.platform}, ${availableParallelism()} cores, ${cpus()[0]?.model}`,
  );

/** Prints a figure, with its ratio to a floor if one is given. A ratio over `limit` makes the run fail. */
export function report(name, value, unit, { floor, of, limit } = {}) {
  const ratio = value / floor;
  const isOver = limit !== undefined && !(ratio <= limit);
  if (isOver) process.exitCode = 1;
  const verdict = limit === undefined ? '' : ` (${isOver ? 'OVER ' : ''}limit ${limit})`;
  const against = floor === undefined ? '' : `  ${ratio.toFixed(2)} x ${of}${verdict}`;
  console.log(`${name.padEnd(30)}${value.toFixed(1).padStart(10)} ${unit}${against}`);
}
