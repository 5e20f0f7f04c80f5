import { shortBuildId } from '../../objects/link.ts';
import type { LogEntry } from '../../objects/store/log.ts';
import { defineCommand, type Outcome } from '../../plumbing/command/command.ts';
import { columns, counted } from '../../plumbing/command/wording.ts';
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
  flags: {
    limit: { short: 'n', value: 'count', help: 'Only the newest' },
    events: { help: 'List every event: builds, activations, rollbacks, tags and prunes' },
  },
  examples: ['lore log', 'lore log --events -n 20'],
  async run(input, context) {
    const { store } = context.repository();
    const limit = input.integer('limit', { min: 1 });
    if (input.has('events')) return eventsOutcome(store.log().reverse().slice(0, limit));

    const { builds: all, pruned } = listBuilds(store);
    const builds = all.slice(0, limit);
    const cut = context.style.dim('  ... history is cut here: builds were pruned');
    const lines = builds.flatMap((build) => [buildLine(context.style, build), ...(build.cutBelow ? [cut] : [])]);
    return { json: { builds, pruned }, human: lines.length > 0 ? lines : ['There is no build yet. Run `lore build`.'] };
  },
});
