import { parentPort, workerData } from 'node:worker_threads';
import { LoreError } from '../../../objects/errors.ts';
import { type Inspection, Inspector } from './inspector.ts';

export type InspectReply = Inspection | { refusal: ReturnType<LoreError['toJSON']> };

const inspector = new Inspector(workerData === true);

async function answer(run: Uint8Array): Promise<InspectReply> {
  try {
    return await inspector.inspect(Buffer.from(run.buffer, run.byteOffset, run.length));
  } catch (error) {
    if (error instanceof LoreError) return { refusal: error.toJSON() };
    throw error;
  }
}

let queue = Promise.resolve();
parentPort?.on('message', (run: Uint8Array) => {
  queue = queue.then(async () => parentPort?.postMessage(await answer(run)));
});
