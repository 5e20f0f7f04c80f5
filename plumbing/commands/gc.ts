import { defineCommand } from '../command/command.ts';
import { counted, formatBytes, formatCount } from '../command/wording.ts';
import { collectGarbage } from '../gc.ts';

export default defineCommand({
  description: 'Every build in the log stays, and nothing goes while one is damaged. To drop builds, use `lore prune`.',
  flags: { 'dry-run': { help: 'Only count' } },
  examples: ['lore gc'],
  async run(input, context) {
    const repository = context.repository();
    const { signal, progress, note } = context;
    const dryRun = input.has('dry-run');
    const result = await repository.exclusive(context, (transaction) =>
      collectGarbage(repository, transaction, { signal, progress, note, dryRun }),
    );
    const objects = counted(result.removed, 'object');
    const removal = dryRun ? `Would remove ${objects}` : `Removed ${objects} (${formatBytes(result.freedBytes)})`;
    return { json: { ...result, dryRun }, human: [`${removal}; ${formatCount(result.kept)} stay.`] };
  },
});
