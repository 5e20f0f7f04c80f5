import { type Context, Hono } from 'hono';
import * as z from 'zod/mini';
import { messageOf } from '../../../objects/errors.ts';
import { LIMITS, TIER_LIMITS, type Tier, utf8Length } from '../limits.ts';
import { inventorySchema, type Platform } from './platform.ts';

export const LOCAL_ACCOUNT = '0'.repeat(32);

export interface StandInOptions {
  platform: Platform;
  token: string;
  tier?: Tier | undefined;
  now?: (() => number) | undefined;
}

const statementSchema = z.strictObject({ sql: z.string(), params: z.optional(z.array(z.string())) });
const querySchema = z.union([statementSchema, z.strictObject({ batch: z.array(statementSchema) })]);
const nameSchema = z.object({ name: z.string() });
const metadataSchema = z.object({ main_module: z.string(), compatibility_date: z.string(), bindings: z.unknown() });

class Refusal extends Error {
  readonly status: number;
  readonly code: number;
  readonly retryAfter: number | undefined;

  constructor(status: number, code: number, message: string, retryAfter?: number) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfter = retryAfter;
  }
}

const success = (result: unknown, info?: object) =>
  Response.json({ success: true, errors: [], messages: [], result, ...(info && { result_info: info }) });

function failure(error: unknown): Response {
  const { status, code, message, retryAfter } =
    error instanceof Refusal ? error : new Refusal(400, 7500, messageOf(error).replace(/^D1_ERROR: /, ''));
  const headers = retryAfter === undefined ? {} : { 'retry-after': String(retryAfter) };
  return Response.json(
    { success: false, errors: [{ code, message }], messages: [], result: null },
    { status, headers },
  );
}

function page({ req }: Context, items: unknown[]): Response {
  const [number, size] = [Number(req.query('page') ?? 1), Number(req.query('per_page') ?? 20)];
  const shown = items.slice((number - 1) * size, number * size);
  return success(shown, { page: number, per_page: size, count: shown.length, total_count: items.length });
}

const full = (what: string) => new Refusal(400, 7406, `Local mode holds one ${what}, and has one already`);

function checkStatement({ sql, params = [] }: z.infer<typeof statementSchema>): void {
  if (utf8Length(sql) > LIMITS.statementBytes) throw new Error('statement too long: SQLITE_TOOBIG');
  if (params.length > LIMITS.parameters) throw new Error('too many SQL variables: SQLITE_ERROR');
  if (params.some((param) => utf8Length(param) > LIMITS.rowBytes))
    throw new Error('string or blob too big: SQLITE_TOOBIG');
}

function databaseRoutes({ platform, tier = 'paid', now = Date.now }: StandInOptions): Hono {
  const usage = { day: -1, rows: 0, bytes: 0 };
  function found({ req }: Context) {
    if (platform.inventory.database?.uuid !== req.param('id'))
      throw new Refusal(404, 7404, 'The database could not be found');
    return platform.database();
  }
  function checkAllowance(): void {
    const day = Math.floor(now() / 86_400_000);
    if (day !== usage.day) Object.assign(usage, { day, rows: 0 });
    if (usage.rows > TIER_LIMITS[tier].dailyRows)
      throw new Error("Your account has exceeded D1's free tier daily row write limit");
    if (usage.bytes > TIER_LIMITS[tier].databaseBytes) throw new Error('Exceeded maximum DB size');
  }
  return new Hono()
    .get('/', (context) => {
      const { database } = platform.inventory;
      return page(context, database?.name.includes(context.req.query('name') ?? '') ? [database] : []);
    })
    .post('/', async ({ req }) => {
      if (platform.inventory.database) throw full('database');
      const database = { uuid: crypto.randomUUID(), name: nameSchema.parse(await req.json()).name };
      await platform.change({ ...platform.inventory, database });
      return success(database);
    })
    .delete('/:id', async (context) => {
      await found(context);
      await platform.change({ ...platform.inventory, database: undefined });
      return success(null);
    })
    .post('/:id/query', async (context) => {
      const database = await found(context);
      const query = querySchema.parse(await context.req.json());
      const statements = 'batch' in query ? query.batch : [query];
      statements.forEach(checkStatement);
      checkAllowance();
      const results = await database.query(statements);
      for (const { meta } of results)
        Object.assign(usage, { rows: usage.rows + meta.rows_written, bytes: meta.size_after });
      return success(results);
    })
    .post('/:id/raw', async (context) => {
      const database = await found(context);
      const { sql, params = [] } = statementSchema.parse(await context.req.json());
      checkStatement({ sql, params });
      const [columns, ...rows] = await database.raw({ sql, params });
      return success([{ success: true, results: { columns, rows } }]);
    });
}

function bucketRoutes({ platform, now = Date.now }: StandInOptions): Hono {
  const writtenAt = new Map<string, number>();
  function found({ req }: Context) {
    if (platform.inventory.bucket !== req.param('name')) throw new Refusal(404, 10006, 'The bucket does not exist');
    return platform.bucket();
  }
  return new Hono()
    .post('/', async ({ req }) => {
      if (platform.inventory.bucket) throw full('bucket');
      const { name } = nameSchema.parse(await req.json());
      await platform.change({ ...platform.inventory, bucket: name });
      return success({ name });
    })
    .get('/:name', async (context) => {
      await found(context);
      return success({ name: platform.inventory.bucket });
    })
    .delete('/:name', async (context) => {
      const { objects } = await (await found(context)).list({ prefix: '', limit: 1 });
      if (objects.length > 0) throw new Refusal(409, 10008, 'The bucket is not empty');
      await platform.change({ ...platform.inventory, bucket: undefined });
      return success({});
    })
    .get('/:name/objects', async (context) => {
      const { prefix = '', cursor, per_page: size = '20' } = context.req.query();
      const listed = await (await found(context)).list({ prefix, limit: Number(size), ...(cursor && { cursor }) });
      const info = { is_truncated: listed.truncated, cursor: listed.truncated ? listed.cursor : '' };
      return success(
        Array.from(listed.objects, ({ key, size }) => ({ key, size })),
        info,
      );
    })
    .put('/:name/objects/:key{.+}', async (context) => {
      const [key, bytes] = [context.req.param('key'), new Uint8Array(await context.req.arrayBuffer())];
      if (utf8Length(key) > LIMITS.objectKeyBytes) throw new Refusal(400, 10020, 'The key is too long');
      if (bytes.length > LIMITS.uploadBytes) throw new Refusal(413, 100100, 'The object is too large');
      if (now() - (writtenAt.get(key) ?? -1000) < 1000)
        throw new Refusal(429, 10058, 'One write a second for each key');
      writtenAt.set(key, now());
      await (await found(context)).put(key, bytes);
      return success({ key, size: String(bytes.length) });
    })
    .get('/:name/objects/:key{.+}', async (context) => {
      const object = await (await found(context)).get(context.req.param('key'));
      if (!object) throw new Refusal(404, 10007, 'The key does not exist');
      return new Response(await object.arrayBuffer());
    })
    .delete('/:name/objects/:key{.+}', async (context) => {
      await (await found(context)).delete(context.req.param('key'));
      return success({ key: context.req.param('key') });
    });
}

function workerRoutes({ platform }: StandInOptions): Hono {
  function found({ req }: Context) {
    const { worker } = platform.inventory;
    if (!worker || worker.name !== req.param('name')) throw new Refusal(404, 10007, 'This Worker does not exist');
    return worker;
  }
  return new Hono()
    .get('/subdomain', () => success({ subdomain: 'local' }))
    .get('/scripts/:name/settings', (context) => success({ bindings: found(context).bindings }))
    .post('/scripts/:name/subdomain', async (context) => {
      found(context);
      return success(await context.req.json());
    })
    .put('/scripts/:name', async ({ req }) => {
      const name = req.param('name');
      if ((platform.inventory.worker?.name ?? name) !== name) throw full('Worker');
      const form = await req.formData();
      const metadata = metadataSchema.parse(JSON.parse(String(form.get('metadata'))));
      const module = form.get(metadata.main_module);
      if (!(module instanceof Blob)) throw new Refusal(400, 10021, `No such module: ${metadata.main_module}`);
      const worker = { ...metadata, name, script: await module.text(), compatibilityDate: metadata.compatibility_date };
      await platform.change(inventorySchema.parse({ ...platform.inventory, worker }));
      return success({ id: name });
    })
    .delete('/scripts/:name', async (context) => {
      found(context);
      await platform.change({ ...platform.inventory, worker: undefined });
      return success(null);
    });
}

/** Past the limit, every call is refused for a whole window. */
function rateLimiter(now: () => number): () => void {
  let calls: number[] = [];
  let blockedUntil = Number.NEGATIVE_INFINITY;
  return () => {
    calls = [...calls.filter((time) => time > now() - LIMITS.apiWindowMs), now()];
    if (calls.length > LIMITS.apiCalls && blockedUntil <= now()) blockedUntil = now() + LIMITS.apiWindowMs;
    if (blockedUntil > now()) throw new Refusal(429, 971, 'Too many calls', Math.ceil((blockedUntil - now()) / 1000));
  };
}

/** The routes of Cloudflare's REST API that Lorepack calls, with the documented limits that local mode lacks. */
export function standIn(options: StandInOptions): Hono {
  const countCall = rateLimiter(options.now ?? Date.now);
  const account = `/accounts/${LOCAL_ACCOUNT}`;
  return new Hono()
    .use(({ req }, next) => {
      if (req.header('authorization') !== `Bearer ${options.token}`)
        throw new Refusal(403, 10000, 'Authentication error');
      countCall();
      return next();
    })
    .get('/accounts', (context) => page(context, [{ id: LOCAL_ACCOUNT, name: 'Local mode' }]))
    .route(`${account}/d1/database`, databaseRoutes(options))
    .route(`${account}/r2/buckets`, bucketRoutes(options))
    .route(`${account}/workers`, workerRoutes(options))
    .notFound(() => failure(new Refusal(404, 7003, 'No route for that URI')))
    .onError(failure);
}
