import { defineCommand } from '../../plumbing/command/command.ts';
import { activate, activationOutcome } from './activation.ts';

export default defineCommand({
  arguments: [{ name: 'revision', optional: true, help: 'The build (default: the last one made)' }],
  examples: ['lore build --no-activate && lore activate', 'lore activate v1'],
  async run(input, context) {
    return activationOutcome(
      context.style,
      'Activated',
      await activate(context.repository(), input.arguments[0], context),
    );
  },
});
