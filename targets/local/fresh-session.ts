import { type ArtifactEntry, sameEntry } from '../../objects/kinds/tree.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import type { FileChange } from '../../objects/tree-diff.ts';
import { walkFiles } from '../../objects/tree-walk.ts';
import type { IndexedDocument } from '../../runtime/projection/indexed-document.ts';
import type { SlotFolder } from './slot-folder.ts';
import { SlotWriter, type Watch } from './slot-writer.ts';

/** A new slot that takes files before their build is known, so that indexing runs beside parsing. */
export class FreshSession {
  readonly #folder: SlotFolder;
  readonly #objects: Objects;
  readonly #added = new Map<string, ArtifactEntry>();
  #writer: SlotWriter | undefined;
  #isAborted = false;

  constructor(folder: SlotFolder, objects: Objects) {
    this.#folder = folder;
    this.#objects = objects;
  }

  #open(): SlotWriter {
    this.#writer ??= SlotWriter.empty(this.#folder, this.#objects);
    return this.#writer;
  }

  /** In any order. Never rejects: after a failure the work is done again at the end, where the cause is reported. */
  async add(path: string, entry: ArtifactEntry, document: IndexedDocument): Promise<void> {
    if (this.#isAborted || this.#added.has(path) || document.artifact !== entry.artifact.id) return;
    this.#added.set(path, entry);
    try {
      (await this.#open().materialiser()).add(path, entry, document);
    } catch {
      this.abort();
    }
  }

  /** Brings what was added in line with `build`, and publishes the slot. */
  async complete(build: Link<'build'>, watch: Watch): Promise<void> {
    const changes: FileChange[] = [];
    for await (const { path, entry } of walkFiles(this.#objects, (await this.#objects.read(build)).tree)) {
      const before = this.#added.get(path);
      this.#added.delete(path);
      if (!sameEntry(before, entry)) changes.push({ path, before, after: entry });
    }
    for (const [path, before] of this.#added) changes.push({ path, before });
    try {
      await this.#open().commit(build, changes, watch);
    } finally {
      this.abort();
    }
  }

  /** Harmless once the session is complete. */
  abort(): void {
    this.#isAborted = true;
    this.#writer?.abandon();
    this.#writer = undefined;
    this.#added.clear();
  }
}
