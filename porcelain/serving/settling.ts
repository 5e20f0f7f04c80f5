import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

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
/** How long files that have come to rest wait for those that have not, so that a move makes one build. */
const PATIENCE_MS = 500;
/** A file or a storm that never rests is taken as it is after this. */
const LONGEST_WAIT_MS = 5000;

interface Touched {
  first: number;
  last: number;
  /** Its size and time when last seen. */
  look?: string;
}

function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path);
  } catch {
    return undefined;
  }
}

/** Events for a file that is being written are throttled, so its size and time are watched too. */
function hasSettled(path: string, touched: Touched, now: number): boolean {
  const { size = 0, mtimeMs = 0 } = statOf(path) ?? {};
  const look = `${size} ${mtimeMs}`;
  if (look !== (touched.look ?? look)) touched.last = now;
  touched.look = look;
  const rest = size === 0 ? VACANT_MS : size > LARGE_BYTES ? LARGE_MS : QUIET_MS;
  return now - touched.last >= rest || now - touched.first >= LONGEST_WAIT_MS;
}

/** Gathers the paths that events name, and hands them on once they have come to rest. */
export class Settling {
  readonly #onSettled: (paths: string[]) => void;
  readonly #touched = new Map<string, Touched>();
  #lastEvent = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(onSettled: (paths: string[]) => void) {
    this.#onSettled = onSettled;
  }

  touch(path: string): void {
    const now = performance.now();
    const touched = { first: this.#touched.get(path)?.first ?? now, last: now };
    this.#touched.set(path, touched);
    this.#lastEvent = now;
    if (this.#touched.size <= STORM_FILES) hasSettled(path, touched, now);
    this.#timer ??= setInterval(() => this.#handOn(), QUIET_MS / 3);
  }

  /** Resolves when no file is being written, or when one has been for too long. */
  async rested(): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    while (this.#timer && performance.now() < deadline) await sleep(QUIET_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #settled(now: number): string[] {
    const all = [...this.#touched];
    const waited = now - (all[0]?.[1].first ?? now);
    if (all.length > STORM_FILES) {
      return now - this.#lastEvent >= STORM_MS || waited >= LONGEST_WAIT_MS ? all.map(([path]) => path) : [];
    }
    const settled = all.filter(([path, touched]) => hasSettled(path, touched, now));
    const isDue = settled.length === all.length || settled.some(([, { first }]) => now - first >= PATIENCE_MS);
    return isDue ? settled.map(([path]) => path) : [];
  }

  #handOn(): void {
    const paths = this.#settled(performance.now());
    for (const path of paths) this.#touched.delete(path);
    if (this.#touched.size === 0) this.stop();
    if (paths.length > 0) this.#onSettled(paths);
  }
}
