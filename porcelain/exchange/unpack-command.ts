import { resolve } from 'node:path';
import { shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { unpack } from '../../plumbing/exchange/archive/unpack.ts';
import { activateOption, inProjectOrHere, RECEIVE_FLAGS, receiveOptions } from './flags.ts';
import { activationLine, signerLines } from './wording.ts';

export default defineCommand({
  description: 'Works in an empty folder too. Everything in the archive is checked before anything is stored.',
  arguments: [{ name: 'archive', help: 'A .lorepack file' }],
  flags: {
    activate: { help: 'Make the build active, and pin it (default: only if no build is active)' },
    'no-activate': { help: 'Only store the build' },
    ...RECEIVE_FLAGS,
  },
  examples: ['lore unpack handbook.lorepack', 'lore unpack update.lorepack --activate --trust release.pub.pem'],
  async run(input, context) {
    const options = { ...receiveOptions(input, context), activate: activateOption(input) };
    const path = resolve(context.cwd, input.argument(0));
    const result = await inProjectOrHere(context, (repository) => unpack(repository, path, options));
    const { buildId, name, objects, signers } = result;
    return {
      json: result,
      human: [
        `Unpacked ${context.style.bold(shortBuildId(buildId))} of ${name} (${counted(objects, 'new object')}).`,
        ...signerLines(signers, options.trust),
        activationLine(context.style, result),
      ],
    };
  },
});
