import { isDamage } from '../../objects/errors.ts';
import type { FileEntry } from '../../objects/kinds/tree.ts';
import { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import type { CacheFiles } from '../../objects/store/cache-files.ts';
import { diffTrees } from '../../objects/tree-diff.ts';
import { LayeredMap } from './layered-map.ts';
import { digestOf } from './reading.ts';

/** What a tree holds at one path, in the terms in which a source is compared with it. */
export interface Stocked {
  /** The source's hash and the digest of its reading, or nothing if the file was not read. */
  key: string;
  /** The artifact's ID, or the code for which the file was skipped. */
  outcome: string;
  /** Equal for equal status, authority and supersedes. */
  standing: string;
}

export type Inventory = LayeredMap<Stocked>;

const NAME = 'inventory-1';

export const inventoryOf = (files = new Map<string, Stocked>()): Inventory => LayeredMap.of(files, ({ key }) => key);

export const reuseKey = (hash: string, digest: string): string => `${hash} ${digest}`;

/** No code for a skipped file is as long as an ID. */
export const isArtifactId = (outcome: string): boolean => outcome.length === 64;

export const outcomeOf = (entry: FileEntry): string => ('artifact' in entry ? entry.artifact.id : entry.skipped);

export const standingKey = (entry: FileEntry): string =>
  'artifact' in entry && (entry.status || entry.authority !== undefined || entry.supersedes)
    ? JSON.stringify([entry.status, entry.authority, entry.supersedes])
    : '';

export async function stockOf(objects: Objects, entry: FileEntry): Promise<Stocked> {
  const rest = { outcome: outcomeOf(entry), standing: standingKey(entry) };
  if ('skipped' in entry)
    return { key: entry.hash && entry.reading ? reuseKey(entry.hash, entry.reading) : '', ...rest };
  const { hash, parser } = await objects.read(entry.artifact);
  return { key: reuseKey(hash, digestOf(parser)), ...rest };
}

/** Keeps the inventory of one tree, in memory and on disk, and reaches any other by their diff. */
export class Inventories {
  readonly #objects: Objects;
  readonly #cache: CacheFiles;
  #held: { tree: Link<'tree'>; files: Inventory } | undefined;

  constructor(objects: Objects, cache: CacheFiles) {
    this.#objects = objects;
    this.#cache = cache;
  }

  async of(tree: Link<'tree'>): Promise<Inventory> {
    const held = this.#held ?? this.#load();
    if (held?.tree.id === tree.id) return held.files;
    try {
      this.hold(tree, await this.#patch(held?.files, held?.tree, tree), !held);
    } catch (error) {
      if (!held || !isDamage(error)) throw error;
      this.hold(tree, await this.#patch(undefined, undefined, tree), true);
    }
    return this.of(tree);
  }

  hold(tree: Link<'tree'>, files: Inventory, save: boolean): void {
    this.#held = { tree, files };
    if (!save) return;
    const fields = [tree.id];
    for (const [path, { key, outcome, standing }] of files) fields.push(path, key, outcome, standing);
    this.#cache.write(NAME, fields.join('\0'));
  }

  async #patch(files: Inventory | undefined, from: Link<'tree'> | undefined, to: Link<'tree'>): Promise<Inventory> {
    const changes = new Map<string, Stocked | undefined>();
    for await (const { path, after } of diffTrees(this.#objects, from, to)) {
      changes.set(path, after && (await stockOf(this.#objects, after)));
    }
    return (files ?? inventoryOf()).with(changes);
  }

  #load() {
    const saved = this.#cache.read(NAME);
    if (typeof saved !== 'string') return undefined;
    const fields = saved.split('\0');
    const field = (at: number) => fields[at] ?? '';
    const files = new Map<string, Stocked>();
    for (let at = 1; at < fields.length; at += 4) {
      files.set(field(at), { key: field(at + 1), outcome: field(at + 2), standing: field(at + 3) });
    }
    this.#held = { tree: new Link('tree', field(0)), files: inventoryOf(files) };
    return this.#held;
  }
}
