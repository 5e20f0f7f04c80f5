import { portableHash } from '../../../objects/portable-hash.ts';
import { createApp } from '../../../runtime/rest/app.ts';
import { d1Engine } from '../storage/query-engine.ts';
import { type Bindings, rawOver, sqlOver } from './bindings.ts';
import { BucketPacks } from './bucket-packs.ts';
import { DeployedBuilds } from './deployed-builds.ts';

const TOKENS = 'SELECT token_hash, iif(probe_expires > unixepoch(), probe_hash, NULL) AS probe_hash FROM lore_target';

/** The app of the local server, behind the target's token, over D1 and R2. */
export function createWorker({ LORE_DATABASE, LORE_BUCKET }: Bindings, version: string) {
  const sql = sqlOver(LORE_DATABASE);
  return createApp({
    host: new DeployedBuilds(sql, new BucketPacks(sql, LORE_BUCKET), d1Engine(rawOver(LORE_DATABASE))),
    version,
    // The host withholds them itself, by a setting that can change between requests.
    pastBuilds: true,
    loopback: false,
    log: (error) => console.error(error),
    async verifyToken(token) {
      const [[row] = []] = await sql.read([{ sql: TOKENS }]);
      return [row?.token_hash, row?.probe_hash].includes(portableHash(new TextEncoder().encode(token)));
    },
  });
}
