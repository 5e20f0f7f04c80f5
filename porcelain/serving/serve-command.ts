import { buildIdOf, shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { materialise } from '../../plumbing/materialise.ts';
import { activeBuild } from '../../plumbing/revisions.ts';
import { HTTP_FLAGS, httpOptions, startServer } from './http.ts';
import { localHost } from './local-host.ts';
import { announce, untilAborted } from './messages.ts';
import { annotating } from './policies.ts';

export default defineCommand({
  description: 'It never builds. A build, activation or rollback by another command reaches the next request.',
  flags: HTTP_FLAGS,
  examples: ['lore serve', 'lore serve --port 8080', 'LORE_SERVE_TOKEN=… lore serve --host 0.0.0.0'],
  async run(input, context) {
    const options = httpOptions(input, context);
    const repository = context.repository();
    const host = localHost(repository, annotating(repository));
    await materialise(repository, activeBuild(repository.store), context);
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
