import { shortBuildId } from '../../objects/link.ts';
import type { LogEntry } from '../../objects/store/log.ts';
import { defineCommand, type Outcome } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { columns, counted } from '../../plumbing/command/wording.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { buildLine, listBuilds, localTime } from './build-list.ts';

function publicEvent(entry: LogEntry) {
  if (entry.event === 'prune') return { ...entry, builds: entry.builds.map((id) => `lore_${id}`) };
  if (!('build' in entry)) return entry;
  const { build, ...rest } = entry;
  return { ...rest, buildId: `lore_${build}` };
}

function eventRow(entry: LogEntry): string[] {
  const details = [
    'build' in entry && shortBuildId(entry.build),
    'name' in entry && entry.name,
    'pinned' in entry && entry.pinned && 'pinned',
    'builds' in entry && counted(entry.builds.length, 'build'),
    'message' in entry && entry.message?.split('\n')[0],
  ];
  return [String(entry.generation), localTime(entry.time), entry.event, details.filter(Boolean).join('  ')];
}

const eventsOutcome = (entries: LogEntry[]): Outcome => ({
  json: { events: entries.map(publicEvent) },
  human: columns(entries.map(eventRow)),
});

export default defineCommand({
  arguments: [{ name: 'path', optional: true, help: 'Only the builds that changed this file or folder' }],
  flags: {
    limit: { short: 'n', value: 'count', help: 'Only the newest' },
    events: { help: 'List every event: builds, activations, rollbacks, tags and prunes' },
    patch: { short: 'p', help: 'With a path, show the changed text' },
    build: { value: 'revision', help: 'With a path, start from this build' },
  },
  examples: ['lore log', 'lore log --events -n 20', 'lore log docs/pricing.md --patch'],
  async run(input, context) {
    const { store } = context.repository();
    const limit = input.integer('limit', { min: 1 });
    const [path] = input.arguments;
    const unfit = path === undefined ? (['patch', 'build'] as const) : (['events'] as const);
    const misused = unfit.find((flag) => input.has(flag));
    if (misused) {
      throw invalidArgument(
        `--${misused} ${path === undefined ? 'needs a' : 'takes no'} path.`,
        'Run `lore log --help`.',
      );
    }
    if (path !== undefined) {
      const { pathLog } = await import('./path-log.ts');
      return pathLog(context, await resolveBuild(store, input.text('build')), path, {
        limit,
        patch: input.has('patch'),
      });
    }
    if (input.has('events')) return eventsOutcome(store.log().reverse().slice(0, limit));

    const { builds: all, pruned } = listBuilds(store);
    const builds = all.slice(0, limit);
    const cut = context.style.dim('  ... history is cut here: builds were pruned');
    const lines = builds.flatMap((build) => [buildLine(context.style, build), ...(build.cutBelow ? [cut] : [])]);
    return { json: { builds, pruned }, human: lines.length > 0 ? lines : ['There is no build yet. Run `lore build`.'] };
  },
});
