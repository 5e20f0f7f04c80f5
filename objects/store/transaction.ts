import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Link } from '../link.ts';
import { toCheckedLine } from './checked-line.ts';
import { makeFolderDurably, replaceDurably, syncFolder } from './disk.ts';
import type { Draft } from './draft.ts';
import { appendToLog, type LogEvent } from './log.ts';
import type { Pack } from './pack.ts';
import { applyToRefs, NO_REFS, type Refs } from './refs.ts';
import { packsToMerge, repack } from './repack.ts';
import type { Store } from './store.ts';

/** The cache file that holds the fingerprint of the packs as they were when last known to be sound. */
export const VERIFIED_PACKS = 'verified-packs';
const RECENT_MS = 24 * 60 * 60 * 1000;

export const stillRecent = (refs: Refs): Refs['recent'] =>
  refs.recent.filter(({ time }) => Date.now() - Date.parse(time) < RECENT_MS);

/** Creates what is absent, and clears what a dead writer left. Needs the lock. */
export function prepareFolder({ paths, packs }: Store): void {
  makeFolderDurably(packs.folder);
  fs.mkdirSync(paths.scratch, { recursive: true });
  for (const name of fs.readdirSync(paths.scratch))
    fs.rmSync(join(paths.scratch, name), { recursive: true, force: true });
  if (!fs.existsSync(paths.refs) && !fs.existsSync(paths.log)) {
    fs.writeFileSync(join(paths.folder, '.gitignore'), '*\n');
    replaceDurably(paths.refs, toCheckedLine(NO_REFS), paths.scratch);
    syncFolder(dirname(paths.folder));
  }
  packs.rescan();
}

/** The right to change a store. It exists only while the lock is held. See lore:decision/0005. */
export class Transaction {
  readonly store: Store;
  readonly draft: Draft;
  #trusted: boolean;

  constructor(store: Store, draft: Draft) {
    this.store = store;
    this.draft = draft;
    this.#trusted = store.cache.read(VERIFIED_PACKS) === store.packs.fingerprint();
  }

  /** Whether the packs are untouched by anything but this program since the active build was found whole. */
  get trusted(): boolean {
    return this.#trusted;
  }

  /** Rewrites each damaged pack without its damage, so that the store claims only objects that it can give. */
  salvagePacks(): string[] {
    const faulty = this.store.packs.all.flatMap((pack) => {
      const fault = pack.fault();
      return fault || !pack.index ? [{ pack, fault }] : [];
    });
    this.repack(faulty.map(({ pack }) => pack));
    this.store.objects.forget();
    return faulty.flatMap(({ fault }) => fault ?? []);
  }

  /** Records that the packs are sound and hold all of the active build. */
  trustPacks(): void {
    if (this.#trusted) return;
    this.#trusted = true;
    this.#recordPacks();
  }

  repack(packs: Pack[], keep?: (id: string) => boolean): void {
    repack(this.store.packs, packs, this.store.paths.scratch, keep);
    if (packs.length > 0) this.#recordPacks();
  }

  /** Makes the drafted objects durable. */
  publish(): void {
    if (!this.draft.publish()) return;
    const small = packsToMerge(this.store.packs.all);
    // Merging would hide the loss of a damaged pack's objects from the next build.
    if (small.some((pack) => pack.fault())) this.#trusted = false;
    else repack(this.store.packs, small, this.store.paths.scratch);
    this.#recordPacks();
  }

  /** Publishes the draft, logs `events`, and then moves the refs, which is the instant at which they take effect. */
  commit(events: LogEvent[]): Refs {
    this.publish();
    const before = this.store.refs();
    if (events.length === 0) return before;
    const time = new Date().toISOString();
    const entries = events.map((event, index) => ({ generation: before.generation + index + 1, time, ...event }));
    const refs = entries.reduce(applyToRefs, before);
    if (events.some(({ event }) => event === 'rollback' || event === 'prune')) {
      refs.previous = this.store.buildDownTheStack(1, before, entries);
    }
    refs.logBytes = appendToLog(this.store.paths.log, before.logBytes, entries);
    if (before.logBytes === 0) syncFolder(this.store.paths.folder);
    return this.writeRefs(refs);
  }

  /** Publishes the draft, and keeps `links` from `gc` for a day, so that a script can go on to use them. */
  keepRecent(links: Link[]): void {
    this.publish();
    const refs = this.store.refs();
    const time = new Date().toISOString();
    const others = stillRecent(refs).filter(({ id }) => !links.some((link) => link.id === id));
    this.writeRefs({ ...refs, recent: [...others, ...links.map(({ kind, id }) => ({ kind, id, time }))] });
  }

  writeRefs(refs: Refs): Refs {
    replaceDurably(this.store.paths.refs, toCheckedLine(refs), this.store.paths.scratch);
    return refs;
  }

  #recordPacks(): void {
    if (this.#trusted) this.store.cache.write(VERIFIED_PACKS, this.store.packs.fingerprint());
    else this.store.doubtPacks();
  }
}
