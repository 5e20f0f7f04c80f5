import { setTimeout as sleep } from 'node:timers/promises';
import { isWithin } from '../../objects/names.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { modelSettingsOf, wikiFolderOf } from '../../plumbing/wiki/settings.ts';
import { SourceWatcher } from '../serving/source-watcher.ts';
import { describeFailure } from '../shell/failure.ts';
import { compilePass } from './compile-pass.ts';
import { regenerateAndBuild } from './publish.ts';

/** A pass costs tokens, so it waits until the files have rested this long. */
const DEBOUNCE_MS = 1000;
/** For where the system gives no file events. */
const POLL_MS = 60_000;

const print = (context: Context, { json, human }: Outcome): Promise<void> =>
  context.write(context.json ? `${JSON.stringify(json)}\n` : `${[human].flat().join('\n')}\n`);

/**
 * Compiles now and after each change, until interrupted. All that changes during a pass makes one pass after it.
 * An edit of the wiki alone calls no model. A pass that fails is reported, and the next change tries again.
 */
export async function watchAndCompile(context: Context, force: boolean): Promise<void> {
  const { signal, note } = context;
  const repository = context.repository();
  const project = await repository.project();
  const folder = wikiFolderOf(project);
  modelSettingsOf(project, context.env);

  let lastChange = Number.NEGATIVE_INFINITY;
  let isPolling = false;
  const watcher = new SourceWatcher(repository, {
    onChange() {
      lastChange = performance.now();
    },
    onState({ state, reason }) {
      isPolling = state === 'polling';
      if (isPolling) note(`File events are not available (${reason}). Looking for changes once a minute.`);
    },
  });

  /** What a pass left undone because another command held the lock. */
  let queued: 'compile' | 'index' | undefined;
  async function pass(mustCompile: boolean): Promise<void> {
    await watcher.rested();
    const paths = await watcher.takeChanges();
    const compiles =
      mustCompile || queued === 'compile' || (paths?.some((path) => !isWithin(path, folder.path)) ?? true);
    const wasQueued = queued !== undefined;
    queued = undefined;
    try {
      const outcome = compiles
        ? await compilePass(context, force)
        : await regenerateAndBuild(context, { quietly: true });
      if (compiles) force = false;
      if (outcome.human.length > 0) await print(context, outcome);
    } catch (thrown) {
      signal.throwIfAborted();
      const error = describeFailure(thrown);
      if (error.code === 'LORE_E_LOCK_HELD') queued = compiles ? 'compile' : 'index';
      if (!queued) await print(context, { json: { error }, human: [`Error: ${error.message}`, error.remediation] });
      else if (!wasQueued) note(`${error.message} This pass is queued.`);
    }
  }

  try {
    await pass(true);
    note('Watching the sources. Press Ctrl-C to stop.');
    for (let lastPass = performance.now(); ; ) {
      await sleep(DEBOUNCE_MS / 10, undefined, { signal });
      const isPollDue = isPolling && performance.now() - lastPass > POLL_MS;
      const hasRested = performance.now() - Math.max(lastChange, lastPass) >= DEBOUNCE_MS;
      if (!hasRested || !(watcher.hasChanges || queued || isPollDue)) continue;
      await pass(isPollDue);
      lastPass = performance.now();
    }
  } finally {
    await watcher.close();
  }
}
