import { buildIdOf, shortBuildId } from '../../objects/link.ts';
import { defineCommand } from '../../plumbing/command/command.ts';
import { columns, counted, formatCount, formatDuration } from '../../plumbing/command/wording.ts';
import { embedOrWarn } from '../semantic/embed-or-warn.ts';
import { type BuildResult, buildProject } from './build.ts';
import { buildWarnings, describeCounts } from './build-summary.ts';

function describeState({ state, previous, link }: BuildResult): string {
  if (state === 'candidate') return `not active; \`lore activate ${shortBuildId(link)}\` activates it`;
  if (state === 'activated') return previous ? `active, in place of ${shortBuildId(previous)}` : 'active';
  return 'already active; nothing changed';
}

export default defineCommand({
  description: 'Only changed files are parsed. If anything fails, the active build stays. Building ends a pin.',
  flags: {
    message: { short: 'm', value: 'text', help: 'A note for the log' },
    'no-activate': { help: 'Leave the build as a validated candidate' },
    frozen: { help: 'Fail if lore.lock would change' },
    'skip-broken': { help: 'Build without the files that cannot be parsed' },
    'skip-tests': { help: 'Do not run lore.test.yaml' },
    'allow-large-project': { help: 'Do not warn about the size of the project' },
  },
  examples: ['lore build', 'lore build -m "New prices"', 'lore build --frozen --no-activate --json'],
  async run(input, context) {
    const result = await buildProject(context.repository(), {
      signal: context.signal,
      progress: context.progress,
      note: context.note,
      message: input.text('message'),
      activate: !input.has('no-activate'),
      frozen: input.has('frozen'),
      skipBroken: input.has('skip-broken'),
      tests: input.has('skip-tests') ? 'skip' : 'require',
    });
    const { link, build, parsed, reused, state, previous, tests, durationMs } = result;
    const warnings = buildWarnings(result, input.has('allow-large-project'));
    const embedded = build.settings.semantic && (await embedOrWarn(context, link, warnings));
    for (const warning of warnings) context.note(`Warning: ${warning}`);
    context.detail(`Tree ${build.tree.id}`);
    for (const { name, version, files } of build.parsers)
      context.detail(`Parser ${name} ${version}: ${counted(files, 'file')}`);
    return {
      json: {
        buildId: buildIdOf(link),
        parsed,
        reused,
        embedded,
        active: state !== 'candidate',
        changed: state !== 'unchanged',
        previousBuildId: previous ? buildIdOf(previous) : null,
        counts: build.counts,
        warnings,
        testsPassed: tests?.passed ?? 0,
        durationMs,
      },
      human: columns([
        ['Build', `${context.style.bold(shortBuildId(link))} (${describeState(result)})`],
        ['Holds', describeCounts(build.counts)],
        ...(tests ? [['Tests', `${formatCount(tests.passed)} passed`]] : []),
        ...(embedded ? [['Embedded', counted(embedded, 'passage')]] : []),
        ['Work', `${formatCount(parsed)} parsed, ${formatCount(reused)} reused, in ${formatDuration(durationMs)}`],
      ]),
    };
  },
});
