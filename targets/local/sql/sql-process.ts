import { type ChildProcess, fork } from 'node:child_process';
import { extname } from 'node:path';
import { LoreError } from '../../../objects/errors.ts';
import { type Job, MAX_MEMORY_BYTES, type Reply } from './protocol.ts';

const CHILD_SCRIPT = new URL(`./sql-child${extname(import.meta.url)}`, import.meta.url);
const IDLE_MILLISECONDS = 30_000;
const START_MILLISECONDS = 30_000;

const NARROW_IT = 'Add a condition to its joins or a LIMIT to its recursion, or ask for less.';

const timedOut = (milliseconds: number) =>
  new LoreError('LORE_E_SQL_TIMEOUT', `The query was stopped after ${milliseconds / 1000} s.`, NARROW_IT);

const outOfMemory = () => {
  const message = `The query was stopped, most likely at its limit of ${MAX_MEMORY_BYTES / 2 ** 20} MB of memory.`;
  return new LoreError('LORE_E_SQL_REFUSED', message, NARROW_IT);
};

const interrupted = () => new LoreError('LORE_E_INTERRUPTED', 'The query was interrupted.', 'Run it again.');

const notStarted = () =>
  new LoreError(
    'LORE_E_ENVIRONMENT',
    'The process that runs SQL did not start.',
    'Check that this machine lets Node start a child process, and try again.',
  );

/** A child process that runs one query at a time. Only a process can be stopped inside SQLite; a thread cannot. */
export class SqlProcess {
  #child: ChildProcess | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  /** Starts a child if there is none. The deadline counts from when it is ready. */
  async run(job: Job, signal?: AbortSignal): Promise<Reply> {
    clearTimeout(this.#idleTimer);
    const child = this.#child?.connected ? this.#child : await this.#start();
    const { milliseconds } = job.query;
    const stop = () => this.#stop();
    signal?.addEventListener('abort', stop);
    try {
      if (signal?.aborted) throw interrupted();
      child.send(job, () => {});
      const ifDead = () => (signal?.aborted || child.signalCode === 'SIGINT' ? interrupted() : outOfMemory());
      return await this.#reply(child, milliseconds, () => timedOut(milliseconds), ifDead);
    } finally {
      signal?.removeEventListener('abort', stop);
      this.#idleTimer = setTimeout(stop, IDLE_MILLISECONDS).unref();
    }
  }

  async #start(): Promise<ChildProcess> {
    const child = fork(CHILD_SCRIPT, {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // An idle child keeps nobody alive, and ends by itself when its channel closes.
    child.on('error', () => {}).unref();
    this.#child = child;
    await this.#reply(child, START_MILLISECONDS, notStarted, notStarted);
    child.channel?.unref();
    return child;
  }

  #stop(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  #reply(child: ChildProcess, milliseconds: number, ifLate: () => Error, ifDead: () => Error): Promise<Reply> {
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    const fail = (error: Error) => {
      this.#stop();
      reject(error);
    };
    const onDeath = () => fail(ifDead());
    const timer = setTimeout(() => fail(ifLate()), milliseconds);
    child.on('message', resolve).on('exit', onDeath).on('error', onDeath);
    return promise.finally(() => {
      clearTimeout(timer);
      child.off('message', resolve).off('exit', onDeath).off('error', onDeath);
    });
  }
}
