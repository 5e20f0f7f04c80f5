import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { positionOf } from './citation.ts';
import { openBuild } from './open-build.ts';

export default defineCommand({
  arguments: [{ name: 'path', help: 'The source, as a citation names it' }],
  flags: { build: BUILD_FLAG },
  examples: ['lore outline docs/pricing.md'],
  async run(input, context) {
    const { runtime } = await openBuild(context, input.text('build'));
    const outline = await runtime.outline({ path: input.argument(0) });
    if (outline.modelWritten) context.note('This source is model-written.');
    const lines = outline.headings.map(({ title, depth, locator }) =>
      `${'  '.repeat(Math.max(0, depth - 1))}${title}  ${context.style.dim(positionOf(locator))}`.trimEnd(),
    );
    return { json: outline, human: lines.length > 0 ? lines : [`${outline.title} has no headings.`] };
  },
});
