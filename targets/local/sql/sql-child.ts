import { Worker } from 'node:worker_threads';
import { messageOf } from '../../../objects/errors.ts';
import { type Job, MAX_MEMORY_BYTES, type Reply } from './protocol.ts';
import { runQuery } from './run-query.ts';

/** The parent enforces the deadline. This much later, the parent is taken to be dead. */
const GRACE_MILLISECONDS = 1000;

/** The main thread cannot act while it is inside SQLite, so another thread watches memory, time and the parent. */
const WATCHDOG = `
  const { parentPort } = require('node:worker_threads');
  const parent = process.ppid;
  let watch;
  parentPort.on('message', (end) => {
    clearInterval(watch);
    if (end === null) return;
    watch = setInterval(() => {
      const mustEnd = Date.now() > end || process.ppid !== parent || process.memoryUsage.rss() > ${MAX_MEMORY_BYTES};
      if (mustEnd) process.kill(process.pid, 'SIGKILL');
    }, 20);
  });`;

const watchdog = new Worker(WATCHDOG, { eval: true });
watchdog.unref();

function answer(job: Job): Reply {
  watchdog.postMessage(Date.now() + job.query.milliseconds + GRACE_MILLISECONDS);
  try {
    return { result: runQuery(job) };
  } catch (error) {
    const errcode = error instanceof Error && 'errcode' in error ? Number(error.errcode) : undefined;
    return { failure: { message: messageOf(error), errcode } };
  } finally {
    watchdog.postMessage(null);
  }
}

const send = (reply: Reply) => process.send?.(reply, () => {});

process.on('message', (job: Job) => send(answer(job)));
send('ready');
