import { defineCommand } from '../command/command.ts';
import { resolveRevision } from '../revisions.ts';
import { idOutcome } from './records.ts';

export default defineCommand({
  arguments: [{ name: 'revision', help: 'active, active~N, a tag, an ID or its prefix, or <revision>:<path>' }],
  examples: ['lore rev-parse active', 'lore rev-parse active~2:docs/pricing.md'],
  run: async (input, context) => idOutcome(await resolveRevision(context.repository().store, input.argument(0))),
});
