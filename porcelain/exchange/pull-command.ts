import { shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { counted, formatBytes } from '../../plumbing/command/wording.ts';
import { pull } from '../../plumbing/exchange/remote/pull.ts';
import { findRemote, listRemotes } from '../../plumbing/exchange/remote/remotes.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { targetNames } from '../deploy/target-file.ts';
import { activateOption, inProjectOrHere, RECEIVE_FLAGS, receiveOptions } from './flags.ts';
import { activationLine, signerLines, tagLines } from './wording.ts';

/** A remote goes before a target of the same name. */
const namesTarget = (repository: Repository, typed: string): boolean =>
  targetNames(repository.root).includes(typed) && !listRemotes(repository).some(({ name }) => name === typed);

export default defineCommand({
  description: 'Fetches only the objects that are missing here, with the tags. Works in an empty folder too.',
  arguments: [
    {
      name: 'remote',
      optional: true,
      help: 'A remote or target, a folder or a URL (default: the only remote, or origin)',
    },
    { name: 'revision', optional: true, help: 'A tag or build ID there (default: the build pushed last)' },
  ],
  flags: {
    activate: { help: 'Make the build active, and pin it (the default)' },
    'no-activate': { help: 'Only store the build' },
    all: { help: 'Fetch every build on the remote' },
    'no-tags': { help: 'Leave the tags and their builds' },
    force: { help: 'Move the tags here to where they are on the remote' },
    ...RECEIVE_FLAGS,
  },
  examples: ['lore pull', 'lore pull https://example.com/handbook stable --trust release.pub.pem'],
  async run(input, context) {
    const [typed, revision] = input.arguments;
    const choices = { revision, all: input.has('all'), tags: !input.has('no-tags'), force: input.has('force') };
    const options = { ...receiveOptions(input, context), ...choices, activate: activateOption(input) };
    if (typed !== undefined && (await inProjectOrHere(context, async (repository) => namesTarget(repository, typed)))) {
      return (await import('../deploy/pull-from-target.ts')).pullFromTarget(context, typed, options);
    }
    const result = await inProjectOrHere(context, async (repository) => {
      const remote = findRemote(repository, typed, context.cwd);
      return { remote: remote.name, ...(await pull(repository, remote, options)) };
    });
    const { remote, buildId, changed, objects, bytes, tags, tagConflicts, signers } = result;
    const shown = context.style.bold(shortBuildId(buildId));
    const size = `${counted(objects, 'new object')}, ${formatBytes(bytes)}`;
    return {
      json: result,
      human: [
        changed ? `Pulled ${shown} from ${remote} (${size}).` : `Nothing is new on ${remote}, which has ${shown}.`,
        ...signerLines(signers, options.trust),
        activationLine(context.style, result),
        ...tagLines(tags),
        ...tagConflicts.map(
          (tag) =>
            `Tag ${tag.name} stays as it is here. There it names ${shortBuildId(tag.buildId)}: --force follows that.`,
        ),
      ],
    };
  },
});
