import { type Context, Hono } from 'hono';
import type * as z from 'zod/mini';
import { LoreError } from '../../../objects/errors.ts';
import { resolveBuild } from '../../../plumbing/revisions.ts';
import type { Task } from '../../../plumbing/task.ts';
import { parseRequest } from '../../../runtime/contracts/common.ts';
import { diffBuilds } from '../../../runtime/diff/diff-builds.ts';
import type { DevSession } from '../../serving/dev-session.ts';
import type { BuildSettings } from '../../serving/reconciler.ts';
import { type CallName, type DownloadName, REQUESTS, type RequestOf, type Results } from '../protocol.ts';
import { serveAssets } from './assets.ts';
import { describeDocument, readChunks, readHistory, readRows } from './documents.ts';
import { liveEvents } from './events.ts';
import { diffFile } from './file-changes.ts';
import { browseObject, Reach } from './objects.ts';
import { readTimeline } from './timeline.ts';
import { TokenCounter } from './tokens.ts';

/** These load the compiler, the parsers or an archive writer, so they wait until they are asked for. */
const actions = () => import('./actions.ts');
const diagnostics = () => import('./diagnostics.ts');
const downloads = () => import('./downloads.ts');

const SCHEMAS: { [Name in CallName]: z.ZodMiniType<RequestOf<Name>> } = REQUESTS;
const NO_STORE = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

/**
 * A browser names the sending page in `Origin`, and no page can forge it. Unlike the public API, this takes no other
 * loopback name for the same port, since another program may be listening there.
 */
function refuseOtherPages({ req }: Context): void {
  const isOwnOrigin = req.header('origin') === `http://${req.header('host')}`;
  const isJson = req.header('content-type') === 'application/json';
  if (isOwnOrigin && isJson && (req.header('sec-fetch-site') ?? 'same-origin') === 'same-origin') return;
  throw new LoreError('LORE_E_FORBIDDEN', "Only Studio's own pages may call this.", 'Use /v1, or the lore command.');
}

/** Studio's pages and what they call. Some of it changes the project, so it is for loopback alone. */
export function studioRoutes(session: DevSession, settings: BuildSettings, stopping: AbortSignal): Hono {
  const { repository } = session;
  const { store, objects } = repository;
  const [tokens, reach] = [new TokenCounter(objects), new Reach(objects)];
  const named = (revision: string) => resolveBuild(store, revision);
  const namedIfAny = async (revision: string | undefined) => (revision === undefined ? undefined : named(revision));
  const app = new Hono();

  type Handler<Name extends CallName, Result> = (request: RequestOf<Name>, task: Task) => Promise<Result>;
  function post<Name extends CallName>(name: Name, respond: Handler<Name, Response>): void {
    app.post(`/studio/api/${name}`, async (context) => {
      refuseOtherPages(context);
      const request = parseRequest<z.ZodMiniType<RequestOf<Name>>>(
        SCHEMAS[name],
        await context.req.json().catch(() => undefined),
      );
      return respond(request, { signal: stopping });
    });
  }
  const answer = <Name extends keyof Results>(name: Name, handler: Handler<Name, Results[Name]>) =>
    post(name, async (request, task) => Response.json(await handler(request, task), { headers: NO_STORE }));
  const offer = <Name extends DownloadName>(name: Name, handler: Handler<Name, Uint8Array | ReadableStream>) =>
    post(name, async (request, task) => {
      const headers = { ...NO_STORE, 'content-type': 'application/octet-stream' };
      const content = await handler(request, task);
      return new Response(content instanceof Uint8Array ? Buffer.from(content) : content, { headers });
    });

  answer('timeline', () => readTimeline(store));
  answer('tokens', async ({ build }, task) => ({ files: await tokens.ofBuild(await named(build), task) }));
  answer('document', async ({ build, path }, task) =>
    describeDocument(objects, await named(build), path, tokens, task),
  );
  answer('history', async ({ build, path }) => readHistory(store, await named(build), path));
  answer('chunks', async (request) => readChunks(objects, await named(request.build), request));
  answer('rows', async (request) => readRows(objects, await named(request.build), request));
  answer('changes', async ({ from, to }) => diffBuilds(objects, await namedIfAny(from), await named(to), { rows: 0 }));
  answer('fileChanges', async (request) =>
    diffFile(objects, await namedIfAny(request.from), await named(request.to), request),
  );
  answer('object', async ({ build, trail }) => browseObject(objects, await named(build), trail));
  answer('sharing', async ({ from, to }, task) => reach.compare(await named(from), await named(to), task));
  answer('held', async ({ build, ids }, task) => {
    const held = await reach.of(await named(build), task);
    return { ids: ids.filter((id) => held.has(id)) };
  });

  answer('checks', async (_, task) => (await diagnostics()).runDoctor(repository, task));
  answer('integrations', async (_, task) => (await diagnostics()).listIntegrations(repository, task));
  answer('tests', async ({ build }, task) => (await diagnostics()).runTests(repository, await named(build), task));

  answer('packPlan', async ({ build }, task) => (await downloads()).planPack(objects, await named(build), reach, task));
  offer('pack', async ({ build, includeTranscripts }, task) =>
    (await downloads()).pack(objects, await named(build), { ...task, includeTranscripts }),
  );
  offer('workbook', async (request) => (await downloads()).workbook(repository, await named(request.build), request));

  answer('plan', async (_, task) => (await actions()).nextPlan(repository, { ...settings, ...task }));
  answer('activate', async (request, task) => (await actions()).activateAsPlanned(repository, request, task));
  answer('build', async ({ planned }, task) => {
    const built = await (await actions()).buildAsPlanned(repository, planned, { ...settings, ...task });
    await session.builder.reconcile();
    return built;
  });

  app.get('/studio/events', liveEvents(session, stopping));
  serveAssets(app);
  return app;
}
