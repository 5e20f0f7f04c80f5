import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { LoreError, messageOf } from '../../objects/errors.ts';
import { buildIdOf } from '../../objects/link.ts';
import { type ErrorLog, failureOf } from '../api/failure.ts';
import { requestFromQuery } from '../api/from-query.ts';
import type { Host } from '../api/host.ts';
import { OPERATIONS } from '../api/operations.ts';
import { ServedBuilds } from '../api/served-builds.ts';
import { failureResponse } from './failures.ts';
import { checkOrigin, isAuthorised, type TokenVerifier } from './guards.ts';
import { openApiDocument } from './openapi.ts';
import { PATH_FIELD, ROUTES, type Route } from './routes.ts';

export const MAX_REQUEST_BYTES = 1024 * 1024;

export interface AppOptions {
  host: Host;
  /** Of Lorepack. */
  version: string;
  /** Whether a request may name a build that was active before. */
  pastBuilds: boolean;
  /** Whether only this machine can reach the server. */
  loopback: boolean;
  /** With it, every route but `/health` needs a bearer token. */
  verifyToken?: TokenVerifier | undefined;
  /** More routes, behind the same guards and with the same form of error. */
  routes?: Hono | undefined;
  log?: ErrorLog | undefined;
}

const invalid = (message: string, remediation: string) =>
  new LoreError('LORE_E_INVALID_ARGUMENT', message, remediation);

async function bodyOf(context: Context): Promise<object> {
  const bytes = await context.req.arrayBuffer();
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    throw invalid(`The body is not JSON in UTF-8: ${messageOf(error)}.`, 'Send the request as a JSON object.');
  }
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  throw invalid('The body is not an object.', 'Send the request as a JSON object.');
}

async function requestOf(context: Context, { operation, method }: Route): Promise<object> {
  const query = requestFromQuery(OPERATIONS[operation].input, new URL(context.req.url).searchParams);
  return { ...query, ...(method === 'POST' && (await bodyOf(context))), ...context.req.param() };
}

/** A field that ends the path may hold slashes, escaped or not. */
const patternOf = ({ path }: Route): string => path.replace(PATH_FIELD, path.endsWith('}') ? ':$1{.+}' : ':$1');

function guard(app: Hono, { loopback, verifyToken }: AppOptions): void {
  app.use(async (context, next) => {
    checkOrigin(context.req.raw, loopback);
    if (context.req.path === '/health' || (await isAuthorised(context.req.raw, verifyToken))) return next();
    const remediation = 'Send the header `Authorization: Bearer <token>`.';
    const error = new LoreError('LORE_E_UNAUTHORIZED', 'The bearer token is missing or wrong.', remediation);
    return failureResponse(error, { headers: { 'www-authenticate': 'Bearer' } });
  });
  const tooLarge = () =>
    new LoreError('LORE_E_LIMIT_EXCEEDED', `The request is over ${MAX_REQUEST_BYTES} bytes.`, 'Send less.');
  const onError = () => failureResponse(tooLarge(), { status: 413, headers: { connection: 'close' } });
  app.use(bodyLimit({ maxSize: MAX_REQUEST_BYTES, onError }));
}

/** REST at `/v1`, MCP at `/mcp`, and `/health`. It uses web standards alone, so every target serves this same app. */
export function createApp(options: AppOptions): Hono {
  const { host, version, log } = options;
  const builds = new ServedBuilds(host, options);
  const app = new Hono();
  const headers = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };
  guard(app, options);

  app.get('/health', async (context) => {
    const { link, sourceState } = await builds.open();
    const isTrusted = await isAuthorised(context.req.raw, options.verifyToken);
    const detail = isTrusted && { version, buildId: buildIdOf(link), sourceState };
    return Response.json({ status: 'ok', ...detail }, { headers });
  });
  for (const route of Object.values(ROUTES)) {
    app.on(route.method, patternOf(route), async (context) => {
      const result = await OPERATIONS[route.operation].call(builds, await requestOf(context, route));
      return Response.json(result, { headers });
    });
  }
  // The last first, since `/v1/tables/{table}` also matches the path of its query.
  for (const route of Object.values(ROUTES).toReversed()) {
    app.all(patternOf(route), ({ req }) => {
      const error = invalid(`${req.path} does not take ${req.method}.`, `Use ${route.method}.`);
      return failureResponse(error, { status: 405, headers: { allow: route.method } });
    });
  }
  app.get('/v1/openapi.json', () => Response.json(openApiDocument(), { headers }));

  let mcp: Promise<(request: Request) => Promise<Response>> | undefined;
  app.all('/mcp', async (context) => {
    mcp ??= import('../mcp/server.ts').then(({ mcpHandler }) => mcpHandler({ builds, version, log }));
    return (await mcp)(context.req.raw);
  });

  if (options.routes) app.route('/', options.routes);
  app.notFound(({ req }) =>
    failureResponse(new LoreError('LORE_E_NOT_FOUND', `There is no route ${req.path}.`, 'See /v1/openapi.json.')),
  );
  app.onError((error) => failureResponse(failureOf(error, log)));
  return app;
}
