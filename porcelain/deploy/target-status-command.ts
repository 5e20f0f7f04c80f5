import { defineCommand } from '../../plumbing/command/command.ts';
import { statusOnTarget } from './status-on-target.ts';
import { TARGET_ARGUMENT } from './target-file.ts';

export default defineCommand({
  arguments: [TARGET_ARGUMENT],
  examples: ['lore target status', 'lore target status staging --json'],
  run: (input, context) => statusOnTarget(context, input.arguments[0]),
});
