import { buildIdOf } from '../../objects/link.ts';
import { defineCommand } from '../command/command.ts';
import { materialise } from '../materialise.ts';
import { resolveBuild } from '../revisions.ts';

export default defineCommand({
  description: 'Prints the build and how its index came about: ready, patched or fresh. It moves no ref.',
  arguments: [{ name: 'revision', optional: true, help: 'The build (default: active)' }],
  examples: ['lore materialise', 'lore materialise active~2'],
  async run(input, context) {
    const repository = context.repository();
    const build = await resolveBuild(repository.store, input.arguments[0]);
    const { how } = await materialise(repository, build, context);
    return { json: { buildId: buildIdOf(build), how }, human: [`${buildIdOf(build)} ${how}`] };
  },
});
