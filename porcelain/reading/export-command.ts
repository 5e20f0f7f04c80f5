import { BUILD_FLAG, defineCommand } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { columns, counted, formatCount } from '../../plumbing/command/wording.ts';
import { renderJson, renderMarkdown } from '../../runtime/context/render.ts';
import { estimateTokens } from '../../runtime/context/tokens.ts';
import { type ContextBundle, MAX_BUDGET, PROFILE_NAMES } from '../../runtime/contracts/context.ts';
import { citationOf } from '../../runtime/sources/locator.ts';
import { typedPath } from '../notes/typed-path.ts';
import { openBuild } from './open-build.ts';
import { writeOutputFile } from './output-file.ts';
import { SCOPE_FLAGS, scopeOf } from './scope-flags.ts';

const FORMATS = ['markdown', 'json'] as const;
const LARGEST_SHOWN = 3;

function summaryOf(path: string, bundle: ContextBundle): string[] {
  const { selected, citations, tables, estimatedTokens, overheadTokens, budget, profile, omittedCounts } = bundle;
  const largest = selected
    .map(({ text, locator }) => ({ tokens: estimateTokens(text), citation: citationOf(locator) }))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, LARGEST_SHOWN);
  const rows = [
    ['Wrote', path],
    [
      'Holds',
      `${counted(selected.length, 'passage')} from ${counted(citations.length, 'source')}${tables.length > 0 ? `, ${counted(tables.length, 'table')}` : ''}`,
    ],
    [
      'Tokens',
      `an estimated ${formatCount(estimatedTokens)} of ${formatCount(budget)} (${profile}), ${formatCount(overheadTokens)} of them overhead`,
    ],
    ['Largest', largest.map(({ tokens, citation }) => `${citation} (${formatCount(tokens)})`).join('; ')],
    [
      'Cut short',
      selected
        .filter(({ truncated }) => truncated)
        .map(({ locator }) => citationOf(locator))
        .join('; '),
    ],
    [
      'Omitted',
      Object.entries(omittedCounts)
        .map(([reason, count]) => `${reason} ${formatCount(count)}`)
        .join(', '),
    ],
  ];
  return [...columns(rows.filter(([, value]) => value)), ...(bundle.notices ?? []).map(({ message }) => message)];
}

export default defineCommand({
  description: 'The budget covers the whole export. `lore verify <export>` tells later which passages have changed.',
  arguments: [{ name: 'task', optional: true, variadic: true, help: 'What the context is for, as --task' }],
  freeText: true,
  flags: {
    task: { value: 'text', help: 'What the context is for, in plain words' },
    file: { value: 'path', repeatable: true, help: 'Put the notes that govern this file first' },
    files: { value: 'paths', repeatable: true, help: 'As --file, for paths with commas between them' },
    profile: {
      value: 'name',
      choices: PROFILE_NAMES,
      help: 'Sets the budget (default: context.defaultProfile, else chat)',
    },
    budget: { value: 'tokens', help: "Estimated tokens, in place of the profile's" },
    format: { value: 'format', choices: FORMATS, help: 'Default: markdown, or json for a .json file' },
    output: { short: 'o', value: 'file', help: 'Write this file instead of printing' },
    ...SCOPE_FLAGS,
    'include-superseded': { help: 'Quote superseded sources too' },
    'omitted-from': { value: 'number', help: 'List what is left out, from this one on, instead of quoting' },
    build: BUILD_FLAG,
  },
  examples: [
    'lore export --task "Review the pricing strategy" --output pricing-context.md',
    'lore export --task "Fix the refund job" --profile coding --format json',
  ],
  async run(input, context) {
    const task = input.text('task') ?? input.arguments.join(' ');
    if (task.trim() === '' || (input.has('task') && input.arguments.length > 0)) {
      throw invalidArgument('lore export needs one task.', 'Put it in quotes: --task "Review the pricing strategy".');
    }
    const output = input.text('output') === '-' ? undefined : input.text('output');
    const isJsonImplied = output === undefined ? context.json : /\.json$/i.test(output);
    const format = input.choice('format', FORMATS) ?? (isJsonImplied ? 'json' : 'markdown');
    if (context.json && output === undefined && format !== 'json') {
      throw invalidArgument('--json cannot print Markdown.', 'Leave out --json, or add --output.');
    }
    const files = [...input.list('file'), ...input.list('files').flatMap((list) => list.split(','))];
    const request = {
      task,
      files: files.map((typed) => typedPath(typed, context.cwd, context.repository().root) || '.'),
      budget: input.integer('budget', { min: 1, max: MAX_BUDGET }),
      ...scopeOf(input),
      includeSuperseded: input.has('include-superseded'),
      omittedFrom: input.integer('omitted-from'),
    };

    const { link, runtime } = await openBuild(context, input.text('build'));
    const { defaultProfile } = (await context.repository().objects.read(link)).settings;
    const profile = input.choice('profile', PROFILE_NAMES) ?? (defaultProfile ? undefined : 'chat');
    const bundle = await runtime.contextForTask({ ...request, profile });
    const text = format === 'json' ? renderJson(bundle) : renderMarkdown(bundle);
    if (output === undefined) {
      if (format === 'markdown') return { json: bundle, human: text };
      // The shell would indent it, and the budget is for the compact form.
      await context.write(text);
      return undefined;
    }
    writeOutputFile(context, output, text);
    const { buildId, sourceState, budget, estimatedTokens, overheadTokens, omittedCounts } = bundle;
    const measures = {
      profile: bundle.profile,
      budget,
      estimatedTokens,
      overheadTokens,
      passages: bundle.selected.length,
      omittedCounts,
    };
    return { json: { buildId, sourceState, output, format, ...measures }, human: summaryOf(output, bundle) };
  },
});
