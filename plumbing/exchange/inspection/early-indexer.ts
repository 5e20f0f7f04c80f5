import { isDamage } from '../../../objects/errors.ts';
import { type Kind, Link } from '../../../objects/link.ts';
import { joinPath } from '../../../objects/names.ts';
import { isKind, type LoreObject, type ObjectOf } from '../../../objects/object.ts';
import { missingObject, type Objects } from '../../../objects/reader.ts';
import { RecentCache } from '../../../objects/recent-cache.ts';
import { type IndexedDocument, indexDocument } from '../../../runtime/projection/indexed-document.ts';
import { type Extent, OBJECT_WEIGHT } from '../extent.ts';
import { SHAPE_LIMITS } from '../limits.ts';

export interface EarlyDocument {
  path: string;
  document: IndexedDocument;
}

const REMEMBERED_BYTES = 2 * 1024 * 1024;

/**
 * Analyses files as their objects stream past, which works when trees come first and all else after its children.
 * It is only a head start: whatever it leaves out or misplaces is put right once the build is accepted.
 */
export class EarlyIndexer implements Objects {
  readonly #recent = new RecentCache<string, LoreObject>(REMEMBERED_BYTES);
  /** Where the trees and artifacts that are still to come will stand. */
  readonly #paths = new Map<string, string>();
  /** The build's expansion is not known yet, so no more is analysed than twice what has come. */
  #allowance = 0;

  remember(id: string, object: LoreObject, size: number): void {
    this.#allowance += 2 * (size + OBJECT_WEIGHT);
    if (object.type === 'build') this.#paths.set(object.tree.id, '');
    else if (object.type === 'tree') this.#placeChildren(id, object);
    else if (object.type !== 'rows' && object.type !== 'blob') this.#recent.set(id, object, size + OBJECT_WEIGHT);
  }

  async index(artifact: string, { weight }: Extent): Promise<EarlyDocument | undefined> {
    const path = this.#takePath(artifact);
    if (path === undefined || weight > Math.min(this.#allowance, REMEMBERED_BYTES)) return undefined;
    this.#allowance -= weight;
    try {
      const document = await indexDocument(this, new Link('artifact', artifact));
      return document.tables.length === 0 ? { path, document } : undefined;
    } catch (error) {
      if (isDamage(error)) return undefined;
      throw error;
    }
  }

  async read<K extends Kind>({ id, kind }: Link<K>): Promise<ObjectOf<K>> {
    const object = this.#recent.get(id);
    if (object && isKind(object, kind)) return object;
    throw missingObject(id, kind);
  }

  #takePath(id: string): string | undefined {
    const path = this.#paths.get(id);
    this.#paths.delete(id);
    return path;
  }

  #placeChildren(id: string, tree: ObjectOf<'tree'>): void {
    const folder = this.#takePath(id);
    if (folder === undefined || folder.length > SHAPE_LIMITS.pathLength) return;
    if ('shards' in tree) for (const shard of tree.shards) this.#paths.set(shard.tree.id, folder);
    for (const entry of 'entries' in tree ? tree.entries : []) {
      if ('skipped' in entry) continue;
      this.#paths.set(('tree' in entry ? entry.tree : entry.artifact).id, joinPath(folder, entry.name));
    }
  }
}
