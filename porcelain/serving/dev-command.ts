import fs from 'node:fs';
import { resolve } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { buildIdOf, shortBuildId } from '../../objects/link.ts';
import manifest from '../../package.json' with { type: 'json' };
import { defineCommand } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { materialise } from '../../plumbing/materialise.ts';
import { findProjectRoot, Repository } from '../../plumbing/repository.ts';
import { activeBuild } from '../../plumbing/revisions.ts';
import { commandLine } from '../connect/machine.ts';
import { describeCounts } from '../lifecycle/build-summary.ts';
import { initProject } from '../setup/init.ts';
import { rememberDevStart } from '../shell/nearby-projects.ts';
import { studioRoutes } from '../studio/server/routes.ts';
import { removeDevReceipt, writeDevReceipt } from './dev-receipt.ts';
import { DevSession, type DevState } from './dev-session.ts';
import { HTTP_FLAGS, httpOptions, type Server, startServer } from './http.ts';
import { announce, describeFailedBuild, describeWork, narrate, showProgress, untilAborted } from './messages.ts';
import type { Report } from './reconciler.ts';

const CLIENTS = ['claude-code', 'codex', 'vscode', 'cursor'];

/** A folder that is named is the project. Otherwise the project at or above this folder is, if there is one. */
function projectRoot(path: string | undefined, context: Context): string {
  const root = path === undefined ? (findProjectRoot(context.cwd) ?? context.cwd) : resolve(context.cwd, path);
  if (!fs.existsSync(root))
    throw invalidArgument(`${root} does not exist.`, 'Name the folder that holds your documents.');
  if (findProjectRoot(root) === root) return root;
  for (const { action, path } of initProject(root)) {
    if (action !== 'kept') context.note(`${action === 'created' ? 'Created' : 'Updated'} ${path}`);
  }
  return root;
}

async function announceSession(
  session: DevSession,
  server: Server & { hasStudio: boolean },
  report: Report,
  context: Context,
) {
  const { url, port, hasStudio } = server;
  const { root } = session.repository;
  const { link, objects, sourceState, pinned, notices = [] } = await session.host.open();
  const { name, counts } = await objects.read(link);
  const warnings = report.built?.warnings ?? [];
  for (const warning of warnings) context.note(`Warning: ${warning}`);
  if (report.failure) context.note(describeFailedBuild(report));
  else for (const { message } of notices) context.note(message);

  rememberDevStart(root, context.cwd);
  const lore = (...args: string[]) => commandLine({ command: 'lore', args });
  const elsewhere = findProjectRoot(context.cwd) === root ? [] : ['--cwd', root];
  await announce(context, { url, port, root, buildId: buildIdOf(link), sourceState, pinned, warnings }, [
    context.style.bold(`Lorepack ${manifest.version}`),
    ...columns([
      ['Project', name],
      ['Build', `${shortBuildId(link)}${report.built ? ` (${describeWork(report.built)})` : ''}`],
      ['Holds', describeCounts(counts)],
      ['Studio', hasStudio ? url : 'off, since LORE_SERVE_TOKEN is set'],
      ['HTTP', `${url}/v1`],
      ['MCP HTTP', `${url}/mcp`],
      ['MCP stdio', lore('mcp', '--project', root, '--ensure-current')],
    ]),
    '',
    'Connect now:',
    ...CLIENTS.map((client) => `  ${lore('connect', client, ...elsewhere)}`),
    '',
    'Watching for changes. Ctrl-C stops.',
  ]);
}

/** Keeps `.lore/dev.json` true, and tells of what the builder does not: other commands, and a failing watcher. */
function followSession(session: DevSession, { url, port }: Server, context: Context): void {
  const startedAt = new Date().toISOString();
  let before: DevState | undefined;
  const follow = (state: DevState) => {
    const { watcher, buildId, pinned } = state;
    if (watcher.state !== before?.watcher.state) {
      writeDevReceipt(session.repository, { url, port, startedAt, watcher });
      if (watcher.reason)
        context.note(`Warning: file events failed (${watcher.reason}), so changes are found by polling.`);
    }
    if (before && buildId && pinned && (!before.pinned || buildId !== before.buildId)) {
      context.note(`Serving ${shortBuildId(buildId)}, which is pinned. Edits are not served until \`lore build\`.`);
    } else if (before?.pinned && !pinned) context.note('The pin is lifted, and edits are served again.');
    before = state;
  };
  follow(session.state);
  session.subscribe(({ state }) => follow(state));
}

export default defineCommand({
  description:
    'Makes the folder a project if it is none, builds it, and rebuilds as files change. If a rebuild fails, the ' +
    'last good build is served until the cause is mended. A build that is pinned stays until `lore build`.',
  arguments: [{ name: 'path', optional: true, help: 'The folder (default: this project, or this folder)' }],
  flags: {
    ...HTTP_FLAGS,
    'skip-broken': { help: 'Build without the files that cannot be parsed' },
    'allow-large-project': { help: 'Do not warn about the size of the project' },
  },
  examples: ['lore dev ./research', 'lore dev --port 8080'],
  async run(input, context) {
    const options = httpOptions(input, context);
    const repository = new Repository(projectRoot(input.arguments[0], context), context.env);
    const settings = { skipBroken: input.has('skip-broken'), allowLarge: input.has('allow-large-project') };
    const session = new DevSession(repository, settings);
    showProgress(session.builder, context);
    // Studio can change the project, and a browser cannot open a page with a bearer token.
    const hasStudio = options.loopback && options.token === undefined;
    const studio = hasStudio ? studioRoutes(session, settings, context.signal) : undefined;
    const server = await startServer(session.host, options, context, studio);
    try {
      const report = await Promise.race([session.start(), untilAborted(context.signal)]);
      if (!report) throw context.signal.reason;
      const { build, failure } = report;
      if (failure && !build) throw new LoreError(failure.code, failure.message, failure.remediation);
      narrate(session.builder, context, report);
      await materialise(repository, activeBuild(repository.store), context);
      followSession(session, server, context);
      await announceSession(session, { ...server, hasStudio }, report, context);
      await untilAborted(context.signal);
      return undefined;
    } finally {
      await Promise.all([server.close(), session.stop()]);
      removeDevReceipt(repository);
      repository.close();
    }
  },
});
