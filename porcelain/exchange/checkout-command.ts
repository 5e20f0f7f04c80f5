import { resolve } from 'node:path';
import { buildIdOf, shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { counted, formatBytes, someOf } from '../../plumbing/command/wording.ts';
import { checkout } from '../../plumbing/exchange/checkout.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { keepOutOfBuilds } from './own-folder.ts';

export default defineCommand({
  description: 'Text files keep their names. Other formats become <name>.md, and their tables <name>.table-N.csv.',
  arguments: [
    { name: 'revision', help: 'The build' },
    { name: 'folder', help: 'A new or empty folder' },
  ],
  flags: { originals: { help: 'Write the source files themselves, which needs package.includeOriginals' } },
  examples: ['lore checkout active ../handbook-text', 'lore checkout v1 ../handbook-v1 --originals'],
  async run(input, context) {
    const repository = context.repository();
    const build = await resolveBuild(repository.store, input.argument(0));
    const folder = resolve(context.cwd, input.argument(1));
    const { signal, progress } = context;
    const written = await checkout(repository.objects, build, folder, {
      signal,
      progress,
      originals: input.has('originals'),
    });
    keepOutOfBuilds(repository, folder);
    const { files, bytes, skipped } = written;
    return {
      json: { buildId: buildIdOf(build), folder, ...written },
      human: [
        `Wrote ${counted(files, 'file')} (${formatBytes(bytes)}) of ${shortBuildId(build)} to ${input.argument(1)}.`,
        ...(skipped.length > 0 ? [`The build skipped ${someOf(skipped)}, and holds nothing to write.`] : []),
      ],
    };
  },
});
