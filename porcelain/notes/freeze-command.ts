import { defineCommand } from '../../plumbing/command/command.ts';
import { columns } from '../../plumbing/command/wording.ts';
import { freezeEfforts } from '../../plumbing/notes/freeze.ts';
import { openWorkingTree } from './open-workspace.ts';

export default defineCommand({
  description: "Writes a hash of each linked spec into the effort's `frozen` field, so that a later change is noticed.",
  arguments: [{ name: 'effort', optional: true, variadic: true, help: 'By default, the one open effort' }],
  examples: ['lore freeze effort/due-dates'],
  async run(input, context) {
    const efforts = await freezeEfforts(await openWorkingTree(context), input.arguments);
    return {
      json: { efforts },
      human: efforts.flatMap(({ path, changed, specs }) => [
        changed ? `froze ${path}` : `${path} is already frozen`,
        ...columns(
          specs.map(({ name, hash }) => [name, hash]),
          '  ',
        ),
      ]),
    };
  },
});
