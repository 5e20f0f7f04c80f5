import { buildIdOf } from '../../objects/link.ts';
import { defineCommand } from '../command/command.ts';
import { resolveTree } from '../revisions.ts';
import { sealTree } from '../seal-tree.ts';
import { checkWhole, wholeActiveBuild } from '../wholeness.ts';
import { idOutcome } from './records.ts';

export default defineCommand({
  description: 'The name and the settings come from lore.yaml. It moves no ref. `lore gc` spares the build for a day.',
  arguments: [{ name: 'tree', help: 'The root of the build' }],
  examples: ['lore seal-tree "$(lore write-tree)"'],
  async run(input, context) {
    const repository = context.repository();
    const { store, objects } = repository;
    const project = await repository.project();
    return repository.exclusive(context, async (transaction) => {
      const active = await wholeActiveBuild(transaction, context);
      const base = active && (await objects.read(active));
      const tree = await resolveTree(store, input.argument(0));
      await checkWhole(store, tree, base?.tree, context);
      const { link } = await sealTree({ draft: transaction.draft, objects }, project, tree, base);
      transaction.keepRecent([link]);
      return idOutcome(link, { buildId: buildIdOf(link) });
    });
  },
});
