import { defineCommand, YES_FLAG } from '../../plumbing/command/command.ts';
import { readState } from '../../targets/cloudflare/deploy/state.ts';
import { issueToken } from '../../targets/cloudflare/deploy/token.ts';
import { withTarget } from './open-target.ts';
import { TARGET_ARGUMENT } from './target-file.ts';

export default defineCommand({
  description: 'Prints the new token, and stores only its hash. The old one stops working at once.',
  arguments: [TARGET_ARGUMENT],
  flags: { yes: YES_FLAG },
  examples: ['lore target rotate-token', 'lore target rotate-token staging --yes > token.txt'],
  run: (input, context) =>
    withTarget(context, input.arguments[0], async ({ database }, { name }) => {
      // This refuses a target that is not set up, or is of a newer format.
      await readState(database);
      if (!input.has('yes')) await context.confirm(`Every client of ${name} will need the new token. Go ahead?`);
      const token = await issueToken(database);
      context.note('Keep the token now: only its hash is stored.');
      return { json: { target: name, token }, human: [token] };
    }),
});
