import { defineCommand } from '../command/command.ts';
import { reusableBuilds } from '../wholeness.ts';
import { writeTree } from '../write-tree.ts';
import { idOutcome } from './records.ts';

export default defineCommand({
  description: 'It moves no ref. `lore gc` spares the tree for a day.',
  flags: { 'skip-broken': { help: 'Skip the files that cannot be parsed' } },
  examples: ['lore write-tree'],
  async run(input, context) {
    const repository = context.repository();
    const project = await repository.project();
    return repository.exclusive(context, async (transaction) => {
      const { tree, parsed, reused, broken } = await writeTree(
        repository,
        project,
        { draft: transaction.draft, objects: repository.objects },
        {
          signal: context.signal,
          progress: context.progress,
          skipBroken: input.has('skip-broken'),
          ...(await reusableBuilds(transaction, context)),
        },
      );
      transaction.keepRecent([tree]);
      for (const { path, reason } of broken) context.note(`Warning: Skipped ${path}: ${reason}`);
      return idOutcome(tree, { parsed, reused });
    });
  },
});
