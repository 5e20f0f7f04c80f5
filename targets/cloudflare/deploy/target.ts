import { setImmediate } from 'node:timers/promises';
import type { ObjectReader } from '../../../objects/reader.ts';
import { Account, type Resources } from '../api/account.ts';
import { RemoteBucket } from '../api/bucket.ts';
import type { ApiClient, Clock } from '../api/client.ts';
import { RemoteDatabase } from '../api/database.ts';
import type { Tier } from '../limits.ts';

/** How the public reaches the Worker. */
export interface Endpoint {
  url: string;
  /** For whatever stands in front of the Worker. */
  headers?: Record<string, string> | undefined;
  fetch?: ((request: Request) => Promise<Response>) | undefined;
  clock?: Clock | undefined;
}

/** A Worker with its database and bucket. */
export interface Target {
  client: ApiClient;
  account: Account;
  database: RemoteDatabase;
  bucket: RemoteBucket;
  resources: Resources;
  tier: Tier;
  endpoint: Endpoint;
}

export const targetAt = (client: ApiClient, resources: Resources, tier: Tier, endpoint: Endpoint): Target => ({
  client,
  account: new Account(client, resources.accountId),
  database: new RemoteDatabase(client, resources.accountId, resources.databaseId),
  bucket: new RemoteBucket(client, resources.accountId, resources.bucket),
  resources,
  tier,
  endpoint,
});

/** A target touches no other key, so a bucket can be shared. */
export const packPrefix = ({ resources }: Target): string => `lorepack/${resources.databaseId}/`;

/** Where the objects of a build come from. */
export interface Supply {
  objects: ObjectReader;
  /** Whether `objects` has all of the build with this ID. */
  holds(build: string): boolean;
}

export interface Watch {
  signal?: AbortSignal | undefined;
  progress?: ((stage: string, done: number, total?: number) => void) | undefined;
}

/** Reports progress, and lets an interrupt in. */
export async function pause({ signal, progress }: Watch, stage: string, done: number, total?: number): Promise<void> {
  progress?.(stage, done, total);
  await setImmediate();
  signal?.throwIfAborted();
}
