import { withoutBuildPrefix } from '../../objects/link.ts';

const SHORTEST_PREFIX = 4;

interface History {
  stack: string[];
  builds: { id: string; tags?: string[] }[];
}

/** The IDs that `active`, `active~N`, a tag, or the start of an ID could mean. */
export function buildsNamed(revision: string, { stack, builds }: History): string[] {
  const depth = /^active(?:~(\d*))?$/.exec(revision);
  if (depth) {
    const level = depth[1] === undefined ? 0 : Number(depth[1] || 1);
    return stack.slice(level, level + 1);
  }
  const tagged = builds.find(({ tags }) => tags?.includes(revision));
  if (tagged) return [tagged.id];
  const prefix = withoutBuildPrefix(revision).toLowerCase();
  return prefix.length < SHORTEST_PREFIX ? [] : builds.map(({ id }) => id).filter((id) => id.startsWith(prefix));
}
