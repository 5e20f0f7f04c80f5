import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { hasCode } from '../../../objects/errors.ts';
import { ifPresent } from '../../../objects/store/disk.ts';
import { acquireLock, type LockOptions } from '../../../objects/store/lock.ts';
import { listen } from '../../local/http-server.ts';
import type { Tier } from '../limits.ts';
import type { Wrangler } from '../wrangler.ts';
import { standIn } from './stand-in.ts';
import { Workerd } from './workerd.ts';

const addressSchema = z.object({ apiUrl: z.string(), apiToken: z.string(), endpointUrl: z.string() });

export interface LocalAccount extends z.infer<typeof addressSchema> {
  /** Another process runs it. */
  isBorrowed: boolean;
  close(): Promise<void>;
}

export interface LocalAccountOptions extends LockOptions {
  wrangler: Wrangler;
  tier: Tier;
  /** Serves the Worker at this port, and lends the account to other commands until it is closed. */
  servePort?: number | undefined;
}

async function start(folder: string, { wrangler, tier, servePort }: LocalAccountOptions) {
  const platform = await Workerd.start(wrangler, folder, servePort ?? 0);
  try {
    const apiToken = crypto.randomUUID();
    const api = await listen(standIn({ platform, token: apiToken, tier }).fetch, {
      hostname: '127.0.0.1',
      port: 0,
      orNext: false,
    });
    const address = { apiUrl: `http://127.0.0.1:${api.port}`, apiToken, endpointUrl: platform.url };
    return { address, stop: () => api.close().finally(() => platform.close()) };
  } catch (error) {
    await platform.close();
    throw error;
  }
}

/** One process at a time runs the account in `folder`. A command borrows it from a server, and waits for any other. */
export async function openLocalAccount(folder: string, options: LocalAccountOptions): Promise<LocalAccount> {
  fs.mkdirSync(folder, { recursive: true });
  const [lockPath, addressPath] = [join(folder, 'lock'), join(folder, 'serving.json')];
  let release = await acquireLock(lockPath, { waitMs: 0 }).catch((error: unknown) => {
    if (!hasCode(error, 'LORE_E_LOCK_HELD')) throw error;
  });
  const served = release ? undefined : ifPresent(() => fs.readFileSync(addressPath, 'utf8'));
  if (served) return { ...addressSchema.parse(JSON.parse(served)), isBorrowed: true, close: async () => {} };
  release ??= await acquireLock(lockPath, options);

  const forget = () => fs.rmSync(addressPath, { force: true });
  try {
    forget();
    const { address, stop } = await start(folder, options);
    if (options.servePort !== undefined) fs.writeFileSync(addressPath, JSON.stringify(address), { mode: 0o600 });
    const close = () => Promise.resolve().then(forget).finally(stop).finally(release);
    return { ...address, isBorrowed: false, close };
  } catch (error) {
    release();
    throw error;
  }
}
