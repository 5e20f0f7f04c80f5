import { parentPort } from 'node:worker_threads';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { type ParseJob, type ParseResult, runParseJob } from './parse-job.ts';

export type ParseReply = ParseResult | { outcome: 'failed'; error: ReturnType<LoreError['toJSON']> };

/** Moves the objects into one buffer, which is then handed over instead of being copied piece by piece. */
function gather(result: ParseResult): ArrayBuffer[] {
  if (result.outcome !== 'parsed') return [];
  const all = new Uint8Array(result.objects.reduce((sum, { bytes }) => sum + bytes.length, 0));
  let at = 0;
  for (const object of result.objects) {
    all.set(object.bytes, at);
    object.bytes = all.subarray(at, at + object.bytes.length);
    at += object.bytes.length;
  }
  return [all.buffer];
}

async function answer(job: ParseJob): Promise<void> {
  const reply = (message: ParseReply, transfer?: ArrayBuffer[]) => parentPort?.postMessage(message, transfer);
  try {
    const result = await runParseJob(job);
    reply(result, gather(result));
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
