import { defineCommand } from '../../plumbing/command/command.ts';
import { activationOutcome, rollback } from './activation.ts';

export default defineCommand({
  description: 'It parses nothing and leaves the sources alone. A second rollback goes further back.',
  arguments: [{ name: 'revision', optional: true, help: 'The build to return to (default: the one before)' }],
  examples: ['lore rollback', 'lore rollback active~3', 'lore rollback v1'],
  async run(input, context) {
    const activation = await rollback(context.repository(), input.arguments[0], context);
    return activationOutcome(context.style, 'Rolled back to', activation);
  },
});
