import { elapsedMs } from '../../objects/store/clock.ts';
import { formatCount, formatDuration } from '../../plumbing/command/wording.ts';
import type { Output } from './output.ts';

const QUIET_MS = 400;
const REDRAW_MS = { terminal: 100, log: 750 };
const CLEAR_LINE = '\r\x1b[2K';

/** Shows the count of a long stage: as one redrawn line on a terminal, and as a line now and then elsewhere. */
export class Progress {
  readonly #stream: Output;
  readonly #intervalMs: number;
  #state: { stage: string; done: number; total: number | undefined } | undefined;
  #began = 0;
  #nextDraw = 0;
  #isShown = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(stream: Output) {
    this.#stream = stream;
    this.#intervalMs = stream.isTTY ? REDRAW_MS.terminal : REDRAW_MS.log;
  }

  update(stage: string, done: number, total?: number): void {
    if (!this.#state) {
      this.#began = elapsedMs();
      this.#nextDraw = this.#began + Math.max(QUIET_MS, this.#intervalMs);
      // One slow file reports nothing for a while, and the line must not look stuck.
      this.#timer = setInterval(() => this.#drawIfDue(), REDRAW_MS.terminal).unref();
    }
    this.#state = { stage, done, total };
    this.#drawIfDue();
  }

  end(): void {
    clearInterval(this.#timer);
    if (this.#isShown) this.#stream.write(CLEAR_LINE);
    this.#state = undefined;
    this.#isShown = false;
  }

  #drawIfDue(): void {
    const now = elapsedMs();
    if (!this.#state || now < this.#nextDraw) return;
    this.#nextDraw = now + this.#intervalMs;
    const { stage, done, total } = this.#state;
    const count = total === undefined ? formatCount(done) : `${formatCount(done)}/${formatCount(total)}`;
    const line = `${stage.padEnd(12)} ${count}  (${formatDuration(now - this.#began)})`;
    this.#isShown = this.#stream.isTTY;
    this.#stream.write(this.#isShown ? CLEAR_LINE + line : `${line}\n`);
  }
}
