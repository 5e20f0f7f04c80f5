import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { hasCode, LoreError, messageOf } from '../../../objects/errors.ts';
import type { Limits } from '../config.ts';
import type { ParseJob, ParseResult } from './parse-job.ts';
import { fromSent, type ParseReply } from './parse-reply.ts';

const MB = 1024 * 1024;
/** With less, V8 ends the whole process while the thread starts. */
const LEAST_HEAP_MB = 8;
const WATCH_MS = 100;
/** The bundle keeps the worker beside this module too. */
const WORKER_SCRIPT = new URL(`./parse-worker${extname(import.meta.url)}`, import.meta.url);

interface Pending {
  job: ParseJob;
  resolve(result: ParseResult): void;
  reject(error: unknown): void;
}

/** One worker thread that parses its jobs in order, each under the limits on time and memory. */
export class ParseThread {
  readonly #limits: Limits;
  readonly #worker: Worker;
  readonly #watchdog = setInterval(() => this.#watch(), WATCH_MS);
  readonly #pending: Pending[] = [];
  #watched: { head: Pending; ticks: number; memory: number } | undefined;
  #failure: unknown;

  constructor(limits: Limits) {
    this.#limits = limits;
    // What a library prints must not reach standard output, which may carry JSON or protocol frames.
    const resourceLimits = { maxOldGenerationSizeMb: Math.max(limits.parseMemoryMB, LEAST_HEAP_MB), stackSizeMb: 4 };
    this.#worker = new Worker(WORKER_SCRIPT, { resourceLimits, stdout: true, execArgv: [] });
    this.#worker.stdout.resume();
    this.#worker.on('message', (reply: ParseReply) => this.#settle(reply));
    this.#worker.on('error', (error) => this.#crashed(error));
    this.#worker.on('exit', () => this.#crashed(new Error('its parser stopped')));
  }

  parse(job: ParseJob): Promise<ParseResult> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#pending.push({ job, resolve, reject });
      this.#worker.postMessage(job);
    });
  }

  /** Rejects the jobs that are left with `reason`. */
  stop(reason: unknown): void {
    this.#failure ??= reason;
    clearInterval(this.#watchdog);
    void this.#worker.terminate();
    for (const { reject } of this.#pending.splice(0)) reject(this.#failure);
  }

  #settle(reply: ParseReply): void {
    const pending = this.#pending.shift();
    if (reply.outcome !== 'failed') pending?.resolve(fromSent(reply));
    else pending?.reject(new LoreError(reply.error.code, reply.error.message, reply.error.remediation));
  }

  #crashed(error: unknown): void {
    if (hasCode(error, 'ERR_WORKER_OUT_OF_MEMORY')) this.#overMemory();
    else {
      const message = `${this.#pending[0]?.job.path ?? 'A file'} could not be parsed: ${messageOf(error)}.`;
      this.stop(new LoreError('LORE_E_PARSE_FAILED', message, 'List it in .loreignore.', { cause: error }));
    }
  }

  /** Counts ticks and not the clock, so that a busy main thread or a sleeping laptop costs the file nothing. */
  #watch(): void {
    const [head] = this.#pending;
    if (!head) return;
    // Buffers lie outside the heap that `resourceLimits` bounds.
    const memory = process.memoryUsage.rss();
    if (this.#watched?.head !== head) this.#watched = { head, ticks: 0, memory };
    const seconds = this.#limits.parseSeconds * Math.max(1, Math.ceil(head.job.size / (10 * MB)));
    if (memory - this.#watched.memory > this.#limits.parseMemoryMB * MB) this.#overMemory();
    else if (this.#watched.ticks++ * WATCH_MS > seconds * 1000) this.#overLimit(`${seconds} s`, 'parseSeconds');
  }

  #overMemory(): void {
    this.#overLimit(`${this.#limits.parseMemoryMB} MB of memory`, 'parseMemoryMB');
  }

  #overLimit(amount: string, limit: keyof Limits): void {
    const message = `Parsing ${this.#pending[0]?.job.path ?? 'a file'} took more than ${amount}.`;
    this.stop(new LoreError('LORE_E_LIMIT_EXCEEDED', message, `List it in .loreignore, or raise limits.${limit}.`));
  }
}
