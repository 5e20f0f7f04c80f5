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

/** Gives the release of the lock, or nothing if another process has it. */
async function tryLock(folder: string): Promise<(() => void) | undefined> {
  fs.mkdirSync(folder, { recursive: true });
  return acquireLock(join(folder, 'lock'), { waitMs: 0 }).catch((error: unknown) => {
    if (hasCode(error, 'LORE_E_LOCK_HELD')) return undefined;
    throw error;
  });
}

export async function isRunning(folder: string): Promise<boolean> {
  const release = await tryLock(folder);
  release?.();
  return release === undefined;
}

/** One process at a time runs the account in `folder`. A command borrows it from a server, and waits for any other. */
export async function openLocalAccount(folder: string, options: LocalAccountOptions): Promise<LocalAccount> {
  const addressPath = join(folder, 'serving.json');
  let release = await tryLock(folder);
  const served = release ? undefined : ifPresent(() => fs.readFileSync(addressPath, 'utf8'));
  if (served) return { ...addressSchema.parse(JSON.parse(served)), isBorrowed: true, close: async () => {} };
  release ??= await acquireLock(join(folder, 'lock'), options);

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
