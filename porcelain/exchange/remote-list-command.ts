import { defineCommand } from '../../plumbing/command/command.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { listRemotes } from '../../plumbing/exchange/remote/remotes.ts';

export default defineCommand({
  examples: ['lore remote'],
  async run(_input, context) {
    const remotes = listRemotes(context.repository());
    const rows = columns(remotes.map(({ name, location }) => [name, location]));
    return {
      json: { remotes },
      human: rows.length > 0 ? rows : ['There is no remote. Add one with `lore remote add`.'],
    };
  },
});
