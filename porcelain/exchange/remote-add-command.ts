import { defineCommand } from '../../plumbing/command/command.ts';
import { addRemote } from '../../plumbing/exchange/remote/remotes.ts';
import { inProjectOrHere } from './flags.ts';

export default defineCommand({
  description: 'A folder can be pushed to and pulled from. A static HTTP host of such a folder can be pulled from.',
  arguments: [
    { name: 'name', help: 'Such as origin' },
    { name: 'location', help: 'A folder, or an http or https address' },
  ],
  examples: ['lore remote add origin /mnt/team/handbook', 'lore remote add origin https://example.com/handbook'],
  async run(input, context) {
    const [name, location] = [input.argument(0), input.argument(1)];
    const remote = await inProjectOrHere(context, (repository) => addRemote(repository, name, location, context));
    return { json: remote, human: [`The remote ${name} is ${remote.location}.`] };
  },
});
