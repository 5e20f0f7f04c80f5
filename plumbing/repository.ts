import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { LoreError } from '../objects/errors.ts';
import { Link } from '../objects/link.ts';
import type { ObjectReader } from '../objects/reader.ts';
import { Store } from '../objects/store/store.ts';
import type { Transaction } from '../objects/store/transaction.ts';
import type { SourceState } from '../runtime/contracts/common.ts';
import type { LoreRuntime } from '../runtime/runtime.ts';
import type { SemanticSearch } from '../targets/local/semantic/semantic-search.ts';
import type { Slots } from '../targets/local/slots.ts';
import { Inventories } from './compiler/inventory.ts';
import type { Project } from './compiler/project.ts';
import { type Environment, readVariable } from './environment.ts';
import { workingFiles } from './notes/working-files.ts';
import type { Task } from './task.ts';

export const STORE_FOLDER = '.lore';

const isProjectRoot = (folder: string): boolean =>
  fs.existsSync(join(folder, 'lore.yaml')) || fs.existsSync(join(folder, STORE_FOLDER, 'objects'));

export const noProject = (start: string, step = 'Run `lore init` to create one.'): LoreError =>
  new LoreError('LORE_E_NO_PROJECT', `There is no Lorepack project at or above ${start}.`, step);

/** The nearest folder at or above `start` that has a `lore.yaml` or a store. */
export function findProjectRoot(start: string): string | undefined {
  if (isProjectRoot(start)) return start;
  return dirname(start) === start ? undefined : findProjectRoot(dirname(start));
}

/** A project's folder with its store and projections. Opening one reads and creates nothing. */
export class Repository {
  readonly root: string;
  readonly env: Environment;
  readonly store: Store;
  readonly objects: ObjectReader;
  readonly inventories: Inventories;
  #slots: Slots | undefined;
  #semantic: SemanticSearch | undefined;

  constructor(root: string, env: Environment = process.env) {
    this.root = root;
    this.env = env;
    this.store = new Store(join(root, STORE_FOLDER));
    this.objects = this.store.objects;
    this.inventories = new Inventories(this.objects, this.store.cache);
  }

  static find(start: string, env?: Environment): Repository {
    const root = findProjectRoot(start);
    if (root === undefined) throw noProject(start);
    return new Repository(root, env);
  }

  /** `lore.yaml` as it is now. */
  async project(): Promise<Project> {
    const { loadProject } = await import('./compiler/project.ts');
    return loadProject(this.root);
  }

  async slots(): Promise<Slots> {
    const { Slots } = await import('../targets/local/slots.ts');
    this.#slots ??= new Slots({ folder: join(this.store.cache.folder, 'slots'), objects: this.objects });
    return this.#slots;
  }

  async semantic(): Promise<SemanticSearch> {
    const { SemanticSearch } = await import('../targets/local/semantic/semantic-search.ts');
    const threads = readVariable(this.env, 'LORE_SEMANTIC_THREADS');
    this.#semantic ??= new SemanticSearch({ objects: this.objects, cacheFolder: this.store.cache.folder, threads });
    return this.#semantic;
  }

  /** The active and the previous build, whose slots no other build may take. */
  keptBuilds(): Link<'build'>[] {
    const { active, previous } = this.store.refs();
    return [active, previous].flatMap((id) => (id ? [new Link('build', id)] : []));
  }

  /** `catchUp` is for a process that lasts: it embeds in the background what a search finds missing. */
  async runtime(build: Link<'build'>, sourceState: SourceState, { catchUp = false } = {}): Promise<LoreRuntime> {
    const [{ localRuntime }, slots] = await Promise.all([import('../targets/local/runtime.ts'), this.slots()]);
    return localRuntime({
      build,
      objects: this.objects,
      slots,
      keep: this.keptBuilds(),
      sourceState,
      working: workingFiles(this.root),
      compare: async (profile, index, text) => (await this.semantic()).compare(profile, index, text, catchUp),
    });
  }

  /** Runs `change` under the project's lock, which is not re-entrant. */
  exclusive<T>(task: Task, change: (transaction: Transaction) => Promise<T> | T): Promise<T> {
    const waitMs = readVariable(this.env, 'LORE_LOCK_WAIT_MS');
    const onWait = () => task.note?.('Waiting for another Lorepack command to finish.');
    return this.store.exclusive({ waitMs, signal: task.signal, onWait }, change);
  }

  close(): void {
    this.#semantic?.close();
    this.#slots?.close();
    this.store.close();
  }
}
