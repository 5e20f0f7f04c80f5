import { LoreError } from '../../../objects/errors.ts';
import type { RemoteDatabase } from '../api/database.ts';
import type { TargetState } from './state.ts';
import { callsOf, type Write } from './writes.ts';

/** Only decides when another may take over. Safety comes from the step, whatever the clocks say. */
const LEASE_SECONDS = 180;
const RENEWAL = `lease_expires = unixepoch() + ${LEASE_SECONDS}`;

export const targetMoved = () =>
  new LoreError(
    'LORE_E_REF_CONFLICT',
    'Another deploy, rollback or prune changed the target meanwhile, so this one stopped.',
    'See `lore status --target <name>`, and run the command again if it is still wanted.',
  );

/** Throws if someone else has the lease. An earlier attempt at `operation` may be taken over. */
export function refuseIfLeased({ lease }: TargetState, operation: string): void {
  if (!lease || lease.holder.startsWith(`${operation}.`)) return;
  throw new LoreError(
    'LORE_E_LOCK_HELD',
    `The target is being changed by ${lease.holder.split('.')[0]}.`,
    `Try again when that is done. If it died, its lease ends in ${lease.secondsLeft} s, and \`--resume\` takes it over now.`,
  );
}

/**
 * The right to write to a target. Each call names the step at which it is valid, and ends by raising it. So a call
 * that is repeated or late, or whose lease was taken, does nothing; and one that was cut short runs again whole.
 */
export class Lease {
  readonly holder: string;
  readonly #database: RemoteDatabase;
  #step: number;

  private constructor(database: RemoteDatabase, operation: string, step: number) {
    if (!/^[\w-]+$/.test(operation)) throw new TypeError(`${operation} cannot name a lease`);
    this.holder = `${operation}.${crypto.randomUUID()}`;
    this.#database = database;
    this.#step = step;
  }

  /** Runs `work` with the lease, provided that the target is still as `seen`, and gives the lease up after a failure. */
  static async hold<Result>(
    database: RemoteDatabase,
    seen: TargetState,
    operation: string,
    work: (lease: Lease) => Promise<Result>,
  ): Promise<Result> {
    refuseIfLeased(seen, operation);
    const lease = new Lease(database, operation, seen.step + 1);
    try {
      const take = `UPDATE lore_target SET lease = '${lease.holder}', step = step + 1, ${RENEWAL} WHERE step = ${seen.step}`;
      const [, [row] = []] = await database.run([{ sql: take }, { sql: 'SELECT lease FROM lore_target' }]);
      if (row?.lease !== lease.holder) throw targetMoved();
      return await work(lease);
    } catch (error) {
      await lease.release({ isLastWord: true }).catch(() => {});
      throw error;
    }
  }

  /** A condition on `lore_target`. */
  get condition(): string {
    return `lease = '${this.holder}' AND step = ${this.#step}`;
  }

  async write(writes: Write[], progress?: (done: number, total: number) => void): Promise<void> {
    const calls = callsOf(writes);
    for (const [done, call] of calls.entries()) {
      await this.#call(call);
      progress?.(done + 1, calls.length);
    }
  }

  /** Rejects if the lease is lost. */
  renew(): Promise<void> {
    return this.#call([]);
  }

  async release(options = {}): Promise<void> {
    const sql = `UPDATE lore_target SET lease = NULL, step = step + 1 WHERE lease = '${this.holder}'`;
    await this.#database.run([{ sql }], options);
  }

  async #call(writes: Write[]): Promise<void> {
    const held = `EXISTS (SELECT 1 FROM lore_target WHERE ${this.condition})`;
    const rows = writes.reduce((sum, write) => sum + write.rows, 1);
    try {
      await this.#database.run([
        // Outside a trigger SQLite cannot raise an error on request, but text that is not JSON makes one.
        { sql: `SELECT json(iif(${held}, 'true', 'the lease is lost'))` },
        ...writes.map(({ sql, params }) => ({ sql: sql(held), params })),
        {
          sql: `UPDATE lore_target SET step = step + 1, ${RENEWAL},
            written = iif(written_on = date(), written, 0) + ${rows}, written_on = date() WHERE ${this.condition}`,
        },
      ]);
    } catch (error) {
      if (!(error instanceof LoreError && error.message.includes('malformed JSON'))) throw error;
      const [[row] = []] = await this.#database.read([{ sql: 'SELECT lease, step FROM lore_target' }]);
      if (row?.lease !== this.holder) throw targetMoved();
      if (row.step !== this.#step + 1) throw error;
    }
    this.#step++;
  }
}
