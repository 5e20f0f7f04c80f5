import { LoreError } from '../../../objects/errors.ts';
import type { Kind, Link } from '../../../objects/link.ts';
import { decodeForeignObject, type LoreObject, linksOf } from '../../../objects/object.ts';
import { RecentCache } from '../../../objects/recent-cache.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { type Extent, measure, measuredLinks } from '../extent.ts';
import { splitRun } from '../framing.ts';
import { type EarlyDocument, EarlyIndexer } from './early-indexer.ts';

/** An object that is canonical and fits its schema. */
export interface Inspected {
  id: string;
  kind: Kind;
  links: string[];
  /** Absent unless all that it links to came shortly before it. */
  extent: Extent | undefined;
}

/** Plain data, so that it can come from another thread. */
export interface Inspection {
  /** In the order of the run. */
  objects: Inspected[];
  documents: EarlyDocument[];
}

/** Bounds memory. An object that links further back is measured later, from the store. */
const REMEMBERED_EXTENTS = 20_000;

export const malformedRun = (): LoreError =>
  new LoreError(
    'LORE_E_OBJECT_INVALID',
    'The lengths in a run of objects do not add up.',
    'Get a fresh copy of the build. Nothing was changed.',
  );

/** The part of checking foreign objects that needs no store, and takes most of the time. */
export class Inspector {
  readonly #extents = new RecentCache<string, Extent>(REMEMBERED_EXTENTS);
  readonly #indexer: EarlyIndexer | undefined;

  /** With `index`, also analyses each file for the search index while its text is at hand. */
  constructor(index: boolean) {
    this.#indexer = index ? new EarlyIndexer() : undefined;
  }

  /** Give it one run at a time. */
  async inspect(run: Buffer): Promise<Inspection> {
    const inspection: Inspection = { objects: [], documents: [] };
    for (const bytes of splitRun(run, malformedRun)) {
      const id = sha256(bytes);
      const object = decodeForeignObject(id, bytes);
      const links = linksOf(object);
      const extent = this.#measure(id, object, bytes.length, object.type === 'tree' ? measuredLinks(object) : links);
      inspection.objects.push({ id, kind: object.type, links: links.map((link) => link.id), extent });
      this.#indexer?.remember(id, object, bytes.length);
      const document = extent && object.type === 'artifact' && (await this.#indexer?.index(id, extent));
      if (document) inspection.documents.push(document);
    }
    return inspection;
  }

  #measure(id: string, object: LoreObject, size: number, links: Link[]): Extent | undefined {
    const below = new Map<string, Extent>();
    for (const link of links) {
      const known = this.#extents.get(link.id);
      if (!known) return undefined;
      below.set(link.id, known);
    }
    const extent = measure({ id, object, size, links }, below);
    this.#extents.set(id, extent);
    return extent;
  }
}
