// The thread that watches and builds, so that neither ever holds up a request.
import { parentPort, workerData } from 'node:worker_threads';
import { Repository } from '../../plumbing/repository.ts';
import type { BuilderSetup, FromBuilder, ToBuilder } from './builder-protocol.ts';
import { Reconciler } from './reconciler.ts';

const PROGRESS_MS = 50;

const setup: BuilderSetup = workerData;
const post = (message: FromBuilder) => parentPort?.postMessage(message);
const stopping = new AbortController();
const repository = new Repository(setup.root, setup.env);

let lastProgress = { stage: '', time: 0 };
const reconciler = new Reconciler(repository, {
  skipBroken: setup.skipBroken,
  allowLarge: setup.allowLarge,
  signal: stopping.signal,
  note: (message) => post({ type: 'note', message }),
  progress(stage, done, total) {
    const time = performance.now();
    if (stage === lastProgress.stage && time - lastProgress.time < PROGRESS_MS) return;
    lastProgress = { stage, time };
    post({ type: 'progress', stage, done, total });
  },
});

const tickets = { asked: 0, answered: 0 };
let running: Promise<void> | undefined;

const watcher = setup.watch
  ? new (await import('./source-watcher.ts')).SourceWatcher(repository, {
      onChange: wake,
      onState: (state) => post({ type: 'watcher', watcher: state }),
    })
  : undefined;

async function drain(): Promise<void> {
  while (!stopping.signal.aborted && (tickets.asked > tickets.answered || watcher?.hasChanges)) {
    // A pass that no event called for must not catch a file half written.
    if (!watcher?.hasChanges) await watcher?.rested();
    // The watcher is ready before the pass begins, so no edit falls between the two.
    const paths = await watcher?.takeChanges();
    const ticket = tickets.asked;
    const report = await reconciler.pass(ticket > tickets.answered ? undefined : paths);
    tickets.answered = ticket;
    if (!stopping.signal.aborted) post({ type: 'report', report, ticket });
  }
  running = undefined;
}

function wake(): void {
  running ??= Promise.resolve().then(drain);
}

parentPort?.on('message', async (message: ToBuilder) => {
  if (message.type === 'reconcile') {
    tickets.asked = message.ticket;
    return wake();
  }
  stopping.abort();
  await running;
  await watcher?.close();
  repository.close();
  process.exit();
});
