import { existsSync } from 'node:fs';
import { hasCode, isDamage, LoreError, messageOf } from '../../objects/errors.ts';
import { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import { diffTrees, type FileChange } from '../../objects/tree-diff.ts';
import { SlotMoved } from '../../runtime/projection/rows.ts';
import type { SearchIndex } from '../../runtime/projection/search-index.ts';
import { FreshSession } from './fresh-session.ts';
import { openIndex } from './open-index.ts';
import { isOutOfRoom, isSlotDamage, isSqliteError, SlotDatabase } from './slot-database.ts';
import { SlotFolder } from './slot-folder.ts';
import { SlotWriter, type Watch } from './slot-writer.ts';

export type { FreshSession };

export interface MaterialiseOptions extends Watch {
  /** The active and the previous build, whose slots are never taken. */
  keep: Link<'build'>[];
  /** From `beginFresh`. It is completed or aborted. */
  early?: FreshSession | undefined;
}

export interface Materialised {
  how: 'ready' | 'patched' | 'fresh';
}

interface Reader {
  slot: SlotDatabase;
  opened?: { stamp: string; index: Promise<SearchIndex> };
}

interface Held {
  reader: Reader;
  path: string;
  build: string;
  stamp: string;
}

const MAX_SLOTS = 3;
const MAX_ATTEMPTS = 8;
/** Copying a slot costs about as much as indexing this share of its files. */
const COPY_COST = 0.03;
/** Writing this many rows of a table costs about as much as indexing a file. */
const ROWS_PER_FILE = 100;

/** Whether `error` comes from a file that was deleted while we worked on it. */
const isVanished = (error: unknown): boolean =>
  hasCode(error, 'ENOENT') || (isSqliteError(error, 'cannotOpen', 'readOnly', 'io') && !isOutOfRoom(error));

/**
 * The projections of a project: up to three SQLite files, each holding one build. They are a cache. Any process may
 * patch or delete one at any moment, so every step checks what it holds, and starts again if that has changed.
 */
export class Slots {
  readonly #folder: SlotFolder;
  readonly #objects: Objects;
  readonly #readers = new Map<string, Reader>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ folder, objects }: { folder: string; objects: Objects }) {
    this.#folder = new SlotFolder(folder);
    this.#objects = objects;
  }

  /** Resolves once a validated slot holds `build`. A failure leaves every slot with the build that it had. */
  materialise(build: Link<'build'>, options: MaterialiseOptions): Promise<Materialised> {
    const result = this.#queue
      .then(() => this.#retrying(() => this.#materialise(build, options)))
      .finally(() => options.early?.abort());
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Starts a new slot, which takes no other's place until `materialise` completes it. */
  beginFresh(): FreshSession {
    return new FreshSession(this.#folder, this.#objects);
  }

  /** Runs `work` on the index of `build`. It runs again if its slot is taken or proves damaged. */
  withIndex<Result>(
    build: Link<'build'>,
    options: MaterialiseOptions,
    work: (index: SearchIndex) => Promise<Result>,
  ): Promise<Result> {
    return this.#retrying(async () => {
      const find = () => this.#scan().find((held) => held.build === build.id);
      const held = find() ?? (await this.materialise(build, options).then(find));
      if (!held) throw new SlotMoved();
      const { reader, stamp, path } = held;
      if (reader.opened?.stamp !== stamp) reader.opened = { stamp, index: this.#open(held, build) };
      try {
        return await work(await reader.opened.index);
      } catch (error) {
        if (isSlotDamage(error)) this.#discard(path);
        else if (error instanceof SlotMoved || isVanished(error)) delete reader.opened;
        throw error;
      }
    });
  }

  /** The file that `index` reads. Call it within `withIndex`. */
  pathOf(index: SearchIndex): string {
    for (const [path, { opened }] of this.#readers) if (opened?.stamp === index.stamp) return path;
    throw new SlotMoved();
  }

  heldBuilds(): Link<'build'>[] {
    return [...new Set(this.#scan().map(({ build }) => build))].map((id) => new Link('build', id));
  }

  /** What SQLite finds wrong with the slots, down to every posting. It changes nothing. */
  check(): string[] {
    return this.#folder.slots().flatMap((path) => {
      let slot: SlotDatabase | undefined;
      try {
        slot = new SlotDatabase(path);
        const findings = slot.database.prepare('PRAGMA integrity_check(5)').all();
        const problems = findings.map((row) => String(row.integrity_check)).filter((finding) => finding !== 'ok');
        return problems.map((problem) => `${path}: ${problem}`);
      } catch (error) {
        return existsSync(path) ? [`${path}: ${messageOf(error)}`] : [];
      } finally {
        slot?.close();
      }
    });
  }

  clear(): void {
    this.close();
    this.#folder.clear();
  }

  /** Frees the connections. A later call opens them again. */
  close(): void {
    for (const path of this.#readers.keys()) this.#forget(path);
  }

  #open({ reader, stamp }: Held, build: Link<'build'>): Promise<SearchIndex> {
    const open = this.#readers
      .values()
      .flatMap(({ opened }) => (opened ? [[opened.stamp, opened.index] as const] : []));
    return openIndex(this.#folder, reader.slot, { build, stamp }, new Map(open));
  }

  #forget(path: string): void {
    this.#readers.get(path)?.slot.close();
    this.#readers.delete(path);
  }

  #discard(path: string): void {
    this.#forget(path);
    this.#folder.remove(path);
  }

  /** The usable slots, least recently used first. Those that are damaged or of another version are deleted. */
  #scan(): Held[] {
    const paths = this.#folder.slots();
    for (const path of this.#readers.keys()) if (!paths.includes(path)) this.#forget(path);
    return paths.flatMap((path) => {
      try {
        const reader = this.#readers.get(path) ?? { slot: new SlotDatabase(path) };
        this.#readers.set(path, reader);
        const state = reader.slot.state();
        if (state) return [{ reader, path, build: state.build, stamp: state.stamp }];
        this.#discard(path);
      } catch (error) {
        if (isSlotDamage(error)) this.#discard(path);
        else if (isVanished(error) || isSqliteError(error, 'busy')) this.#forget(path);
        else throw error;
      }
      return [];
    });
  }

  async #retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (let attempts = 1; ; attempts++) {
      try {
        return await attempt();
      } catch (error) {
        const mayPass = error instanceof SlotMoved || isVanished(error) || isSqliteError(error, 'busy');
        const isRemade = isSlotDamage(error) && attempts <= MAX_SLOTS;
        if (!(isRemade || (mayPass && attempts < MAX_ATTEMPTS))) throw this.#explained(error);
      }
    }
  }

  #explained(cause: unknown): unknown {
    const where = `the search index in ${this.#folder.path}`;
    if (isOutOfRoom(cause)) {
      return new LoreError('LORE_E_DISK_FULL', `The disk has no room for ${where}.`, 'Free some space and try again.', {
        cause,
      });
    }
    if (cause instanceof SlotMoved) {
      return new LoreError('LORE_E_LOCK_HELD', `Other processes keep replacing ${where}.`, 'Try again.', { cause });
    }
    if (!hasCode(cause, 'ERR_SQLITE_ERROR', 'ENOENT', 'ENOTDIR', 'EEXIST', 'EACCES', 'EPERM', 'EROFS')) return cause;
    const remediation = 'Check that the folder can be written and that its disk has room. It is safe to delete.';
    return new LoreError('LORE_E_IO', `Cannot use ${where}: ${messageOf(cause)}.`, remediation, { cause });
  }

  async #materialise(build: Link<'build'>, options: MaterialiseOptions): Promise<Materialised> {
    for (const [path, { slot }] of this.#readers) if (slot.blocksWriting) this.#forget(path);
    const held = this.#scan();
    const ready = held.find((slot) => slot.build === build.id);
    if (ready) {
      this.#folder.markUsed(ready.path);
      return { how: 'ready' };
    }
    const kept = new Set(options.keep.map(({ id }) => id));
    const writable = held.filter(({ reader }) => !reader.slot.blocksWriting);
    const isPatched = !options.early && (await this.#patch(build, writable, kept, options));
    if (!isPatched) await (options.early ?? this.beginFresh()).complete(build, options);
    this.#trim(kept.add(build.id));
    return { how: isPatched ? 'patched' : 'fresh' };
  }

  /** The changes from a slot's build to `build`, unless there are more than `most` or that build cannot be read. */
  async #changes(from: string, build: Link<'build'>, most: number): Promise<FileChange[] | undefined> {
    const { tree } = await this.#objects.read(build);
    const changes: FileChange[] = [];
    try {
      const base = await this.#objects.read(new Link('build', from));
      for await (const change of diffTrees(this.#objects, base.tree, tree)) {
        if (changes.push(change) > most) return undefined;
      }
      return changes;
    } catch (error) {
      if (isDamage(error)) return undefined;
      throw error;
    }
  }

  /** Patches the cheapest slot: an idle one in place, or a copy of any. False when starting afresh costs less. */
  async #patch(build: Link<'build'>, held: Held[], kept: Set<string>, watch: Watch): Promise<boolean> {
    const { artifacts: files, tableRows } = (await this.#objects.read(build)).counts;
    const copyCost = Math.ceil(files * COPY_COST);
    const plans: { base: Held; changes: FileChange[]; cost: number }[] = [];
    for (const base of held.toSorted((a, b) => Number(kept.has(a.build)) - Number(kept.has(b.build)))) {
      const changes = await this.#changes(base.build, build, Math.ceil(files / 2 + tableRows / ROWS_PER_FILE));
      if (changes) plans.push({ base, changes, cost: changes.length + (kept.has(base.build) ? copyCost : 0) });
      if (plans.some(({ cost }) => cost <= copyCost)) break;
    }
    const [plan] = plans.sort((a, b) => a.cost - b.cost);
    if (!plan) return false;

    const { base, changes } = plan;
    let writer: SlotWriter | undefined;
    try {
      writer = kept.has(base.build) ? undefined : SlotWriter.inPlace(base.path, this.#objects);
      writer ??= await SlotWriter.copyOf(base.path, this.#folder, this.#objects);
      if (writer.slot.state()?.stamp !== base.stamp) throw new SlotMoved();
      await writer.commit(build, changes, watch);
      this.#folder.markUsed(writer.slot.path);
      return true;
    } catch (error) {
      if (isSlotDamage(error)) this.#discard(base.path);
      throw error;
    } finally {
      writer?.abandon();
    }
  }

  /** Deletes the slots past the third, and keeps one for each of `kept` whatever the count. */
  #trim(kept: Set<string>): void {
    const held = this.#scan();
    const isSpare = (slot: Held) => !kept.has(slot.build) || held.find(({ build }) => build === slot.build) !== slot;
    for (const { path } of held.filter(isSpare).slice(0, Math.max(0, held.length - MAX_SLOTS))) this.#discard(path);
    this.#folder.sweep();
  }
}
