import { closeSync, fsyncSync, openSync, renameSync } from 'node:fs';
import { backup } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import { LoreError } from '../../objects/errors.ts';
import { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import { elapsedMs } from '../../objects/store/clock.ts';
import type { FileChange } from '../../objects/tree-diff.ts';
import { Materialiser } from '../../runtime/projection/materialiser.ts';
import { schemaStatements } from '../../runtime/projection/schema.ts';
import { beginBulkLoad, endBulkLoad } from './bulk-load.ts';
import { SlotDatabase } from './slot-database.ts';
import type { SlotFolder } from './slot-folder.ts';
import { JOURNAL_SCHEMA, recordPatch } from './slot-journal.ts';

export interface Watch {
  signal?: AbortSignal | undefined;
  /** Counts files, and then the rows of each large table. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

const MILLISECONDS_BETWEEN_PAUSES = 25;
const ROWS_OF_A_LARGE_TABLE = 10_000;
/** Nobody reads a draft, and a failed one is deleted, so it needs no journal. */
const DRAFT_PRAGMAS = 'PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF';

function throwIfInterrupted(signal: AbortSignal | undefined): void {
  if (!signal?.aborted) return;
  if (signal.reason instanceof LoreError) throw signal.reason;
  throw new LoreError('LORE_E_INTERRUPTED', 'Interrupted while indexing.', 'Run the command again.');
}

/** One transaction on one slot: a draft of a new one, or an idle one under its lock. */
export class SlotWriter {
  readonly slot: SlotDatabase;
  readonly #objects: Objects;
  /** Where a draft is published. */
  readonly #folder: SlotFolder | undefined;
  #materialiser: Promise<Materialiser> | undefined;

  private constructor(slot: SlotDatabase, objects: Objects, folder?: SlotFolder) {
    this.slot = slot;
    this.#objects = objects;
    this.#folder = folder;
  }

  static empty(folder: SlotFolder, objects: Objects): SlotWriter {
    const writer = new SlotWriter(new SlotDatabase(folder.newDraftPath(), { create: true }), objects, folder);
    try {
      writer.slot.database.exec([DRAFT_PRAGMAS, ...schemaStatements(), JOURNAL_SCHEMA, 'BEGIN'].join(';'));
      beginBulkLoad(writer.slot);
      return writer;
    } catch (error) {
      writer.abandon();
      throw error;
    }
  }

  static async copyOf(path: string, folder: SlotFolder, objects: Objects): Promise<SlotWriter> {
    const draft = folder.newDraftPath();
    const source = new SlotDatabase(path);
    let copy: SlotDatabase | undefined;
    try {
      await backup(source.database, draft, { rate: 2 ** 30 });
      copy = new SlotDatabase(draft);
      copy.database.exec(`${DRAFT_PRAGMAS}; BEGIN`);
      return new SlotWriter(copy, objects, folder);
    } catch (error) {
      copy?.close();
      folder.remove(draft);
      throw error;
    } finally {
      source.close();
    }
  }

  /** Gives nothing when another writer has the slot. Readers go on seeing its old build until `commit`. */
  static inPlace(path: string, objects: Objects): SlotWriter | undefined {
    const slot = new SlotDatabase(path);
    let isLocked = false;
    try {
      isLocked = slot.tryLock();
      return isLocked ? new SlotWriter(slot, objects) : undefined;
    } finally {
      if (!isLocked) slot.close();
    }
  }

  materialiser(): Promise<Materialiser> {
    this.#materialiser ??= Materialiser.open({ objects: this.#objects, sql: this.slot, writer: this.slot });
    return this.#materialiser;
  }

  /** Applies the changes that lead to `build`, validates the result, and only then lets readers see it. */
  async commit(build: Link<'build'>, changes: FileChange[], { signal, onProgress }: Watch): Promise<void> {
    const materialiser = await this.materialiser();
    let lastPause = elapsedMs();
    const pause = async () => {
      throwIfInterrupted(signal);
      if (elapsedMs() - lastPause < MILLISECONDS_BETWEEN_PAUSES) return;
      await setImmediate();
      lastPause = elapsedMs();
    };
    for (const [done, change] of changes.entries()) {
      await pause();
      await materialiser.apply(change);
      onProgress?.(done + 1, changes.length);
    }
    await materialiser.writeTables((done, total) => {
      if (total >= ROWS_OF_A_LARGE_TABLE) onProgress?.(done, total);
      return pause();
    });
    const held = this.slot.state();
    const base = held && (await this.#objects.read(new Link('build', held.build)));
    await materialiser.validate(await this.#objects.read(build), base);
    throwIfInterrupted(signal);
    recordPatch(
      this.slot,
      changes.map(({ path }) => path),
    );
    this.slot.commit(build.id);
    if (!base) endBulkLoad(this.slot);
    if (this.#folder) this.#publish(this.#folder);
  }

  #publish(folder: SlotFolder): void {
    this.slot.database.exec('PRAGMA journal_mode = WAL');
    this.slot.close();
    const file = openSync(this.slot.path, 'r+');
    try {
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(this.slot.path, folder.newSlotPath());
  }

  /** Ends the writer, and drops whatever it has not committed. */
  abandon(): void {
    this.slot.close();
    this.#folder?.remove(this.slot.path);
  }
}
