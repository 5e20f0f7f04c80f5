import { LoreError } from '../../objects/errors.ts';
import { type Link, shortBuildId, withoutBuildPrefix } from '../../objects/link.ts';
import type { ObjectReader } from '../../objects/reader.ts';
import { withCandidate } from '../../plumbing/candidate.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { freshnessOf } from '../../plumbing/freshness.ts';
import { resolveBuild } from '../../plumbing/revisions.ts';
import type { Supply } from '../../targets/cloudflare/deploy/target.ts';

export interface BuildChoice {
  revision?: string | undefined;
  noBuild?: boolean | undefined;
}

/** The stored build to deploy, or nothing if the sources have to be built first. */
export async function storedBuildToDeploy(context: Context, choice: BuildChoice): Promise<Link<'build'> | undefined> {
  const repository = context.repository();
  if (choice.revision !== undefined) return resolveBuild(repository.store, choice.revision);
  const { active, pinned } = repository.store.refs();
  if (!active && !choice.noBuild) return undefined;
  if (!active)
    throw new LoreError(
      'LORE_E_NO_BUILD',
      'There is no build to deploy.',
      'Run `lore build`, or leave out --no-build.',
    );
  const build = await resolveBuild(repository.store, 'active');
  if (pinned) {
    context.note(`Keeping to ${shortBuildId(build)}, which is pinned until the next \`lore build\`.`);
    return build;
  }
  const { sourceState } = await freshnessOf(repository, build, {
    signal: context.signal,
    progress: context.progress,
    thorough: true,
  });
  if (sourceState === 'clean') return build;
  if (!choice.noBuild) return undefined;
  context.note(
    `Warning: the sources ${sourceState === 'dirty' ? 'differ from' : 'cannot be compared with'} ${shortBuildId(build)}.`,
  );
  return build;
}

/** A target has no tags, so one of this project's stands for its build. */
export const untagged = (context: Context, revision: string): string =>
  context
    .repository()
    .store.refs()
    .tags.find(({ name }) => name === revision)?.build ?? revision;

export function isPinned(context: Context, buildId: string): boolean {
  const { active, pinned } = context.repository().store.refs();
  return pinned && active === withoutBuildPrefix(buildId);
}

export function supplyOf(context: Context, objects?: ObjectReader): Supply {
  const { store } = context.repository();
  const { builds } = store.history();
  return { objects: objects ?? store.objects, holds: (build) => builds.has(build) };
}

/** Runs `use` on the stored build, or else on the one that the sources would give, which is not stored. */
export function withBuildToDeploy<Result>(
  context: Context,
  stored: Link<'build'> | undefined,
  use: (build: Link<'build'>, supply: Supply) => Promise<Result>,
): Promise<Result> {
  if (stored) return use(stored, supplyOf(context));
  const { signal, progress } = context;
  return withCandidate(context.repository(), { signal, progress }, ({ link, objects }) =>
    use(link, supplyOf(context, objects)),
  );
}
