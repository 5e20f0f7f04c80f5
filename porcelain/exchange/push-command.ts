import { shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { counted, formatBytes } from '../../plumbing/command/wording.ts';
import { push } from '../../plumbing/exchange/remote/push.ts';
import { findRemote } from '../../plumbing/exchange/remote/remotes.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { SEND_FLAGS, sendOptions } from './flags.ts';
import { keepOutOfBuilds } from './own-folder.ts';
import { tagLines } from './wording.ts';

export default defineCommand({
  description: 'Sends only the objects that the remote lacks. Tags go too, with their builds.',
  arguments: [
    { name: 'remote', optional: true, help: 'A name or a folder (default: the only remote, or origin)' },
    { name: 'revision', optional: true, help: 'The build that `lore pull` will take (default: the active one)' },
  ],
  flags: {
    'no-tags': { help: 'Send this build alone' },
    force: { help: "Move the remote's tags to where they are here" },
    repair: { help: 'Send these builds whole, to mend a damaged remote' },
    ...SEND_FLAGS,
  },
  examples: ['lore push', 'lore push origin v2 --sign release.key'],
  async run(input, context) {
    const repository = context.repository();
    const { name, location } = findRemote(repository, input.arguments[0], context.cwd);
    const build = await resolveBuild(repository.store, input.arguments[1]);
    const choices = { tags: !input.has('no-tags'), force: input.has('force'), repair: input.has('repair') };
    const options = { ...sendOptions(input, context), ...choices };
    const onOpen = () => keepOutOfBuilds(repository, location);
    const result = await push(repository.store, build, location, { ...options, onOpen });
    const shown = context.style.bold(shortBuildId(build));
    const size = `${counted(result.objects, 'object')}, ${formatBytes(result.bytes)}`;
    return {
      json: { remote: name, ...result },
      human: [
        result.changed ? `Pushed ${shown} to ${name} (${size}).` : `${name} has ${shown} already.`,
        ...tagLines(result.tags),
      ],
    };
  },
});
