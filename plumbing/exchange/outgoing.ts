import { Link } from '../../objects/link.ts';
import { decodeObject, linksOf } from '../../objects/object.ts';
import { reachable } from '../../objects/reachable.ts';
import type { ObjectReader, Objects } from '../../objects/reader.ts';
import { diffTrees } from '../../objects/tree-diff.ts';
import type { EncodedObject } from '../../objects/writer.ts';
import { checkpoint, checkpointDue, type Task } from '../task.ts';

/** What the sender has agreed may leave this machine. */
export interface SendOptions extends Task {}

/** Every build that `pack` or `push` sends passes here first. Throws for one that must stay. */
export async function clearToSend(objects: Objects, link: Link<'build'>, _options: SendOptions): Promise<void> {
  await objects.read(link);
}

export interface Shipment extends SendOptions {
  builds: Link<'build'>[];
  /** Whether the receiver has this object, and so all that lies under it. */
  held(id: string): boolean;
  /** A batch closes before it would pass this size. A larger object makes a batch of its own. */
  batchBytes: number;
}

/** The objects that the receiver lacks, once each, children first in link order, so that it can check them as they come. */
export async function* outgoingBatches(objects: ObjectReader, shipment: Shipment): AsyncGenerator<EncodedObject[]> {
  for (const build of shipment.builds) await clearToSend(objects, build, shipment);
  const seen = new Set<string>();
  const stack: (Link | EncodedObject)[] = shipment.builds.toReversed();
  let [batch, size]: [EncodedObject[], number] = [[], 0];
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (next instanceof Link) {
      const { id, kind } = next;
      if (seen.has(id) || shipment.held(id)) continue;
      seen.add(id);
      const bytes = await objects.bytes(id, kind);
      stack.push({ id, kind, bytes });
      if (kind !== 'chunk') for (const child of linksOf(decodeObject(id, bytes)).reverse()) stack.push(child);
      continue;
    }
    if (batch.length > 0 && size + next.bytes.length > shipment.batchBytes) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(next);
    size += next.bytes.length;
    shipment.progress?.('Sending objects', seen.size);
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
