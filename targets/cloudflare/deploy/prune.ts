import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf, Link, shortBuildId } from '../../../objects/link.ts';
import { normalisePath } from '../../../objects/names.ts';
import type { ObjectReader } from '../../../objects/reader.ts';
import { findEntry } from '../../../objects/tree-walk.ts';
import { locate, objectsInPack, type Pack, PackBuilder, type PackIndex, sizeOfPack } from '../storage/pack.ts';
import { damagedTarget } from '../storage/packed-objects.ts';
import { slotPrefix } from '../storage/schema.ts';
import { Lease } from './lease.ts';
import { checkPacksStored, type LocalCopies, supplyFromTarget, uploadPacks, walkChildrenFirst } from './packs.ts';
import { resolveOnTarget } from './revisions.ts';
import { dropOtherSlots } from './slots.ts';
import { readState, type Slot, type TargetState } from './state.ts';
import { packPrefix, type Target, type Watch } from './target.ts';
import { type Write, write } from './writes.ts';

const DEFAULT_KEPT_BUILDS = 5;

export interface PruneRequest {
  /** How many builds to keep besides the active one. */
  keep?: number | undefined;
  /** Drops exactly the builds that have this path. */
  containing?: string | undefined;
  /** Drops exactly these. */
  revisions?: string[] | undefined;
  local: LocalCopies;
}

export interface PruneSummary {
  kept: string[];
  dropped: string[];
  objectsRemoved: number;
  packsRemoved: number;
  bytesFreed: number;
  slotsDropped: number;
}

export interface PrunePlan {
  summary: PruneSummary;
  state: TargetState;
  dropped: string[];
  keptSlots: number[];
  keptPacks: PackIndex[];
  newPacks: Pack[];
  /** Listed before the lease is taken. Keys are never used twice, so none of these can come into use later. */
  obsoleteKeys: string[];
  isPurge: boolean;
}

async function buildsToDrop(state: TargetState, objects: ObjectReader, request: PruneRequest) {
  const { stack, builds } = state;
  const named = new Set(request.revisions?.map((revision) => resolveOnTarget(state, revision).id));
  if (stack[0] && named.has(stack[0])) {
    throw new LoreError(
      'LORE_E_INVALID_ARGUMENT',
      `${shortBuildId(stack[0])} is the target's active build.`,
      'Deploy another, or roll back, first.',
    );
  }
  if (named.size > 0) return [...named];
  const ranked = [...new Set([...stack.slice(0, 2), ...builds.map(({ id }) => id)])];
  if (request.containing === undefined) return ranked.slice((request.keep ?? DEFAULT_KEPT_BUILDS) + 1);
  const path = normalisePath(request.containing);
  const holders: string[] = [];
  for (const id of ranked) {
    if (await findEntry(objects, (await objects.read(new Link('build', id))).tree, path)) holders.push(id);
  }
  if (stack[0] && holders.includes(stack[0])) {
    throw new LoreError(
      'LORE_E_INVALID_ARGUMENT',
      `The target's active build, ${shortBuildId(stack[0])}, has ${request.containing}.`,
      'Remove or ignore the file, run `lore deploy`, and prune again.',
    );
  }
  return holders;
}

/** A pack stays only if all of it is needed. What is needed of the others goes into new packs. */
async function repack(target: Target, packs: PackIndex[], objects: ObjectReader, kept: string[], watch: Watch) {
  const needed: { link: Link; key: string }[] = [];
  const visit = (link: Link) => {
    const key = locate(packs, link.id)?.key;
    if (key === undefined) throw damagedTarget(`it lacks the ${link.kind} ${link.id}`);
    needed.push({ link, key });
  };
  const roots = kept.map((id) => new Link('build', id));
  await walkChildrenFirst(objects, roots, () => false, visit, watch);
  const byPack = Map.groupBy(needed, ({ key }) => key);
  const keptPacks = packs.filter((pack) => byPack.get(pack.key)?.length === objectsInPack(pack));
  const keptKeys = new Set(keptPacks.map(({ key }) => key));
  const builder = new PackBuilder(packPrefix(target));
  for (const { link, key } of needed) {
    if (!keptKeys.has(key)) await builder.add(link.kind, link.id, await objects.bytes(link.id, link.kind));
  }
  return { keptPacks, newPacks: await builder.finish(), objectsKept: needed.length };
}

/** Only reads, and stops if a build that is to be kept is not whole. */
export async function planPrune(target: Target, request: PruneRequest, watch: Watch = {}): Promise<PrunePlan> {
  const { state, packs } = await readState(target.database, { withPacks: true });
  const stored = await target.bucket.list(packPrefix(target));
  const { objects } = supplyFromTarget(target, packs, request.local);
  const dropped = await buildsToDrop(state, objects, request);
  const kept = state.builds.map(({ id }) => id).filter((id) => !dropped.includes(id));
  const { keptPacks, newPacks, objectsKept } = await repack(target, packs, objects, kept, watch);
  // A repair leaves the active build in two slots, of which the older is not to be trusted.
  const isSpare = (slot: Slot) => slot.build === state.stack[0] && slot !== state.activeSlot;
  const keptSlots = state.slots.filter((slot) => kept.includes(slot.build ?? '') && !isSpare(slot)).map(({ id }) => id);
  const obsoleteKeys = [...stored.keys()].filter((key) => !keptPacks.some((pack) => pack.key === key));
  const named = (ids: string[]) => ids.map((id) => buildIdOf(new Link('build', id)));
  const total = (numbers: number[]) => numbers.reduce((sum, number) => sum + number, 0);
  const summary: PruneSummary = {
    kept: named(kept),
    dropped: named(dropped),
    objectsRemoved: total(packs.map(objectsInPack)) - objectsKept,
    packsRemoved: obsoleteKeys.length,
    bytesFreed: Math.max(0, total(obsoleteKeys.map((key) => stored.get(key) ?? 0)) - total(newPacks.map(sizeOfPack))),
    slotsDropped: state.slots.length - keptSlots.length,
  };
  const isPurge = request.containing !== undefined;
  return { summary, state, dropped, keptSlots, keptPacks, newPacks, obsoleteKeys, isPurge };
}

/** Names go before what they name: the stack, the builds, the slots, and then the packs, all in one statement. */
function forget({ state, dropped, keptSlots, keptPacks, newPacks, isPurge }: PrunePlan): Write[] {
  const stack = state.stack.filter((id) => !dropped.includes(id)).filter((id, level, all) => id !== all[level - 1]);
  const listed = 'IN (SELECT value FROM json_each(?))';
  const liveKeys = JSON.stringify([...keptPacks, ...newPacks].map(({ key }) => key));
  // FTS5 only marks a removed row. Its words stay in the index until that is merged.
  const merges = (isPurge ? keptSlots : [])
    .map(slotPrefix)
    .flatMap((prefix) => [`${prefix}terms`, `${prefix}cell_terms`]);
  return [
    write((held) => `UPDATE lore_target SET stack = ? WHERE ${held}`, JSON.stringify(stack)),
    write((held) => `DELETE FROM lore_builds WHERE id ${listed} AND ${held}`, JSON.stringify(dropped)),
    ...dropOtherSlots(state, keptSlots),
    ...merges.map((table) => write((held) => `INSERT INTO ${table} (${table}) SELECT 'optimize' WHERE ${held}`)),
    write((held) => `UPDATE lore_packs SET live = key ${listed} WHERE ${held}`, liveKeys),
    write((held) => `DELETE FROM lore_packs WHERE NOT live AND ${held}`),
  ];
}

/** If it is cut short, every build that is still listed is whole, and the next prune finishes the work. */
export async function applyPrune(target: Target, plan: PrunePlan, watch: Watch = {}): Promise<void> {
  await Lease.hold(target.database, plan.state, `prune-${crypto.randomUUID().slice(0, 8)}`, async (lease) => {
    await uploadPacks(target, lease, plan.newPacks, false, watch);
    if (plan.newPacks.length > 0) await checkPacksStored(target, plan.newPacks);
    await lease.write(forget(plan));
    await lease.release();
  });
  for (const [done, key] of plan.obsoleteKeys.entries()) {
    watch.progress?.('Deleting', done, plan.obsoleteKeys.length);
    await target.bucket.delete(key);
  }
}
