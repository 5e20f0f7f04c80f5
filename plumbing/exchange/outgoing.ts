import { LoreError } from '../../objects/errors.ts';
import { Link, shortBuildId } from '../../objects/link.ts';
import { decodeObject, linksOf } from '../../objects/object.ts';
import { reachable } from '../../objects/reachable.ts';
import type { ObjectReader, Objects } from '../../objects/reader.ts';
import { diffTrees } from '../../objects/tree-diff.ts';
import type { EncodedObject } from '../../objects/writer.ts';
import { transcriptCount } from '../../runtime/transcripts/turn.ts';
import { counted } from '../command/wording.ts';
import { checkpoint, checkpointDue, type Task } from '../task.ts';

/** What the sender has agreed may leave this machine. */
export interface SendOptions extends Task {
  includeTranscripts?: boolean | undefined;
}

/** Every build that `pack`, `push` or `deploy` sends passes here first. Throws for one that must stay. */
export async function clearToSend(objects: Objects, link: Link<'build'>, options: SendOptions): Promise<void> {
  const transcripts = transcriptCount(await objects.read(link));
  if (transcripts === 0 || options.includeTranscripts) return;
  throw new LoreError(
    'LORE_E_HOLDS_TRANSCRIPTS',
    `The build ${shortBuildId(link)} holds ${counted(transcripts, 'transcript')}, and conversations are often private. Nothing was sent.`,
    'Add --include-transcripts to send them too, or add `<their folder>/**` to .loreignore and build again.',
  );
}

export interface Shipment extends SendOptions {
  builds: Link<'build'>[];
  /** Whether the receiver has this object, and so all that lies under it. */
  held(id: string): boolean;
  /** A batch closes before it would pass this size. A larger object makes a batch of its own. */
  batchBytes: number;
}

/** Depth first from `roots`, without what `take` declines or anything under it. */
async function* walk(
  objects: ObjectReader,
  roots: Link[],
  take: (link: Link) => boolean,
  order: 'parents first' | 'children first',
): AsyncGenerator<EncodedObject> {
  const stack: (Link | EncodedObject)[] = roots.toReversed();
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (!(next instanceof Link)) yield next;
    else if (take(next)) {
      const { id, kind } = next;
      const object = { id, kind, bytes: await objects.bytes(id, kind) };
      if (order === 'parents first') yield object;
      else stack.push(object);
      if (kind !== 'chunk') for (const child of linksOf(decodeObject(id, object.bytes)).reverse()) stack.push(child);
    }
  }
}

/** Trees come first, so that a receiver knows each file's path. Within a file, it can check each object as it comes. */
async function* missingObjects(objects: ObjectReader, { builds, held }: Shipment): AsyncGenerator<EncodedObject> {
  const seen = new Set<string>();
  const isMissing = ({ id }: Link): boolean => !seen.has(id) && !held(id) && Boolean(seen.add(id));
  const artifacts: Link[] = [];
  const isMissingTree = (link: Link): boolean => {
    if (link.kind === 'artifact') artifacts.push(link);
    return link.kind !== 'artifact' && isMissing(link);
  };
  yield* walk(objects, builds, isMissingTree, 'parents first');
  yield* walk(objects, artifacts, isMissing, 'children first');
}

/** The objects that the receiver lacks, once each, in an order that follows from the builds alone. */
export async function* outgoingBatches(objects: ObjectReader, shipment: Shipment): AsyncGenerator<EncodedObject[]> {
  for (const build of shipment.builds) await clearToSend(objects, build, shipment);
  let [batch, size, count]: [EncodedObject[], number, number] = [[], 0, 0];
  for await (const object of missingObjects(objects, shipment)) {
    if (batch.length > 0 && size + object.bytes.length > shipment.batchBytes) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(object);
    size += object.bytes.length;
    shipment.progress?.('Packing', ++count);
    if (checkpointDue()) await checkpoint(shipment);
  }
  if (batch.length > 0) yield batch;
}

/**
 * IDs that a holder of `base` has: its trees and artifacts, and all under the files that `build` changes.
 * Opening the unchanged files as well would cost the size of the project, to spare the odd repeated chunk.
 */
export async function heldWith(objects: Objects, base: Link<'build'>, build: Link<'build'>): Promise<Set<string>> {
  const [before, after] = await Promise.all([objects.read(base), objects.read(build)]);
  const held = new Set([base.id]);
  for await (const change of diffTrees(objects, before.tree, after.tree)) {
    if (!change.before || !('artifact' in change.before)) continue;
    await Array.fromAsync(reachable(objects, [change.before.artifact], held));
  }
  const stack: Link[] = [before.tree];
  for (let link = stack.pop(); link; link = stack.pop()) {
    if (held.has(link.id)) continue;
    held.add(link.id);
    if (link.kind === 'tree') stack.push(...linksOf(await objects.read(link)));
  }
  return held;
}
