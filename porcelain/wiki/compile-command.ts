import { defineCommand } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { compilePass, previewPass } from './compile-pass.ts';
import { regenerateAndBuild } from './publish.ts';

export default defineCommand({
  description:
    'Sends the passages that changed to the model that lore.yaml names, writes its checked edits into the wiki folder ' +
    'as Markdown, and builds. It says first which files go where. Exits with 5 if a source was skipped.',
  flags: {
    force: { help: 'Send every source again' },
    'concepts-only': { help: 'Call no model: find sources for articles that cite none, and remake concepts.json' },
    'dry-run': { help: 'Say what would be sent, and send nothing' },
    watch: { help: 'Go on compiling as the sources change' },
  },
  examples: ['lore wiki compile --dry-run', 'lore wiki compile', 'lore wiki compile --watch'],

  async run(input, context) {
    const [force, dryRun] = [input.has('force'), input.has('dry-run')];
    const clashes = [
      ['watch', 'dry-run'],
      ['watch', 'concepts-only'],
      ['force', 'concepts-only'],
    ] as const;
    const clash = clashes.find((flags) => flags.every((flag) => input.has(flag)));
    if (clash) throw invalidArgument(`--${clash.join(' does not go with --')}.`, 'Give one of them.');

    if (input.has('concepts-only')) return regenerateAndBuild(context, { backfill: true, dryRun });
    if (dryRun) return previewPass(context, force);
    if (!input.has('watch')) return compilePass(context, force);
    const { watchAndCompile } = await import('./watch.ts');
    await watchAndCompile(context, force);
    return undefined;
  },
});
