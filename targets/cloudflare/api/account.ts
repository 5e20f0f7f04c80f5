import * as z from 'zod/mini';
import { ifFound } from './api-error.ts';
import type { ApiClient, Call } from './client.ts';

/** The Worker is written against the behaviour of workerd on this date. */
export const COMPATIBILITY_DATE = '2026-12-01';

const namedSchema = z.object({ id: z.string(), name: z.string() });
const databaseSchema = z.object({ uuid: z.string(), name: z.string() });
const optionalText = z.nullish(z.string());
/** Older replies give a database as `id`. */
const bindingSchema = z.object({
  name: z.string(),
  id: optionalText,
  database_id: optionalText,
  bucket_name: optionalText,
});
const settingsSchema = z.object({ bindings: z.nullish(z.array(bindingSchema)) });

export interface Resources {
  accountId: string;
  worker: string;
  database: string;
  databaseId: string;
  bucket: string;
}

export async function listAccounts(client: ApiClient): Promise<{ id: string; name: string }[]> {
  return client.pages('/accounts', {}, namedSchema);
}

/** Finds, makes and deletes the resources of one account. Each operation is safe to repeat. */
export class Account {
  readonly #client: ApiClient;
  readonly #path: string;

  constructor(client: ApiClient, accountId: string) {
    this.#client = client;
    this.#path = `/accounts/${accountId}`;
  }

  #call<Schema extends z.ZodMiniType>(call: Call, schema: Schema) {
    return this.#client.call({ ...call, path: this.#path + call.path }, schema);
  }

  async #delete(path: string): Promise<void> {
    await ifFound(this.#call({ method: 'DELETE', path }, z.unknown()));
  }

  /** The API's filter is a search, so it also lists longer names. */
  async findDatabase(name: string): Promise<string | undefined> {
    const found = await this.#client.pages(`${this.#path}/d1/database`, { name }, databaseSchema);
    return found.find((database) => database.name === name)?.uuid;
  }

  /** A repeated call is refused because the first took effect, so a failure is checked against what now exists. */
  async createDatabase(name: string): Promise<string> {
    try {
      return (await this.#call({ method: 'POST', path: '/d1/database', json: { name } }, databaseSchema)).uuid;
    } catch (error) {
      const id = await this.findDatabase(name);
      if (id === undefined) throw error;
      return id;
    }
  }

  deleteDatabase(id: string): Promise<void> {
    return this.#delete(`/d1/database/${id}`);
  }

  async hasBucket(name: string): Promise<boolean> {
    return (await ifFound(this.#call({ method: 'GET', path: `/r2/buckets/${name}` }, z.object({})))) !== undefined;
  }

  async createBucket(name: string): Promise<void> {
    try {
      await this.#call({ method: 'POST', path: '/r2/buckets', json: { name } }, z.unknown());
    } catch (error) {
      if (!(await this.hasBucket(name))) throw error;
    }
  }

  deleteBucket(name: string): Promise<void> {
    return this.#delete(`/r2/buckets/${name}`);
  }

  /** What a Worker is bound to as Lorepack binds it, or nothing if there is no such Worker. */
  async workerStorage(name: string) {
    const path = `/workers/scripts/${name}/settings`;
    const settings = await ifFound(this.#call({ method: 'GET', path }, settingsSchema));
    if (!settings) return undefined;
    const [database, bucket] = ['LORE_DATABASE', 'LORE_BUCKET'].map((wanted) =>
      settings.bindings?.find((binding) => binding.name === wanted),
    );
    return { databaseId: database?.database_id ?? database?.id, bucket: bucket?.bucket_name };
  }

  async uploadWorker({ worker, databaseId, bucket }: Resources, script: string): Promise<void> {
    const metadata = {
      main_module: 'worker.js',
      compatibility_date: COMPATIBILITY_DATE,
      bindings: [
        { type: 'd1', name: 'LORE_DATABASE', database_id: databaseId },
        { type: 'r2_bucket', name: 'LORE_BUCKET', bucket_name: bucket },
      ],
    };
    const body = new FormData();
    body.set('metadata', JSON.stringify(metadata));
    body.set('worker.js', new File([script], 'worker.js', { type: 'application/javascript+module' }));
    await this.#call({ method: 'PUT', path: `/workers/scripts/${worker}`, body }, z.unknown());
  }

  deleteWorker(name: string): Promise<void> {
    return this.#delete(`/workers/scripts/${name}`);
  }

  /** The account's part of `<worker>.<subdomain>.workers.dev`, if it has chosen one. */
  async subdomain(): Promise<string | undefined> {
    const schema = z.object({ subdomain: z.string() });
    return (await ifFound(this.#call({ method: 'GET', path: '/workers/subdomain' }, schema)))?.subdomain;
  }

  /** Preview URLs stay off: they would keep older versions of the Worker reachable. */
  async publishOnSubdomain(worker: string): Promise<void> {
    const json = { enabled: true, previews_enabled: false };
    await this.#call({ method: 'POST', path: `/workers/scripts/${worker}/subdomain`, json }, z.unknown());
  }
}
