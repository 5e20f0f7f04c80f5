import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { MAX_HITS } from '../../runtime/contracts/search.ts';
import { positionOf } from './citation.ts';
import { openBuild } from './open-build.ts';

export default defineCommand({
  arguments: [{ name: 'query', variadic: true, help: 'A question or keywords' }],
  freeText: true,
  flags: { limit: { value: 'count', help: 'The most hits to show' }, build: BUILD_FLAG },
  examples: ['lore search "how long do we keep backups?"'],
  async run(input, context) {
    const limit = input.integer('limit', { min: 1, max: MAX_HITS });
    const { runtime } = await openBuild(context, input.text('build'));
    const result = await runtime.search({ query: input.arguments.join(' '), limit });
    const lines = result.hits.flatMap(({ locator, snippet }) => [
      `${context.style.bold(locator.relativePath)} ${positionOf(locator)}`,
      `  ${snippet.text}`,
    ]);
    return { json: result, human: lines.length > 0 ? lines : ['No passage matches.'] };
  },
});
