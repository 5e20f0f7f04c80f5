import { normalize } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { messageOf } from '../../objects/errors.ts';
import type { Repository } from '../../plumbing/repository.ts';
import type { WatcherState } from './builder-protocol.ts';
import { Settling } from './settling.ts';
import { WatchScope } from './watch-scope.ts';

interface Listeners {
  onChange(): void;
  onState(state: WatcherState): void;
}

/** Gathers file events. They only say where to look: hashes decide what changed. */
export class SourceWatcher {
  readonly #repository: Repository;
  readonly #listeners: Listeners;
  #watching: { watcher: FSWatcher; settling: Settling } | undefined;
  #paths = new Set<string>();
  /** `scope`: what to watch must be worked out again. `anything`: the paths do not tell all that changed. */
  #doubt: 'scope' | 'anything' | undefined = 'scope';

  constructor(repository: Repository, listeners: Listeners) {
    this.#repository = repository;
    this.#listeners = listeners;
  }

  get hasChanges(): boolean {
    return this.#doubt !== undefined || this.#paths.size > 0;
  }

  /** The paths in the build that events have named since the last call, or nothing if any may have changed. */
  async takeChanges(): Promise<string[] | undefined> {
    const [doubt, paths] = [this.#doubt, [...this.#paths]];
    this.#doubt = undefined;
    this.#paths = new Set();
    if (doubt === 'scope') await this.#restart();
    return doubt ? undefined : paths;
  }

  async rested(): Promise<void> {
    await this.#watching?.settling.rested();
  }

  async close(): Promise<void> {
    this.#watching?.settling.stop();
    await this.#watching?.watcher.close();
    this.#watching = undefined;
  }

  async #restart(): Promise<void> {
    await this.close();
    const scope = await WatchScope.of(this.#repository);
    const settling = new Settling((settled) => this.#record(scope, settled));
    const watcher = watch(scope.roots, {
      ignored: (path) => !scope.concerns(normalize(path)),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      atomic: false,
    });
    this.#watching = { watcher, settling };
    let fault: string | undefined;
    watcher.on('all', (_event, path) => settling.touch(path));
    await new Promise<void>((resolve) => {
      watcher.once('ready', resolve).on('error', (error) => {
        if (fault === undefined) this.#listeners.onState({ state: 'polling', reason: messageOf(error) });
        fault = messageOf(error);
        resolve();
      });
    });
    if (fault === undefined) this.#listeners.onState({ state: 'watching' });
  }

  #record(scope: WatchScope, settled: string[]): void {
    for (const absolute of settled) {
      const paths = scope.pathsOf(absolute);
      // A folder above a source has no path in the build, and its coming or going moves all below it.
      if (scope.isSetting(absolute) || paths.length === 0) this.#doubt = 'scope';
      else if (scope.hasLinks) this.#doubt ??= 'anything';
      for (const path of paths) this.#paths.add(path);
    }
    this.#listeners.onChange();
  }
}
