import { parentPort } from 'node:worker_threads';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { type ParseJob, runParseJob } from './parse-job.ts';
import { type ParseReply, toSent } from './parse-reply.ts';

async function answer(job: ParseJob): Promise<void> {
  const reply = (message: ParseReply, transfer?: ArrayBuffer[]) => parentPort?.postMessage(message, transfer);
  try {
    const sent = toSent(await runParseJob(job));
    reply(sent, sent.outcome === 'parsed' ? [sent.objects.buffer] : []);
  } catch (cause) {
    const error =
      cause instanceof LoreError
        ? cause
        : new LoreError('LORE_E_PARSE_FAILED', `${job.path}: ${messageOf(cause)}`, 'List it in .loreignore.');
    reply({ outcome: 'failed', error: error.toJSON() });
  }
}

// One at a time, so that replies come in order and the limits fall on the right file.
let queue = Promise.resolve();
parentPort?.on('message', (job: ParseJob) => {
  queue = queue.then(() => answer(job));
});
