import { LoreError, messageOf } from '../../../objects/errors.ts';
import { Link, shortBuildId } from '../../../objects/link.ts';
import { portableHash } from '../../../objects/portable-hash.ts';
import { ObjectReader } from '../../../objects/reader.ts';
import type { Host, OpenBuild, ServedHistory } from '../../../runtime/api/host.ts';
import { jsonIn, numberIn, SlotMoved, textIn } from '../../../runtime/projection/rows.ts';
import { PROJECTION_VERSION } from '../../../runtime/projection/schema.ts';
import { SearchIndex } from '../../../runtime/projection/search-index.ts';
import type { Sql, SqlRow } from '../../../runtime/projection/sql.ts';
import { createRuntime } from '../../../runtime/runtime.ts';
import type { QueryEngine } from '../../../runtime/tables/sql/engine.ts';
import { TARGET_CAPABILITIES } from '../limits.ts';
import { refuseNewerTarget, slotPrefix } from '../storage/schema.ts';
import type { BucketPacks } from './bucket-packs.ts';

const POINTER = 'SELECT * FROM lore_target';
const SLOTS = 'SELECT id, version, build, stamp FROM lore_slots ORDER BY id DESC';
const TIMES = 'SELECT id, verified_at FROM lore_builds WHERE id IN (SELECT value FROM lore_target, json_each(stack))';

const unavailable = (message: string, remediation: string) => new LoreError('LORE_E_NO_BUILD', message, remediation);
const replaced = () => unavailable('The build was replaced while this request ran.', 'Send the request again.');

const notIndexed = (build: Link<'build'>) =>
  new LoreError(
    'LORE_E_NOT_FOUND',
    `This target keeps no index of ${shortBuildId(build)}, so that build can only be read, browsed and compared.`,
    'Search or query the active build or the one before it.',
  );

const isReadable = (slot: SqlRow): boolean => textIn(slot, 'version').startsWith(`${PROJECTION_VERSION},`);

/** Only an activation puts a build on the stack, so no request can name a candidate. */
function servedStack(pointer: SqlRow): string[] {
  const stack = jsonIn<string[]>(pointer, 'stack');
  return pointer.past_builds === 1 ? stack : stack.slice(0, 1);
}

/** Serves what `lore_target` names when a request arrives: the active build, and by opt-in those below it. */
export class DeployedBuilds implements Host {
  readonly #sql: Sql;
  readonly #packs: BucketPacks;
  readonly #engine: QueryEngine;
  /** One for the active build and one for any other, so that neither pushes the other out. */
  readonly #indexes = new Map<boolean, SearchIndex>();

  constructor(sql: Sql, packs: BucketPacks, engine: QueryEngine) {
    this.#engine = engine;
    this.#sql = sql;
    this.#packs = packs;
  }

  async history(): Promise<ServedHistory> {
    const { pointer, stack, activeId, rows } = await this.#pointerWith(TIMES);
    const times = new Map(rows.map((row) => [row.id, textIn(row, 'verified_at')]));
    const timeOf = (id: string) => (id !== activeId && times.get(id)) || textIn(pointer, 'activated_at');
    return { stack, builds: [...new Set(stack)].map((id) => ({ id, time: timeOf(id), tags: [] })) };
  }

  async open(wanted?: Link<'build'>): Promise<OpenBuild> {
    const { pointer, stack, activeId, rows: slots } = await this.#pointerWith(SLOTS);
    const build = wanted ?? new Link('build', activeId);
    if (!stack.includes(build.id)) throw replaced();
    const active = build.id === activeId;
    const slot = slots.find((each) =>
      active ? each.id === pointer.slot : each.build === build.id && isReadable(each),
    );
    const objects = new ObjectReader(this.#packs.source(numberIn(pointer, 'generation')), portableHash);
    const runtime = createRuntime({
      build,
      objects,
      sourceState: 'unknown',
      engine: this.#engine,
      withIndex: async (work) => {
        if (!slot) throw notIndexed(build);
        return inSlot(slot, async () => work(await this.#indexOf(slot, build, active)));
      },
    });
    const capabilities = TARGET_CAPABILITIES;
    return { link: build, objects, runtime, sourceState: 'unknown', capabilities, active, pinned: false };
  }

  /** Reads the pointer and the rows of `sql` in one transaction. */
  async #pointerWith(sql: string) {
    const [[pointer] = [], rows = []] = await this.#sql.read([{ sql: POINTER }, { sql }]);
    refuseNewerTarget(pointer?.format);
    const stack = pointer ? servedStack(pointer) : [];
    const [activeId] = stack;
    if (!pointer || !activeId) throw unavailable('No build has been deployed here.', 'Run `lore deploy`.');
    return { pointer, stack, activeId, rows };
  }

  async #indexOf(slot: SqlRow, build: Link<'build'>, isActive: boolean): Promise<SearchIndex> {
    const kept = this.#indexes.get(isActive);
    if (kept && kept.stamp === slot.stamp) return kept;
    const index = await SearchIndex.open(this.#sql, build, slotPrefix(numberIn(slot, 'id')));
    this.#indexes.set(isActive, index);
    return index;
  }
}

/** A deploy may write a slot, or a prune drop it, while a request for a build that is no longer active reads it. */
async function inSlot<Result>(slot: SqlRow, work: () => Promise<Result>): Promise<Result> {
  if (!isReadable(slot)) {
    throw unavailable('The index was made by another version of Lorepack.', 'Finish the upgrade with `lore deploy`.');
  }
  try {
    return await work();
  } catch (error) {
    const isDropped = messageOf(error).includes(`no such table: ${slotPrefix(numberIn(slot, 'id'))}state`);
    throw error instanceof SlotMoved || isDropped ? replaced() : error;
  }
}
