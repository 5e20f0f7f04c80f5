import { defineCommand, TARGET_FLAG } from '../../plumbing/command/command.ts';
import { activationOutcome, rollback } from './activation.ts';

export default defineCommand({
  description: 'It parses nothing and leaves the sources alone. A second rollback goes further back.',
  arguments: [{ name: 'revision', optional: true, help: 'The build to return to (default: the one before)' }],
  flags: { target: TARGET_FLAG },
  brief: true,
  examples: ['lore rollback', 'lore rollback active~3', 'lore rollback v1', 'lore rollback --target cloudflare'],
  async run(input, context) {
    const target = input.text('target');
    if (target !== undefined) {
      const { rollbackOnTarget } = await import('../deploy/rollback-on-target.ts');
      return rollbackOnTarget(context, target, input.arguments[0]);
    }
    const activation = await rollback(context.repository(), input.arguments[0], context);
    return activationOutcome(context.style, 'Rolled back to', activation);
  },
});
