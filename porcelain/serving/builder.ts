import { EventEmitter } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { LoreError, messageOf } from '../../objects/errors.ts';
import type { BuilderSetup, FromBuilder, ToBuilder, WatcherState } from './builder-protocol.ts';
import type { Report } from './reconciler.ts';

/** How long a build may take to reach its next checkpoint. Ending it sooner loses only its own work. */
const STOP_GRACE_MS = 3000;

interface Events {
  report: [report: Report];
  progress: [stage: string, done: number, total: number | undefined];
  note: [message: string];
  watcher: [state: WatcherState];
}

/** Reconciles the sources on another thread, which it starts when needed, and again if that thread dies. */
export class Builder extends EventEmitter<Events> {
  latest: Report | undefined;
  readonly #setup: BuilderSetup;
  readonly #waiting = new Map<number, (report: Report) => void>();
  #thread: Worker | undefined;
  #tickets = 0;
  #isStopped = false;

  constructor(setup: BuilderSetup) {
    super();
    this.#setup = { ...setup, env: { ...setup.env } };
  }

  /** Gives the report of a pass over all the sources that began after this call. */
  reconcile(): Promise<Report> {
    if (this.#isStopped) {
      return Promise.reject(new LoreError('LORE_E_INTERRUPTED', 'The server is stopping.', 'Start it again.'));
    }
    const ticket = ++this.#tickets;
    this.#thread ??= this.#start();
    this.#send({ type: 'reconcile', ticket });
    return new Promise((resolve) => this.#waiting.set(ticket, resolve));
  }

  /** A build in progress is given up, and the active one stays. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    const thread = this.#thread;
    if (!thread) return;
    const timer = setTimeout(() => thread.terminate(), STOP_GRACE_MS);
    this.#send({ type: 'stop' });
    await new Promise((resolve) => thread.once('exit', resolve));
    clearTimeout(timer);
  }

  #send(message: ToBuilder): void {
    this.#thread?.postMessage(message);
  }

  #start(): Worker {
    const script = new URL(`./builder-thread${extname(import.meta.filename)}`, import.meta.url);
    const thread = new Worker(script, { workerData: this.#setup, stdout: true, execArgv: [] });
    // Standard output may be carrying a protocol.
    thread.stdout.pipe(process.stderr, { end: false });
    let cause = 'it was stopped';
    thread.on('message', (message: FromBuilder) => this.#receive(message));
    thread.on('error', (error) => {
      cause = messageOf(error);
    });
    thread.on('exit', () => {
      this.#thread = undefined;
      const failure = new LoreError('LORE_E_INTERNAL', `The builder ended: ${cause}.`, 'Run `lore build` to see why.');
      const report: Report = { build: this.latest?.build, sourceState: 'unknown', failure: failure.toJSON() };
      this.#receive({ type: 'report', report, ticket: this.#tickets });
    });
    return thread;
  }

  #receive(message: FromBuilder): void {
    if (message.type === 'progress') this.emit('progress', message.stage, message.done, message.total);
    else if (message.type === 'note') this.emit('note', message.message);
    else if (message.type === 'watcher') this.emit('watcher', message.watcher);
    else {
      this.latest = message.report;
      if (!this.#isStopped) this.emit('report', message.report);
      for (const [ticket, resolve] of this.#waiting) {
        if (ticket > message.ticket) break;
        this.#waiting.delete(ticket);
        resolve(message.report);
      }
    }
  }
}
