import { shortBuildId } from '../../objects/link.ts';
import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { counted } from '../../plumbing/command/wording.ts';
import { DEFAULT_HITS, MAX_HITS, type SearchHit } from '../../runtime/contracts/search.ts';
import { citationOf } from '../../runtime/sources/locator.ts';
import { openBuild } from './open-build.ts';
import { explanationLines, headlineOf, highlighted } from './render-hit.ts';
import { SCOPE_FLAGS, scopeOf } from './scope-flags.ts';

function hitLines(style: Style, hit: SearchHit, rank: number, isFull: boolean): string[] {
  const details = [
    ...(isFull ? hit.text.trimEnd().split('\n') : [highlighted(style, hit.snippet)]),
    ...(hit.duplicates ? [style.dim(`Also in ${hit.duplicates.map(citationOf).join('; ')}`)] : []),
    ...(hit.explanation ? explanationLines(hit.score, hit.explanation).map((line) => style.dim(line)) : []),
  ];
  const number = `${rank}. `;
  return [number + headlineOf(style, hit), ...details.map((line) => line && ' '.repeat(number.length) + line), ''];
}

export default defineCommand({
  description: 'A "quoted phrase" is required, and -word excludes. Scores order the hits, and say nothing of truth.',
  arguments: [{ name: 'query', variadic: true, help: 'A question or keywords' }],
  freeText: true,
  flags: {
    limit: { value: 'count', help: `The most hits to show (default ${DEFAULT_HITS}, up to ${MAX_HITS})` },
    ...SCOPE_FLAGS,
    full: { help: 'Show each passage whole' },
    explain: { help: 'Show the parts of each score' },
    build: BUILD_FLAG,
  },
  brief: true,
  examples: [
    'lore search "how long do we keep backups?"',
    `lore search '"data retention" -draft' --path 'policies/**' --type pdf`,
    'lore search DEC-0054 --field owner=finance --explain',
  ],
  async run(input, context) {
    const query = input.arguments.join(' ');
    if (query.trim() === '') throw invalidArgument('The query is empty.', 'Give a question or some keywords.');
    const request = {
      query,
      limit: input.integer('limit', { min: 1, max: MAX_HITS }),
      ...scopeOf(input),
      explain: input.has('explain'),
    };
    const { link, runtime } = await openBuild(context, input.text('build'));
    const result = await runtime.search(request);
    const { hits, suggestion, notices = [], sourceState, mode } = result;
    const provenance = `build ${shortBuildId(link)} (sources ${sourceState})${mode === 'lexical' ? '' : `, by ${mode} search`}`;
    return {
      json: result,
      human: [
        ...hits.flatMap((hit, at) => hitLines(context.style, hit, at + 1, input.has('full'))),
        hits.length > 0
          ? context.style.dim(`${counted(hits.length, 'hit')} from ${provenance}`)
          : `No passage matches in ${provenance}.`,
        ...notices.map(({ message }) => message),
        ...(suggestion === undefined ? [] : [`Did you mean: ${suggestion}`]),
      ],
    };
  },
});
