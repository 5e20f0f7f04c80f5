import { buildIdOf, buildLink, shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { readJournal, stateOf } from '../../plumbing/exchange/remote/journal.ts';
import { findRemote } from '../../plumbing/exchange/remote/remotes.ts';
import { openRemote } from '../../plumbing/exchange/remote/transport.ts';
import { inProjectOrHere } from './flags.ts';

export default defineCommand({
  arguments: [
    { name: 'remote', optional: true, help: 'A name, a folder or a URL (default: the only remote, or origin)' },
  ],
  examples: ['lore remote show origin'],
  async run(input, context) {
    const remote = await inProjectOrHere(context, async (here) => findRemote(here, input.arguments[0], context.cwd));
    const state = stateOf(await readJournal(await openRemote(remote.location, context.signal)));
    const builds = [...state.builds.keys()].reverse().map((id) => ({
      buildId: buildIdOf(buildLink(id)),
      head: id === state.head,
      tags: [...state.tags].filter(([, named]) => named.at(-1) === id).map(([name]) => name),
    }));
    const rows = builds.map(({ buildId, head, tags }) => [head ? '*' : ' ', shortBuildId(buildId), tags.join(', ')]);
    return { json: { ...remote, builds }, human: [remote.location, ...columns(rows)] };
  },
});
