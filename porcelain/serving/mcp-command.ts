import fs from 'node:fs';
import { resolve } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { defineCommand } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { Repository } from '../../plumbing/repository.ts';
import type { Host } from '../../runtime/api/host.ts';
import { ServedBuilds } from '../../runtime/api/served-builds.ts';
import { createMcpServer } from '../../runtime/mcp/server.ts';
import { RECEIVE_FLAGS } from '../exchange/flags.ts';
import { ARCHIVE_ARGUMENT, archiveHost, archiveNamedBy, awaitedHost } from './archive-host.ts';
import { Builder } from './builder.ts';
import { localHost } from './local-host.ts';
import { logUnexpected, narrate, showProgress } from './messages.ts';
import { annotating, ensuring, UNCHECKED } from './policies.ts';
import { serveOverStdio } from './stdio.ts';

/** Answers from the start, and until the client leaves. If `preparation` fails, so does the command. */
async function serveUntilDone(host: Host, context: Context, preparation?: Promise<unknown>): Promise<void> {
  const builds = new ServedBuilds(host, { pastBuilds: true });
  const options = { builds, version: manifest.version, log: logUnexpected(context) };
  await Promise.all([preparation, serveOverStdio(() => createMcpServer(options), context.signal)]);
}

export default defineCommand({
  description:
    'An AI client starts this itself; `lore connect` sets that up. Standard output carries only the protocol. ' +
    'Without --ensure-current it never builds, and each result says whether the sources have changed.',
  arguments: [ARCHIVE_ARGUMENT],
  flags: {
    project: { value: 'path', help: "The project's folder (default: this one)" },
    'ensure-current': { help: 'Rebuild before each call if the sources changed, and fail the call if that fails' },
    'allow-stale': { help: 'If the sources cannot be rebuilt, serve the last build with a warning' },
    'active-only': { help: 'Never look at the sources' },
    ...RECEIVE_FLAGS,
  },
  examples: [
    'lore mcp --project /path/to/project --ensure-current',
    'lore mcp --active-only',
    'lore mcp handbook.lorepack',
  ],
  async run(input, context) {
    if (input.has('active-only') && (input.has('ensure-current') || input.has('allow-stale'))) {
      throw invalidArgument(
        '--active-only never looks at the sources, and the other flags do.',
        'Give one or the other.',
      );
    }
    const archive = archiveNamedBy(input, context);
    if (archive && (input.has('project') || input.has('ensure-current') || input.has('allow-stale'))) {
      throw invalidArgument('An archive has no project and no sources.', 'Give the archive alone.');
    }
    if (archive) {
      const unpacked = archiveHost(archive, input, context);
      await serveUntilDone(awaitedHost(unpacked), context, unpacked);
      return undefined;
    }
    const start = resolve(context.cwd, input.text('project') ?? '.');
    // A project that was moved must not give way to one that happens to lie above it.
    if (!fs.existsSync(start)) {
      throw invalidArgument(`${start} does not exist.`, 'Run `lore connect` in the project to set its path again.');
    }
    const repository = Repository.find(start, context.env);
    const builder = new Builder({ root: repository.root, env: context.env, watch: false });
    showProgress(builder, context);
    narrate(builder, context);
    const checking = () =>
      input.has('ensure-current')
        ? ensuring(builder, { allowStale: input.has('allow-stale') })
        : annotating(repository);
    const host = localHost(repository, input.has('active-only') ? UNCHECKED : checking());

    const serving = serveUntilDone(host, context);
    if (input.has('ensure-current')) void builder.reconcile();
    await serving;
    await builder.stop();
    repository.close();
    return undefined;
  },
});
