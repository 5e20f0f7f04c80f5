import { basename } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { candidatesFor } from './candidates.ts';
import { SCRIPTS } from './scripts.ts';

const SHELLS = [...SCRIPTS.keys()];

function revisionsOf(context: Context): string[] {
  try {
    return [
      'active',
      'active~1',
      ...context
        .repository()
        .store.refs()
        .tags.map(({ name }) => name),
    ];
  } catch (error) {
    if (error instanceof LoreError) return [];
    throw error;
  }
}

export default defineCommand({
  description: "Completes commands, flags, their values and tags. Load the script in your shell's start-up file.",
  arguments: [
    {
      name: 'shell',
      optional: true,
      variadic: true,
      suggestions: SHELLS,
      help: `${SHELLS.join(', ')} (default: $SHELL)`,
    },
  ],
  flags: { word: { value: 'text', help: 'For the scripts: complete this word, which follows the arguments' } },
  examples: [
    'eval "$(lore completions bash)"',
    'source <(lore completions zsh)',
    'lore completions fish > ~/.config/fish/completions/lore.fish',
    'lore completions powershell | Out-String | Invoke-Expression',
  ],

  async run(input, context) {
    const word = input.text('word');
    if (word !== undefined) {
      const candidates = await candidatesFor(input.arguments, word, () => revisionsOf(context));
      return { json: { candidates }, human: candidates.map(({ text, help }) => (help ? `${text}\t${help}` : text)) };
    }
    const shell = input.arguments.join(' ') || basename(context.env.SHELL ?? '');
    const script = SCRIPTS.get(shell === 'pwsh' ? 'powershell' : shell);
    if (script) return { json: { shell, script }, human: script };
    const cause = shell ? `There are no completions for "${shell}".` : 'Your shell is not known.';
    throw invalidArgument(cause, `Name one of ${SHELLS.join(', ')}.`);
  },
});
