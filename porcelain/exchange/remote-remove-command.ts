import { defineCommand } from '../../plumbing/command/command.ts';
import { removeRemote } from '../../plumbing/exchange/remote/remotes.ts';

export default defineCommand({
  arguments: [{ name: 'name', help: 'The remote. Its files stay.' }],
  examples: ['lore remote remove origin'],
  async run(input, context) {
    const name = input.argument(0);
    await removeRemote(context.repository(), name, context);
    return { json: { name }, human: [`Removed the remote ${name}.`] };
  },
});
