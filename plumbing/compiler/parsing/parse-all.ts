import { availableParallelism } from 'node:os';
import { checkpoint, checkpointDue, type Task } from '../../task.ts';
import type { Limits } from '../config.ts';
import { formatNamed } from '../parsers/formats.ts';
import type { ParseJob, ParseResult } from './parse-job.ts';

/** Below this, starting a thread costs more than it saves. */
const BYTES_PER_THREAD = 1024 * 1024;
const MAX_THREADS = 8;
/** Enough jobs ahead to keep a thread busy while the main one indexes, and few enough to bound memory. */
const AHEAD = { jobs: 64, bytes: 8 * 1024 * 1024 };

type Receiver<Job> = (job: Job, result: ParseResult) => Promise<void>;

function threadsFor(jobs: ParseJob[]): number {
  const isolated = jobs.filter(({ reading }) => formatNamed(reading.name)?.isolated).length;
  const worthwhile = Math.floor(jobs.reduce((sum, { size }) => sum + size, 0) / BYTES_PER_THREAD);
  // Indexing text keeps the main thread busy, which then needs a core of its own.
  const cores = availableParallelism() - (isolated === 0 && jobs.some(({ index }) => index) ? 1 : 0);
  return Math.min(Math.max(worthwhile, Math.ceil(isolated / 8)), Math.max(1, cores), jobs.length, MAX_THREADS);
}

async function parseOnThreads<Job extends ParseJob>(
  jobs: Job[],
  count: number,
  limits: Limits,
  receive: Receiver<Job>,
  { signal }: Task,
): Promise<void> {
  const { ParseThread } = await import('./parse-thread.ts');
  const threads = Array.from({ length: count }, () => new ParseThread(limits));
  const stopAll = (reason: unknown) => {
    for (const thread of threads) thread.stop(reason);
  };
  const onAbort = () => stopAll(signal?.reason);
  let next = 0;

  async function feed(thread: InstanceType<typeof ParseThread>): Promise<void> {
    const sent: { job: Job; result: Promise<ParseResult> }[] = [];
    const hasRoom = () => sent.length < AHEAD.jobs && sent.reduce((sum, { job }) => sum + job.size, 0) < AHEAD.bytes;
    // Towards the end each thread takes one job at a time, so that none is left idle while another has a queue.
    const isWanted = () => sent.length === 0 || (hasRoom() && jobs.length - next > (count - 1) * AHEAD.jobs);
    for (;;) {
      for (let job = jobs[next]; job && isWanted(); job = jobs[++next]) {
        const result = thread.parse(job);
        result.catch(() => {});
        sent.push({ job, result });
      }
      const head = sent.shift();
      if (!head) return;
      await receive(head.job, await head.result);
    }
  }

  signal?.addEventListener('abort', onAbort);
  const feeding = threads.map(feed);
  try {
    await Promise.all(feeding);
  } finally {
    signal?.removeEventListener('abort', onAbort);
    next = jobs.length;
    stopAll(new Error('Parsing has ended'));
    await Promise.allSettled(feeding);
  }
}

/** Parses each job, here or on worker threads, and hands over its result. The order is not defined. */
export async function parseAll<Job extends ParseJob>(
  jobs: Job[],
  limits: Limits,
  receive: Receiver<Job>,
  task: Task,
): Promise<void> {
  if (jobs.length === 0) return;
  let done = 0;
  const receiveAndReport: Receiver<Job> = async (job, result) => {
    await receive(job, result);
    task.progress?.('Parsing', ++done, jobs.length);
    if (checkpointDue()) await checkpoint(task);
  };
  task.progress?.('Parsing', 0, jobs.length);
  const threads = threadsFor(jobs);
  if (threads > 0) return parseOnThreads(jobs, threads, limits, receiveAndReport, task);
  const { runParseJob } = await import('./parse-job.ts');
  for (const job of jobs) await receiveAndReport(job, await runParseJob(job));
}
