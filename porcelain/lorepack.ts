// What `import … from 'lorepack'` gives.
import { resolve } from 'node:path';
import { buildIdOf } from '../objects/link.ts';
import { Repository } from '../plumbing/repository.ts';
import type { Operation } from '../runtime/api/operation.ts';
import { OPERATIONS } from '../runtime/api/operations.ts';
import { ServedBuilds } from '../runtime/api/served-builds.ts';
import type { Provenance } from '../runtime/contracts/common.ts';
import type { LoreApi } from '../runtime/sdk/types.ts';
import { localHost } from './serving/local-host.ts';
import { annotating } from './serving/policies.ts';
import { describeFailure } from './shell/failure.ts';

export { type ErrorCode, LoreError } from '../objects/errors.ts';
export type * from '../runtime/sdk/types.ts';

export interface OpenOptions {
  /** How long a result's `sourceState` may be reused. By default the sources are looked at for each call. */
  revalidateIntervalMs?: number;
}

export interface BuildRequest {
  /** A note for the log. */
  message?: string;
  signal?: AbortSignal;
}

export interface BuildOutcome {
  buildId: string;
  parsed: number;
  reused: number;
  warnings: string[];
}

export interface LoreProject extends LoreApi {
  readonly root: string;
  /** Does what `lore build` does. */
  build(request?: BuildRequest): Promise<BuildOutcome>;
  /** Frees its open files. */
  close(): void;
}

const rethrown = (error: unknown): never => {
  throw describeFailure(error);
};

/** Opens the project at or above `path`, with no server. Every method rejects with a `LoreError`. */
export function openProject(path = '.', { revalidateIntervalMs = 0 }: OpenOptions = {}): LoreProject {
  const repository = Repository.find(resolve(path));
  const host = localHost(repository, annotating(repository, revalidateIntervalMs));
  const builds = new ServedBuilds(host, { pastBuilds: true });
  const method =
    <Result extends Provenance>(operation: Operation<Result>) =>
    (request = {}) =>
      operation.call(builds, request).catch(rethrown);

  async function build({ message, signal }: BuildRequest): Promise<BuildOutcome> {
    const { buildProject } = await import('./lifecycle/build.ts');
    const { buildWarnings } = await import('./lifecycle/build-summary.ts');
    const result = await buildProject(repository, { message, signal });
    const { link, parsed, reused } = result;
    return { buildId: buildIdOf(link), parsed, reused, warnings: buildWarnings(result) };
  }

  return {
    root: repository.root,
    build: (request = {}) => build(request).catch(rethrown),
    close: () => repository.close(),
    describeBuild: method(OPERATIONS.describeBuild),
    listBuilds: method(OPERATIONS.listBuilds),
    search: method(OPERATIONS.search),
    contextForTask: method(OPERATIONS.contextForTask),
    listSources: method(OPERATIONS.listSources),
    readSource: method(OPERATIONS.readSource),
    browse: method(OPERATIONS.browse),
    listTables: method(OPERATIONS.listTables),
    describeTable: method(OPERATIONS.describeTable),
    queryTable: method(OPERATIONS.queryTable),
    diff: method(OPERATIONS.diff),
  };
}
