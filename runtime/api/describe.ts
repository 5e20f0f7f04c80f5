import { buildIdOf, Link } from '../../objects/link.ts';
import type { BuildSummary, Window } from '../contracts/catalogue.ts';
import { listWarnings } from '../warnings.ts';
import type { OpenBuild, ServedHistory } from './host.ts';
import { windowOf } from './window.ts';

const RECENT_BUILDS = 5;

export function listBuilds({ stack, builds }: ServedHistory, window: Window) {
  const { items, extent } = windowOf(builds, window);
  const summaries = items.map(({ id, time, message, tags }): BuildSummary => {
    const level = stack.indexOf(id);
    return {
      buildId: buildIdOf(new Link('build', id)),
      time,
      ...(message !== undefined && { message }),
      tags,
      ...(level >= 0 && { revision: level === 0 ? 'active' : `active~${level}` }),
    };
  });
  return { builds: summaries, ...extent };
}

export async function describeBuild(open: OpenBuild, history: ServedHistory, window: Window) {
  const build = await open.objects.read(open.link);
  const { items, extent } = windowOf(await listWarnings(open.objects, build), window);
  return {
    name: build.name,
    active: open.active,
    pinned: open.pinned,
    capabilities: build.capabilities.filter((capability) => open.capabilities?.includes(capability) ?? true),
    ...(build.settings.semantic && { embeddingProfile: build.settings.semantic }),
    counts: build.counts,
    recentBuilds: listBuilds(history, { limit: RECENT_BUILDS }).builds,
    warnings: items,
    ...extent,
  };
}
