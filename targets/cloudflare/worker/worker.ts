import { LoreError } from '../../../objects/errors.ts';
import { Link } from '../../../objects/link.ts';
import { portableHash } from '../../../objects/portable-hash.ts';
import { ObjectReader } from '../../../objects/reader.ts';
import type { Host, OpenBuild } from '../../../runtime/api/host.ts';
import { numberIn, SlotMoved, textIn } from '../../../runtime/projection/rows.ts';
import { PROJECTION_VERSION } from '../../../runtime/projection/schema.ts';
import { SearchIndex } from '../../../runtime/projection/search-index.ts';
import type { Sql, SqlRow } from '../../../runtime/projection/sql.ts';
import { createApp } from '../../../runtime/rest/app.ts';
import { createRuntime } from '../../../runtime/runtime.ts';
import type { QueryEngine } from '../../../runtime/tables/sql/engine.ts';
import { TARGET_CAPABILITIES } from '../limits.ts';
import { d1Engine } from '../storage/query-engine.ts';
import { refuseNewerTarget, slotPrefix } from '../storage/schema.ts';
import { type Bindings, rawOver, sqlOver } from './bindings.ts';
import { BucketPacks } from './bucket-packs.ts';

const POINTER = `SELECT format, generation, stack ->> 0 AS build, activated_at, slot, version, stamp
  FROM lore_target LEFT JOIN lore_slots ON lore_slots.id = slot`;
const TOKENS = 'SELECT token_hash, iif(probe_expires > unixepoch(), probe_hash, NULL) AS probe_hash FROM lore_target';

const unavailable = (message: string, remediation: string) => new LoreError('LORE_E_NO_BUILD', message, remediation);

/** Serves the build that `lore_target` names when a request arrives, and has no way to name another. */
class ActiveBuild implements Host {
  readonly #sql: Sql;
  readonly #packs: BucketPacks;
  readonly #engine: QueryEngine;
  #index: SearchIndex | undefined;

  constructor(sql: Sql, packs: BucketPacks, engine: QueryEngine) {
    this.#engine = engine;
    this.#sql = sql;
    this.#packs = packs;
  }

  async history() {
    const pointer = await this.#pointer();
    const id = textIn(pointer, 'build');
    return { stack: [id], builds: [{ id, time: textIn(pointer, 'activated_at'), tags: [] }] };
  }

  async open(wanted?: Link<'build'>): Promise<OpenBuild> {
    const pointer = await this.#pointer();
    const build = new Link('build', textIn(pointer, 'build'));
    if (wanted && wanted.id !== build.id) throw replaced();
    const objects = new ObjectReader(this.#packs.source(numberIn(pointer, 'generation')), portableHash);
    const runtime = createRuntime({
      build,
      objects,
      sourceState: 'unknown',
      engine: this.#engine,
      withIndex: (work) => inSlot(pointer, async (prefix) => work(await this.#indexOf(pointer, build, prefix))),
    });
    return {
      link: build,
      objects,
      runtime,
      sourceState: 'unknown',
      capabilities: TARGET_CAPABILITIES,
      active: true,
      pinned: false,
    };
  }

  async #pointer(): Promise<SqlRow> {
    const [[pointer] = []] = await this.#sql.read([{ sql: POINTER }]);
    refuseNewerTarget(pointer?.format);
    if (!pointer?.build) throw unavailable('No build has been deployed here.', 'Run `lore deploy`.');
    return pointer;
  }

  async #indexOf({ stamp }: SqlRow, build: Link<'build'>, prefix: string): Promise<SearchIndex> {
    if (this.#index && this.#index.stamp === stamp) return this.#index;
    const index = await SearchIndex.open(this.#sql, build, prefix);
    this.#index = index;
    return index;
  }
}

const replaced = () => unavailable('The build was replaced while this request ran.', 'Send the request again.');

/** A slot is written or dropped only once its build is neither the active nor the previous one. */
async function inSlot<Result>(pointer: SqlRow, work: (prefix: string) => Promise<Result>): Promise<Result> {
  if (!textIn(pointer, 'version').startsWith(`${PROJECTION_VERSION},`)) {
    throw unavailable('The index was made by another version of Lorepack.', 'Finish the upgrade with `lore deploy`.');
  }
  try {
    return await work(slotPrefix(numberIn(pointer, 'slot')));
  } catch (error) {
    throw error instanceof SlotMoved ? replaced() : error;
  }
}

/** The app of the local server, behind the target's token, over D1 and R2. */
export function createWorker({ LORE_DATABASE, LORE_BUCKET }: Bindings, version: string) {
  const sql = sqlOver(LORE_DATABASE);
  return createApp({
    host: new ActiveBuild(sql, new BucketPacks(sql, LORE_BUCKET), d1Engine(rawOver(LORE_DATABASE))),
    version,
    pastBuilds: false,
    loopback: false,
    log: (error) => console.error(error),
    async verifyToken(token) {
      const [[row] = []] = await sql.read([{ sql: TOKENS }]);
      return [row?.token_hash, row?.probe_hash].includes(portableHash(new TextEncoder().encode(token)));
    },
  });
}
