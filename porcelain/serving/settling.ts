import fs from 'node:fs';

/** One save makes several events, all within this time. */
const QUIET_MS = 15;
/** Editors empty a file, or move it away, just before they write it. */
const VACANT_MS = 120;
/** A large file comes in pieces, with pauses between them. */
const LARGE_BYTES = 256 * 1024;
const LARGE_MS = 400;
/** Many files at once are a checkout or a copy, which is likely to go on. */
const STORM_FILES = 20;
const STORM_MS = 150;
/** Files that never rest must not hold the others back for ever. */
const LONGEST_WAIT_MS = 3000;

function restNeeded(path: string): number {
  try {
    const { size } = fs.statSync(path);
    return size === 0 ? VACANT_MS : size > LARGE_BYTES ? LARGE_MS : QUIET_MS;
  } catch {
    return VACANT_MS;
  }
}

/** Gathers the paths that events name, and hands them on together once all have come to rest. */
export class Settling {
  readonly #onSettled: (paths: string[]) => void;
  readonly #lastEvents = new Map<string, number>();
  #began = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(onSettled: (paths: string[]) => void) {
    this.#onSettled = onSettled;
  }

  touch(path: string): void {
    if (this.#lastEvents.size === 0) this.#began = performance.now();
    this.#lastEvents.set(path, performance.now());
    this.#timer ??= setTimeout(() => this.#look(), QUIET_MS);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#lastEvents.clear();
  }

  #look(): void {
    const isStorm = this.#lastEvents.size > STORM_FILES;
    let settledAt = 0;
    for (const [path, time] of this.#lastEvents) {
      settledAt = Math.max(settledAt, time + (isStorm ? STORM_MS : restNeeded(path)));
    }
    if (performance.now() < Math.min(settledAt, this.#began + LONGEST_WAIT_MS)) {
      this.#timer = setTimeout(() => this.#look(), QUIET_MS);
      return;
    }
    const paths = [...this.#lastEvents.keys()];
    this.stop();
    this.#onSettled(paths);
  }
}
