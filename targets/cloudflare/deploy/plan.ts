import { hasCode } from '../../../objects/errors.ts';
import type { Capability } from '../../../objects/kinds/build.ts';
import { buildIdOf, buildLink, type Link } from '../../../objects/link.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import type { FileChange } from '../../../objects/tree-diff.ts';
import { type Breach, TARGET_CAPABILITIES, TIER_LIMITS, utf8Length } from '../limits.ts';
import { objectsInPack, type Pack, type PackIndex } from '../storage/pack.ts';
import { targetMoved } from './lease.ts';
import { listPack, packMissing } from './packs.ts';
import { changesTo, patchSlot } from './slot-patch.ts';
import { SlotWrites } from './slot-writes.ts';
import { chooseSlot, createSlot, dropOtherSlots, emptySlot, sealSlot } from './slots.ts';
import { readState, type TargetState } from './state.ts';
import type { Supply, Target, Watch } from './target.ts';
import { bytesOf, callsOf, type Write } from './writes.ts';

/** The lease, the smoke checks, the record of the build, and the activation. */
const FIXED_CALLS = 14;
const TABLE_CHECK_CALLS = 5;
const FIXED_ROWS = 4;

export interface PlanRequest {
  build: Link<'build'>;
  supply: Supply;
  /** The bundled Worker. */
  script: string;
  /** Trusts nothing that the target holds: sends every object, and makes a new slot. */
  repair?: boolean | undefined;
}

/** What a person or a script is shown. */
export interface PlanSummary {
  buildId: string;
  previousBuildId: string | null;
  capabilities: { build: Capability[]; target: Capability[]; lost: Capability[] };
  updatesWorker: boolean;
  /** Against the slot that is written, which holds an older build than the active one. */
  projection: {
    slot: 'new' | 'patched' | 'held';
    added: number;
    changed: number;
    removed: number;
    reused: number;
    passages: number;
    tableRows: number;
  };
  upload: { objects: number; packs: number; packBytes: number; bytes: number };
  /** Without those of the project's tests. */
  apiCalls: number;
  rowsWritten: number;
  databaseBytes: number;
  breaches: Breach[];
}

/** Valid for as long as the target stays at the step of `state`. */
export interface DeployPlan extends PlanRequest {
  summary: PlanSummary;
  state: TargetState;
  slot: number;
  heldPacks: PackIndex[];
  newPacks: Pack[];
  changes: FileChange[];
  writes: Write[];
  writtenTables: number[];
}

export const digestOf = (text: string): string => sha256(new TextEncoder().encode(text));

const sum = <Item>(items: Item[], measure: (item: Item) => number) =>
  items.reduce((total, item) => total + measure(item), 0);

async function planSlot(target: Target, state: TargetState, request: PlanRequest, watch: Watch, afresh: boolean) {
  const { build, supply } = request;
  const slot = chooseSlot(state, build.id, { afresh });
  const tidying = dropOtherSlots(state, slot.kept);
  if (slot.existing?.build === build.id) {
    return { slot, kind: 'held' as const, changes: [], writes: tidying, patch: new SlotWrites(slot.id) };
  }
  const { database } = target;
  const changes = await changesTo(database, slot, supply, build);
  const patch = await patchSlot({ database, slot, objects: supply.objects }, build, changes, watch);
  const opening = slot.existing ? [emptySlot(slot.id)] : createSlot(slot.id);
  const writes = [...tidying, ...opening, ...patch.writes, sealSlot(slot.id, build.id)];
  return { slot, kind: slot.existing ? ('patched' as const) : ('new' as const), changes, writes, patch };
}

function countFiles(changes: FileChange[], artifacts: number) {
  const sides = changes.map(({ before, after }) => [before, after].map((side) => side && 'artifact' in side));
  const added = sides.filter(([before, after]) => !before && after).length;
  const changed = sides.filter(([before, after]) => before && after).length;
  const removed = sides.filter(([before, after]) => before && !after).length;
  return { added, changed, removed, reused: artifacts - added - changed };
}

function tierBreaches({ tier }: Target, state: TargetState, rows: number, databaseBytes: number): Breach[] {
  const limits = TIER_LIMITS[tier];
  const breaches: Breach[] = [];
  if (state.rowsWrittenToday + rows > limits.dailyRows) {
    const message = `It writes ${rows} rows, after ${state.rowsWrittenToday} today, and the ${tier} plan allows ${limits.dailyRows} a day.`;
    breaches.push({ limit: 'daily-writes', message });
  }
  if (databaseBytes > limits.databaseBytes) {
    const message = `The database grows to about ${databaseBytes} bytes, and the ${tier} plan allows ${limits.databaseBytes}.`;
    breaches.push({ limit: 'database-size', message });
  }
  return breaches;
}

/** Works out all that a deploy would send. It only reads. */
export async function planDeploy(
  target: Target,
  seen: { state: TargetState; packs: PackIndex[] },
  request: PlanRequest,
  watch: Watch = {},
): Promise<DeployPlan> {
  const { build, supply, script, repair = false } = request;
  const { state } = seen;
  const { capabilities, counts } = await supply.objects.read(build);
  const heldPacks = repair ? [] : seen.packs;
  const newPacks = await packMissing(target, heldPacks, supply.objects, build, watch);
  const projection = await planSlot(target, state, request, watch, repair).catch(async (error: unknown) => {
    if ((await readState(target.database)).state.step !== state.step) throw targetMoved();
    if (!hasCode(error, 'LORE_E_PROJECTION_INVALID')) throw error;
    const unsound = chooseSlot(state, build.id).id;
    const slots = state.slots.map((slot) => (slot.id === unsound ? { ...slot, version: '' } : slot));
    return planSlot(target, { ...state, slots }, request, watch, false);
  });

  const { changes, writes, patch } = projection;
  const updatesWorker = repair || state.worker !== digestOf(script);
  const allWrites = [...newPacks.map((pack) => listPack(pack, { live: true })), ...writes];
  const writingCalls = newPacks.length + callsOf(writes).length + (updatesWorker ? 1 : 0);
  const rowsWritten = sum(allWrites, ({ rows }) => rows) + writingCalls + FIXED_ROWS;
  const packBytes = sum(newPacks, ({ bytes }) => bytes.length);
  const statementBytes = sum(allWrites, bytesOf);
  // Rows take about as much room as the JSON that carries them. Space that removals free is not counted.
  const databaseBytes = target.database.sizeBytes + statementBytes;
  const summary: PlanSummary = {
    buildId: buildIdOf(build),
    previousBuildId: state.stack[0] ? buildIdOf(buildLink(state.stack[0])) : null,
    capabilities: {
      build: capabilities,
      target: TARGET_CAPABILITIES,
      lost: capabilities.filter((capability) => !TARGET_CAPABILITIES.includes(capability)),
    },
    updatesWorker,
    projection: { slot: projection.kind, ...countFiles(changes, counts.artifacts), ...patch.added },
    upload: {
      objects: sum(newPacks, objectsInPack),
      packs: newPacks.length,
      packBytes,
      bytes: packBytes + statementBytes + (updatesWorker ? utf8Length(script) : 0),
    },
    apiCalls:
      newPacks.length +
      writingCalls +
      (updatesWorker ? 1 : 0) +
      FIXED_CALLS +
      (counts.tables > 0 ? TABLE_CHECK_CALLS : 0),
    rowsWritten,
    databaseBytes,
    breaches: [...patch.breaches, ...tierBreaches(target, state, rowsWritten, databaseBytes)],
  };
  const writtenTables = [...patch.tables.keys()];
  return { ...request, summary, state, slot: projection.slot.id, heldPacks, newPacks, changes, writes, writtenTables };
}
