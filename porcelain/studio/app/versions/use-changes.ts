import { useQuery } from '@tanstack/react-query';
import type { BuildDiff } from '../../../../runtime/contracts/diff.ts';
import { call, sdk } from '../data/client.ts';
import { findBuild, useTimeline } from '../data/project.ts';

async function publicDiff(from: string, to: string): Promise<BuildDiff> {
  const diff = await sdk.diff({ from, to });
  for (let offset = diff.nextOffset; offset !== undefined; ) {
    const { files, rules, nextOffset } = await sdk.diff({ from, to, offset });
    diff.files.push(...files);
    diff.rules.push(...rules);
    offset = nextOffset;
  }
  return diff;
}

/** The public API compares only two builds that were once active. Studio's own route takes the other cases. */
export function useChanges(from: string | undefined, to: string) {
  const builds = useTimeline().data?.builds ?? [];
  const isServed = (build: string) => findBuild(builds, build)?.everActive;
  return useQuery({
    queryKey: ['changes', from, to],
    queryFn: () => (from && isServed(from) && isServed(to) ? publicDiff(from, to) : call('changes', { from, to })),
  });
}
