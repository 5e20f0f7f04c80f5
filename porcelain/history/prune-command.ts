import { buildIdOf, type Link } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import type { Store } from '../../objects/store/store.ts';
import { defineCommand, TARGET_FLAG, YES_FLAG } from '../../plumbing/command/command.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { counted, formatBytes } from '../../plumbing/command/wording.ts';
import { buildsPastRetention, buildsToPurge, checkPlan, pruneBuilds } from '../../plumbing/prune.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import { buildLine, listBuilds } from './build-list.ts';

const DEFAULT_KEEP = 5;

async function chooseBuilds(store: Store, input: Input<'keep' | 'containing'>): Promise<Link<'build'>[]> {
  const path = input.text('containing');
  if ([input.arguments.length > 0, input.has('keep'), path !== undefined].filter(Boolean).length > 1) {
    throw invalidArgument('Revisions, --keep and --containing exclude each other.', 'Give one of them.');
  }
  if (path !== undefined) return buildsToPurge(store, normalisePath(path));
  if (input.arguments.length === 0) return buildsPastRetention(store, input.integer('keep') ?? DEFAULT_KEEP);
  return Promise.all(input.arguments.map((revision) => resolveBuild(store, revision)));
}

export default defineCommand({
  description:
    'It shows its plan and asks first. Dropped builds cannot be rolled back to. The active build always stays.',
  arguments: [{ name: 'revision', optional: true, variadic: true, help: 'Drop just these builds' }],
  flags: {
    keep: { value: 'count', help: `Keep this many before the active build (default ${DEFAULT_KEEP}), and tagged ones` },
    containing: { value: 'path', help: 'Purge a file or folder: drop each build that holds it, and empty the caches' },
    'dry-run': { help: 'Only show the plan' },
    target: TARGET_FLAG,
    yes: YES_FLAG,
  },
  examples: ['lore prune --keep 20', 'lore prune --containing notes/passwords.md --yes'],
  async run(input, context) {
    const target = input.text('target');
    if (target !== undefined)
      return (await import('../deploy/prune-on-target.ts')).pruneOnTarget(context, target, input);
    const repository = context.repository();
    const { generation } = repository.store.refs();
    const builds = await chooseBuilds(repository.store, input);
    checkPlan(repository.store.refs(), generation, builds);
    const ids = new Set(builds.map(buildIdOf));
    const listed = listBuilds(repository.store).builds.filter(({ buildId }) => ids.has(buildId));
    const json = { builds: [...ids], tags: listed.flatMap(({ tags }) => tags), applied: false };
    if (ids.size === 0) return { json, human: ['There is nothing to prune.'] };

    const plan = [
      `This drops ${counted(ids.size, 'build')}:`,
      ...listed.map((one) => `  ${buildLine(context.style, one)}`),
    ];
    if (input.has('dry-run')) return { json, human: plan };
    context.note(plan.join('\n'));
    if (!input.has('yes')) await context.confirm('Go ahead?');
    const { signal, progress, note } = context;
    const purge = input.has('containing');
    const { removed, freedBytes } = await pruneBuilds(repository, builds, {
      signal,
      progress,
      note,
      generation,
      purge,
    });
    return {
      json: { ...json, applied: true, removedObjects: removed, freedBytes },
      human: [
        `Dropped ${counted(ids.size, 'build')} and ${counted(removed, 'object')} (${formatBytes(freedBytes)}).`,
        ...(purge ? ['Archives, remotes and deployed targets keep their own copies.'] : []),
      ],
    };
  },
});
