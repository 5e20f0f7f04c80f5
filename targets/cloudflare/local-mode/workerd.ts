import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { ifPresent, replaceDurably } from '../../../objects/store/disk.ts';
import { COMPATIBILITY_DATE } from '../api/account.ts';
import type { Wrangler } from '../wrangler.ts';
import { type Inventory, inventorySchema, type LocalBucket, type LocalDatabase, type Platform } from './platform.ts';

/** As much as is used of Miniflare, the library that is wrangler's local mode. */
interface Miniflare {
  readonly ready: Promise<URL>;
  setOptions(options: object): Promise<void>;
  getWorker(name: string): Promise<{ fetch(url: string, init: RequestInit): Promise<Response> }>;
  getR2Bucket(binding: string, worker: string): Promise<LocalBucket>;
  dispose(): Promise<void>;
}

const NO_WORKER = 'export default { fetch: () => new Response("There is no Worker here.", { status: 404 }) };';

/** Runs a whole batch in one request. Miniflare's own proxy for D1 makes two blocking trips for each statement. */
const STORAGE_WORKER = `export default {
  async fetch(request, { DATABASE }) {
    const { statements, isRaw } = await request.json();
    try {
      const bound = statements.map(({ sql, params = [] }) => DATABASE.prepare(sql).bind(...params));
      return Response.json(await (isRaw ? bound[0].raw({ columnNames: true }) : DATABASE.batch(bound)));
    } catch (error) {
      return new Response(error.message, { status: 400 });
    }
  },
};`;

function workerOptions(name: string, script: string, compatibilityDate: string, env: object, modulesRoot: string) {
  const manifest = {
    mainModule: 'worker.js',
    modulesRoot,
    modules: { 'worker.js': { type: 'esm', contents: script } },
  };
  return { config: { name, compatibilityDate, manifest, env, exports: {} } };
}

/** The first Worker takes the requests. The second is reached only by the stand-in. */
function optionsOf({ database, bucket, worker }: Inventory, folder: string, port: number) {
  const bindings = (worker?.bindings ?? []).map((binding) => [
    binding.name,
    binding.type === 'd1' ? { type: 'd1', id: binding.database_id } : { type: 'r2', name: binding.bucket_name },
  ]);
  const storage = {
    ...(database && { DATABASE: { type: 'd1', id: database.uuid } }),
    ...(bucket && { BUCKET: { type: 'r2', name: bucket } }),
  };
  const { script = NO_WORKER, compatibilityDate = COMPATIBILITY_DATE } = worker ?? {};
  return {
    host: '127.0.0.1',
    port,
    cf: false,
    telemetry: { enabled: false },
    enableDevRegistry: false,
    logRequests: false,
    resourcePersistencePath: join(folder, 'state'),
    // Standard output belongs to the command.
    handleStructuredLogs: ({ message }: { message: string }) => process.stderr.write(`${message}\n`),
    workers: [
      workerOptions('public', script, compatibilityDate, Object.fromEntries(bindings), folder),
      workerOptions('storage', STORAGE_WORKER, COMPATIBILITY_DATE, storage, folder),
    ],
  };
}

/** Real workerd, D1 and R2 on loopback, with their state in a folder. */
export class Workerd implements Platform {
  inventory: Inventory;
  url = '';
  readonly #folder: string;
  readonly #miniflare: Miniflare;

  private constructor(wrangler: Wrangler, folder: string, port: number) {
    const stored = ifPresent(() => fs.readFileSync(join(folder, 'account.json'), 'utf8'));
    this.inventory = inventorySchema.parse(JSON.parse(stored ?? '{}'));
    this.#folder = folder;
    const library: { Miniflare: new (options: object) => Miniflare } = createRequire(wrangler.manifest)('miniflare');
    const interrupts = ['SIGINT', 'SIGTERM'] as const;
    const own = interrupts.flatMap((signal) => process.listeners(signal));
    this.#miniflare = new library.Miniflare(optionsOf(this.inventory, folder, port));
    // Miniflare exits at an interrupt, before a command could write its receipt. Its hook on `exit` still ends workerd.
    for (const signal of own.length > 0 ? interrupts : []) {
      for (const listener of process.listeners(signal)) if (!own.includes(listener)) process.off(signal, listener);
    }
  }

  /** A port of zero lets the system choose. */
  static async start(wrangler: Wrangler, folder: string, port: number): Promise<Workerd> {
    let workerd: Workerd | undefined;
    try {
      workerd = new Workerd(wrangler, folder, port);
      workerd.url = (await workerd.#miniflare.ready).origin;
      return workerd;
    } catch (cause) {
      await workerd?.close().catch(() => {});
      const message = `Wrangler's local mode did not start: ${messageOf(cause).split('\n')[0]}`;
      const remediation = `Try another port. If that does not help, delete ${wrangler.folder} and add the target again.`;
      throw new LoreError('LORE_E_ENVIRONMENT', message, remediation, { cause });
    }
  }

  async change(inventory: Inventory): Promise<void> {
    await this.#miniflare.setOptions(optionsOf(inventory, this.#folder, Number(new URL(this.url).port)));
    replaceDurably(join(this.#folder, 'account.json'), JSON.stringify(inventory));
    this.inventory = inventory;
  }

  async database(): Promise<LocalDatabase> {
    const storage = await this.#miniflare.getWorker('storage');
    async function run(request: object) {
      const response = await storage.fetch('http://storage', { method: 'POST', body: JSON.stringify(request) });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      return JSON.parse(text);
    }
    return {
      query: (statements) => run({ statements }),
      raw: (statement) => run({ statements: [statement], isRaw: true }),
    };
  }

  bucket(): Promise<LocalBucket> {
    return this.#miniflare.getR2Bucket('BUCKET', 'storage');
  }

  close(): Promise<void> {
    return this.#miniflare.dispose();
  }
}
