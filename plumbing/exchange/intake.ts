import { isDeepStrictEqual } from 'node:util';
import { LoreError } from '../../objects/errors.ts';
import type { Build } from '../../objects/kinds/build.ts';
import { buildIdOf, type Kind, type Link } from '../../objects/link.ts';
import { decodeForeignObject, decodeObject, invalidObject, type LoreObject } from '../../objects/object.ts';
import { ObjectReader, type ObjectSource } from '../../objects/reader.ts';
import type { Draft } from '../../objects/store/draft.ts';
import { sha256 } from '../../objects/store/hash.ts';
import { diffTrees } from '../../objects/tree-diff.ts';
import type { EncodedObject } from '../../objects/writer.ts';
import { describeBuild } from '../compiler/tally.ts';
import { checkpoint, checkpointDue, type Task } from '../task.ts';
import { depthLimitOf, type Extent, measure, measuredLinks, OBJECT_WEIGHT, requireKind, tooDeep } from './extent.ts';
import type { Inspected } from './inspection/inspector.ts';
import { refuseExpansion, type SizeLimits, tooLarge } from './limits.ts';

/** Somewhere else that holds objects. Nothing that it returns is trusted. */
export interface ForeignSource extends ObjectSource {
  /** Says that `get` will soon be asked for these, so that a distant source can fetch them together. */
  prefetch?(ids: string[]): void;
}

export interface IntakeOptions extends Task {
  limits: SizeLimits;
  /** Asked for each object that neither `add` nor the store has supplied. */
  source?: ForeignSource | undefined;
}

const incomplete = (id: string, kind: Kind): LoreError =>
  new LoreError(
    'LORE_E_INCOMPLETE',
    `The build is incomplete: the ${kind} ${id} did not come with it.`,
    'Get a full copy of the build. Nothing was changed.',
  );

/**
 * Checks objects from outside, and adds them to a draft. Publish the draft only after `check` has accepted a build
 * and `refuseStrays` has passed.
 */
export class Intake {
  /** The objects that came and were new to the store. */
  readonly received = { objects: 0 };
  readonly #draft: Draft;
  readonly #objects: ObjectReader;
  readonly #options: IntakeOptions;
  readonly #extents = new Map<string, Extent>();
  /** New objects to which no link has been seen yet. */
  readonly #strays = new Set<string>();
  /** The weight of every measured object, each counted once. */
  #distinctWeight = 0;

  constructor(draft: Draft, options: IntakeOptions) {
    this.#draft = draft;
    this.#objects = new ObjectReader(draft, sha256);
    this.#options = options;
  }

  /** Takes objects in any order. One that came with its extent is never decoded again. */
  add({ id, kind, links, extent }: Inspected, bytes: Uint8Array): void {
    if (!this.#draft.has(id)) {
      this.#keep({ id, kind, bytes });
      this.#strays.add(id);
    }
    for (const link of links) this.#strays.delete(link);
    if (extent && !this.#extents.has(id)) this.#record(id, extent, bytes.length);
  }

  /**
   * Resolves if all of `link` is now in the draft or the store, valid and within the limits.
   * `sound` is a build known to be so: the files that the two share are not read.
   */
  async check(link: Link<'build'>, sound?: Link<'build'>): Promise<Build> {
    const { limits } = this.#options;
    const { length: files, weight: treeWeight } = await this.#measure(link);
    const expands = 'Through objects that it links many times, the build expands';
    refuseExpansion(expands, this.#distinctWeight, treeWeight, limits);
    if (files > limits.files) throw tooLarge(`The build holds ${files} files, and the limit is ${limits.files}.`);

    const build = await this.#objects.read(link);
    const base = sound && (await this.#objects.read(sound));
    const changed: Link<'artifact'>[] = [];
    for await (const { after } of diffTrees(this.#objects, base?.tree, build.tree)) {
      if (after && 'artifact' in after) changed.push(after.artifact);
      if (checkpointDue()) await checkpoint(this.#options);
    }
    this.#announce(changed);
    let weight = 0;
    for (const artifact of changed) weight += (await this.#measure(artifact)).weight;
    refuseExpansion(expands, this.#distinctWeight, weight, limits);

    const { counts, parsers } = await describeBuild(this.#objects, build.tree, build, base);
    if (!isDeepStrictEqual([counts, parsers], [build.counts, build.parsers])) {
      throw invalidObject(buildIdOf(link), 'its counts do not match its files');
    }
    return build;
  }

  /** The store must gain nothing that no checked build holds: such an object may have links that lead nowhere. */
  refuseStrays(): void {
    const [stray] = this.#strays;
    if (stray) throw invalidObject(stray, 'it came with the build, but is no part of it');
  }

  #keep(object: EncodedObject): void {
    const { objects } = this.#options.limits;
    if (++this.received.objects > objects) throw tooLarge(`The build has more than ${objects} objects.`);
    this.#draft.add(object);
  }

  #record(id: string, extent: Extent, size: number): Extent {
    this.#extents.set(id, extent);
    this.#distinctWeight += size + OBJECT_WEIGHT;
    return extent;
  }

  /** The store holds only canonical objects, so what it has is decoded without encoding it again. */
  async #load({ id, kind }: Link): Promise<{ object: LoreObject; size: number }> {
    if (this.#draft.has(id)) {
      const bytes = await this.#objects.bytes(id, kind);
      return { object: decodeObject(id, bytes), size: bytes.length };
    }
    const bytes = await this.#options.source?.get(id);
    if (!bytes) throw incomplete(id, kind);
    if (sha256(bytes) !== id) throw invalidObject(id, 'its bytes do not match its ID');
    const object = decodeForeignObject(id, bytes);
    this.#keep({ id, kind: object.type, bytes });
    this.#options.progress?.('Receiving', this.received.objects);
    return { object, size: bytes.length };
  }

  #announce(links: Link[]): void {
    this.#options.source?.prefetch?.(links.map(({ id }) => id).filter((id) => !this.#draft.has(id)));
  }

  /** `level` counts the objects of the same kind on the way down, so that a deep chain is refused before its end. */
  async #measure(link: Link, level = 1): Promise<Extent> {
    this.#strays.delete(link.id);
    const known = this.#extents.get(link.id);
    if (known) {
      requireKind(link, known.kind);
      return known;
    }
    if (level > depthLimitOf(link.kind)) throw tooDeep(link.kind);
    if (checkpointDue()) await checkpoint(this.#options);
    const { object, size } = await this.#load(link);
    requireKind(link, object.type);
    const links = measuredLinks(object);
    if (links.length > 0) this.#announce(links);
    for (const child of links) await this.#measure(child, child.kind === link.kind ? level + 1 : 1);
    return this.#record(link.id, measure({ id: link.id, object, size, links }, this.#extents), size);
  }
}
