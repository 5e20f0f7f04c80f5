import { once } from 'node:events';
import { defineCommand } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { openLocal } from './open-target.ts';
import { findTarget, TARGET_ARGUMENT } from './target-file.ts';

export default defineCommand({
  description: 'For a target that was added with --local. Deploys and rollbacks reach it while it runs.',
  arguments: [TARGET_ARGUMENT],
  flags: { port: { value: 'number', help: "The port (default: that of the target's URL; 0 takes a free one)" } },
  examples: ['lore target serve', 'lore target serve --port 9000'],
  async run(input, context) {
    const record = findTarget(context.repository().root, input.arguments[0]);
    if (!record.local)
      throw invalidArgument(
        `${record.name} runs on Cloudflare, at ${record.url}.`,
        'Name a target that was added with --local.',
      );
    const account = await openLocal(
      context,
      record,
      input.integer('port', { max: 65_535 }) ?? Number(new URL(record.url).port),
    );
    const url = account.endpointUrl;
    if (account.isBorrowed)
      throw invalidArgument(`${record.name} is being served already, at ${url}.`, 'Use that server, or stop it first.');
    try {
      const line = `Serving ${record.name} at ${url}, with MCP at ${url}/mcp. Press Ctrl-C to stop.`;
      await context.write(`${context.json ? JSON.stringify({ target: record.name, url }) : line}\n`);
      if (!context.signal.aborted) await once(context.signal, 'abort');
    } finally {
      await account.close();
    }
    return undefined;
  },
});
