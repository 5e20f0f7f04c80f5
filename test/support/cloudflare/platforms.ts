import { DatabaseSync } from 'node:sqlite';
import { onTestFinished } from 'vitest';
import { LIMITS } from '../../../targets/cloudflare/limits.ts';
import { Workerd } from '../../../targets/cloudflare/local-mode/workerd.ts';
import { createWorker } from '../../../targets/cloudflare/worker/worker.ts';
import { Wrangler } from '../../../targets/cloudflare/wrangler.ts';
import { scratchFolder } from '../cli.ts';

/** D1's binding over `node:sqlite`. Unlike local mode, it also holds values to the documented size. */
function memoryDatabase() {
  const limits = {
    length: LIMITS.rowBytes,
    sqlLength: LIMITS.statementBytes,
    column: LIMITS.columns,
    variableNumber: LIMITS.parameters,
    exprDepth: 100,
    compoundSelect: 5,
    likePatternLength: 50,
  };
  const sqlite = new DatabaseSync(':memory:', { limits });
  function asD1(work) {
    try {
      return work();
    } catch (error) {
      throw new Error(`D1_ERROR: ${error.message}: SQLITE_ERROR`);
    }
  }
  const statement = (sql, params) => ({
    sql,
    params,
    bind: (...values) => statement(sql, values),
    raw: async () =>
      asD1(() => {
        database.queries++;
        const prepared = sqlite.prepare(sql, { returnArrays: true });
        return [prepared.columns().map(({ name }) => name), ...prepared.all(...params)];
      }),
  });
  function run({ sql, params }) {
    const results = sqlite.prepare(sql).all(...params);
    const { rows, size } = sqlite
      .prepare('SELECT changes() AS rows, page_count * 4096 AS size FROM pragma_page_count')
      .get();
    const isWrite = /^\s*(?:INSERT|UPDATE|DELETE)/.test(sql);
    return { success: true, results, meta: { rows_written: isWrite ? rows : 0, size_after: size } };
  }
  const database = {
    sqlite,
    queries: 0,
    prepare: (sql) => statement(sql, []),
    async batch(statements) {
      database.queries++;
      sqlite.exec('BEGIN');
      try {
        const results = asD1(() => statements.map(run));
        sqlite.exec('COMMIT');
        return results;
      } finally {
        if (sqlite.isTransaction) sqlite.exec('ROLLBACK');
      }
    },
  };
  return database;
}

function memoryBucket() {
  const objects = new Map();
  const bucket = {
    objects,
    reads: 0,
    put: async (key, bytes) => void objects.set(key, bytes),
    delete: async (key) => void objects.delete(key),
    async get(key, { range: { offset = 0, length = Number.POSITIVE_INFINITY } = {} } = {}) {
      bucket.reads++;
      const bytes = objects.get(key)?.slice(offset, offset + length);
      return bytes ? { arrayBuffer: async () => bytes.buffer } : null;
    },
    async list({ prefix, limit, cursor = '' }) {
      const keys = [...objects.keys()].sort().filter((key) => key.startsWith(prefix) && key > cursor);
      const shown = keys.slice(0, limit).map((key) => ({ key, size: objects.get(key).length }));
      return { objects: shown, truncated: keys.length > limit, cursor: shown.at(-1)?.key };
    },
  };
  return bucket;
}

/** The Worker's source in this process, over a database and a bucket in memory. It is quick, and is not workerd. */
export async function memoryPlatform() {
  const [d1, r2] = [memoryDatabase(), memoryBucket()];
  const startWorker = () => createWorker({ LORE_DATABASE: d1, LORE_BUCKET: r2 }, '0.0.0');
  let worker = startWorker();
  const platform = {
    d1,
    r2,
    url: 'http://127.0.0.1:8787',
    inventory: {},
    database: async () => ({
      query: (statements) => d1.batch(statements.map(({ sql, params = [] }) => ({ sql, params }))),
      raw: ({ sql }) => d1.prepare(sql).raw(),
    }),
    bucket: async () => r2,
    async change(inventory) {
      platform.inventory = inventory;
      worker = startWorker();
    },
    fetch: async (request) => worker.fetch(request),
  };
  return platform;
}

/** Installs the pinned wrangler as `lore target add` does, unless the user's cache has it. */
export async function installedWrangler() {
  const wrangler = new Wrangler(process.env);
  if (!wrangler.isInstalled) await wrangler.install();
  return wrangler;
}

/** Real workerd, D1 and R2, running the bundle that is uploaded. */
export async function workerdPlatform() {
  const platform = await Workerd.start(await installedWrangler(), scratchFolder(), 0);
  onTestFinished(() => platform.close());
  return Object.assign(platform, { fetch: (request) => fetch(request) });
}
