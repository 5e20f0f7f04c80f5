import manifest from '../../../package.json' with { type: 'json' };
import type { Bindings } from './bindings.ts';
import { createWorker } from './worker.ts';

let worker: ReturnType<typeof createWorker> | undefined;

export default {
  fetch(request: Request, bindings: Bindings) {
    worker ??= createWorker(bindings, manifest.version);
    return worker.fetch(request);
  },
};
