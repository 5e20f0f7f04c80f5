import { buildIdOf, shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { materialise } from '../../plumbing/materialise.ts';
import { activeBuild } from '../../plumbing/revisions.ts';
import type { Host } from '../../runtime/api/host.ts';
import { RECEIVE_FLAGS } from '../exchange/flags.ts';
import { ARCHIVE_ARGUMENT, archiveHost, archiveNamedBy } from './archive-host.ts';
import { HTTP_FLAGS, httpOptions, startServer } from './http.ts';
import { localHost } from './local-host.ts';
import { announce, untilAborted } from './messages.ts';
import { annotating } from './policies.ts';

async function projectHost(context: Context): Promise<Host> {
  const repository = context.repository();
  await materialise(repository, activeBuild(repository.store), context);
  return localHost(repository, annotating(repository));
}

export default defineCommand({
  description: 'It never builds. A build, activation or rollback by another command reaches the next request.',
  arguments: [ARCHIVE_ARGUMENT],
  flags: { ...HTTP_FLAGS, ...RECEIVE_FLAGS },
  examples: ['lore serve', 'lore serve handbook.lorepack --port 8080', 'LORE_SERVE_TOKEN=… lore serve --host 0.0.0.0'],
  async run(input, context) {
    const options = httpOptions(input, context);
    const archive = archiveNamedBy(input, context);
    const host = await (archive ? archiveHost(archive, input, context) : projectHost(context));
    const { link, sourceState, notices = [] } = await host.open();
    const { url, port, close } = await startServer(host, options, context);
    for (const { message } of notices) context.note(message);
    await announce(
      context,
      { url, port, buildId: buildIdOf(link), sourceState },
      columns([
        ['Build', context.style.bold(shortBuildId(link))],
        ['HTTP', `${url}/v1`],
        ['MCP HTTP', `${url}/mcp`],
      ]),
    );
    await untilAborted(context.signal);
    await close();
    return undefined;
  },
});
