import { ObjectReader } from '../../../objects/reader.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { Materialiser } from '../../../runtime/projection/materialiser.ts';
import { invalidProjection } from '../../../runtime/projection/rows.ts';
import { SearchIndex } from '../../../runtime/projection/search-index.ts';
import { createRuntime, type LoreRuntime } from '../../../runtime/runtime.ts';
import { cellTableName } from '../../../runtime/tables/cells.ts';
import { locate } from '../storage/pack.ts';
import { d1Engine } from '../storage/query-engine.ts';
import { slotPrefix } from '../storage/schema.ts';
import { checkPacksStored, remoteSource } from './packs.ts';
import type { DeployPlan } from './plan.ts';
import type { Sample } from './sample.ts';
import { SlotWrites } from './slot-writes.ts';
import type { Target } from './target.ts';

const TABLES_AT_ONCE = 100;

/** A check is skipped when the build has nothing for it to ask. One that fails ends the deploy. */
export type Check = 'passed' | 'skipped';

export interface Verification {
  search: Check;
  sourceRead: Check;
  tableQuery: Check;
  tests: Check;
}

/** Runs the project's own tests against the candidate, and rejects if any fails. */
export type ProjectTests = (candidate: LoreRuntime) => Promise<Check>;

/**
 * The Worker has no route to a candidate, so the same runtime is run here, over the API. It reads the slot in D1,
 * and reads back the pack that was stored last. Older objects come from the supply, since they cost a pack each.
 */
async function candidateRuntime(target: Target, { build, supply, slot, newPacks }: DeployPlan): Promise<LoreRuntime> {
  const last = newPacks.slice(-1);
  const stored = remoteSource(target, last);
  const objects = new ObjectReader(
    { get: (id) => (locate(last, id) ? stored.get(id) : supply.objects.bytes(id)) },
    sha256,
  );
  const index = await SearchIndex.open(target.database, build, slotPrefix(slot));
  const engine = d1Engine((sql) => target.database.raw(sql));
  return createRuntime({ build, sourceState: 'unknown', objects, engine, withIndex: (work) => work(index) });
}

async function checkCounts({ database }: Target, { build, supply, slot, writtenTables }: DeployPlan): Promise<void> {
  const prefix = slotPrefix(slot);
  const { objects } = supply;
  const materialiser = await Materialiser.open({ objects, sql: database, writer: new SlotWrites(slot), prefix });
  await materialiser.validate(await objects.read(build));
  const wrongCount = (id: number) => `SELECT path FROM ${prefix}tables WHERE id = ${id}
    AND (SELECT count(*) FROM ${cellTableName(id, prefix)})
      <> (SELECT total(count) FROM ${prefix}table_pages WHERE table_id = ${id})`;
  for (let done = 0; done < writtenTables.length; done += TABLES_AT_ONCE) {
    const ids = writtenTables.slice(done, done + TABLES_AT_ONCE);
    const [wrong] = (await database.read(ids.map((id) => ({ sql: wrongCount(id) })))).flat();
    if (wrong) throw invalidProjection(`a table of ${wrong.path} has the wrong number of rows`);
  }
}

/** Queries the smallest table that has rows. */
async function checkTableQuery(runtime: LoreRuntime): Promise<Check> {
  const { tables } = await runtime.listTables();
  const [table] = tables.filter(({ rowCount }) => rowCount > 0).sort((a, b) => a.rowCount - b.rowCount);
  if (!table) return 'skipped';
  const { rows } = await runtime.queryTable({ sql: `SELECT count(*) FROM "${table.sqlName}"` });
  if (rows[0]?.[0] !== table.rowCount) throw invalidProjection(`${table.sqlName} has the wrong number of rows`);
  return 'passed';
}

export async function verifyCandidate(
  target: Target,
  plan: DeployPlan,
  sample: Sample | undefined,
  tests: ProjectTests | undefined,
): Promise<Verification> {
  await checkPacksStored(target, [...plan.heldPacks, ...plan.newPacks]);
  await checkCounts(target, plan);
  const runtime = await candidateRuntime(target, plan);
  if (sample) {
    const { hits } = await runtime.search(sample.request);
    if (hits.length === 0) throw invalidProjection(`a search for "${sample.request.query}" misses ${sample.path}`);
    await runtime.readSource({ path: sample.path, maxCharacters: 1000 });
  }
  const sampled = sample ? 'passed' : 'skipped';
  const tableQuery = await checkTableQuery(runtime);
  return { search: sampled, sourceRead: sampled, tableQuery, tests: (await tests?.(runtime)) ?? 'skipped' };
}
