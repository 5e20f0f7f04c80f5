import { defineCommand } from '../../plumbing/command/command.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { findTarget, targetNames } from './target-file.ts';

export default defineCommand({
  examples: ['lore target list'],
  async run(_input, context) {
    const { root } = context.repository();
    const targets = targetNames(root).map((name) => findTarget(root, name));
    const rows = targets.map(({ name, local, worker, url }) => [name, local ? 'local' : worker, `${url}/mcp`]);
    return {
      json: { targets },
      human: rows.length > 0 ? columns(rows) : ['There are no targets. `lore target add cloudflare` makes one.'],
    };
  },
});
