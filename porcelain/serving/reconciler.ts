import fs from 'node:fs';
import { join } from 'node:path';
import type { ErrorCode } from '../../objects/errors.ts';
import { Link } from '../../objects/link.ts';
import { CONFIG_FILE } from '../../plumbing/compiler/config.ts';
import { freshnessOf } from '../../plumbing/freshness.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { envelopeWarning } from '../../plumbing/seal-tree.ts';
import type { Task } from '../../plumbing/task.ts';
import type { SourceState } from '../../runtime/contracts/common.ts';
import { buildProject } from '../lifecycle/build.ts';
import { buildWarnings } from '../lifecycle/build-summary.ts';
import { describeFailure } from '../shell/failure.ts';

/** Past this, looking at each named path costs more than looking at all. */
const MOST_PATHS_NAMED = 100;

export interface Failure {
  code: ErrorCode;
  message: string;
  remediation: string;
}

/** What one pass over the sources found and did. */
export interface Report {
  /** The build that was active at its end. */
  build: string | undefined;
  sourceState: SourceState;
  /** Present when the pass activated that build. */
  built?: { parsed: number; reused: number; durationMs: number; warnings: string[] };
  failure?: Failure;
}

export interface BuildSettings {
  skipBroken?: boolean | undefined;
  allowLarge?: boolean | undefined;
}

/** Keeps the active build equal to the sources, unless it is pinned. Its passes must not overlap. */
export class Reconciler {
  readonly #repository: Repository;
  readonly #options: Task & BuildSettings;
  #last: Report | undefined;
  /** That warning gives counts, so it would read as new after each edit. */
  #hasSaidLarge = false;

  constructor(repository: Repository, options: Task & BuildSettings) {
    this.#repository = repository;
    this.#options = options;
  }

  /** `paths` are all that changed since the last pass began, if that is known. It never rejects. */
  async pass(paths?: string[]): Promise<Report> {
    try {
      this.#last = await this.#reconcile(paths);
    } catch (error) {
      this.#last = { build: this.#activeIfReadable(), sourceState: 'dirty', failure: describeFailure(error).toJSON() };
    }
    return this.#last;
  }

  #activeIfReadable(): string | undefined {
    try {
      return this.#repository.store.refs().active;
    } catch {
      return undefined;
    }
  }

  async #reconcile(paths: string[] | undefined): Promise<Report> {
    const { active, pinned } = this.#repository.store.refs();
    if (active === undefined) return this.#build();
    const since = new Link('build', active);
    const wasClean = this.#last?.build === active && this.#last.sourceState === 'clean';
    if (paths && paths.length <= MOST_PATHS_NAMED && wasClean && !pinned) return this.#build({ since, paths });

    // The first pass hashes every byte. Later ones believe a file whose size, times and inode are as they were.
    const found = await freshnessOf(this.#repository, since, { ...this.#options, thorough: !this.#last });
    const { sourceState, settingsChanged } = found;
    if (sourceState === 'clean' || pinned || this.#holdsOnlyImports(active)) return { build: active, sourceState };
    const differing = [...found.added, ...found.changed, ...found.removed];
    const areFew = sourceState === 'dirty' && !settingsChanged && differing.length <= MOST_PATHS_NAMED;
    return this.#build(areFew && this.#last ? { since, paths: differing } : undefined);
  }

  #holdsOnlyImports(active: string): boolean {
    const { root, store } = this.#repository;
    return !fs.existsSync(join(root, CONFIG_FILE)) && store.history().builds.get(active)?.origin === 'import';
  }

  async #build(changes?: { since: Link<'build'>; paths: string[] }): Promise<Report> {
    const result = await buildProject(this.#repository, { ...this.#options, keepPin: true, tests: 'warn', changes });
    const { link, build, state, parsed, durationMs } = result;
    const reused = Math.max(0, build.counts.artifacts - parsed);
    if (state === 'pinned') return this.#reconcile(undefined);
    const warnings = buildWarnings(result, this.#options.allowLarge || this.#hasSaidLarge);
    this.#hasSaidLarge ||= state === 'activated' && envelopeWarning(build) !== undefined;
    return {
      build: link.id,
      sourceState: 'clean',
      ...(state === 'activated' && { built: { parsed, reused, durationMs, warnings } }),
    };
  }
}
