import { useQuery } from '@tanstack/react-query';
import type { TimelineBuild } from '../../protocol.ts';
import { useAddress } from './address.ts';
import { useLive } from './live.ts';
import { callQuery, useCall } from './queries.ts';

export const useTimeline = () => useCall('timeline', {}, useLive().generation);

/** By any name that a URL may hold: a tag, `active~N`, or the start of an ID. */
export const findBuild = (builds: TimelineBuild[], name: string | undefined): TimelineBuild | undefined =>
  name === undefined
    ? undefined
    : builds.find(
        ({ buildId, tags, revision }) =>
          tags.includes(name) || revision === name || buildId.startsWith(name) || buildId.startsWith(`lore_${name}`),
      );

/** The build that a parameter of the URL names, as a full ID where it is known. */
export function useNamedBuild(parameter: string): string | undefined {
  const name = useAddress().get(parameter);
  const { buildId } = useLive();
  const builds = useTimeline().data?.builds ?? [];
  if (name?.startsWith('lore_') && buildId.startsWith(name)) return buildId;
  return findBuild(builds, name)?.buildId ?? name;
}

/** The build in the URL, or else whichever is active. */
export function useViewedBuild(): string {
  const { buildId } = useLive();
  return useNamedBuild('build') ?? buildId;
}

export function useNextPlan(enabled: boolean) {
  const { buildId, dirtyPasses, sourceState } = useLive();
  return useQuery({ ...callQuery('plan', {}, buildId, sourceState, dirtyPasses), enabled, gcTime: 0 });
}

/** Settings files and receipts change unannounced, so they are read again on coming back. */
export const useIntegrations = () => useQuery({ ...callQuery('integrations', {}), staleTime: 0 });
