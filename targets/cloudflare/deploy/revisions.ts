import { LoreError } from '../../../objects/errors.ts';
import { Link, shortBuildId, withoutBuildPrefix } from '../../../objects/link.ts';
import type { TargetState } from './state.ts';

const SHORTEST_PREFIX = 4;

/** Takes `active`, `active~N`, or an ID or prefix, all of the target's own history. */
export function resolveOnTarget({ stack, builds }: TargetState, revision: string): Link<'build'> {
  const depth = /^active(?:~(\d*))?$/.exec(revision);
  const level = depth?.[1] === undefined ? 0 : Number(depth[1] || 1);
  const prefix = withoutBuildPrefix(revision).toLowerCase();
  const [id, ...others] = depth
    ? stack.slice(level, level + 1)
    : builds.map((build) => build.id).filter((known) => prefix.length >= SHORTEST_PREFIX && known.startsWith(prefix));
  if (id === undefined) {
    const message = revision === 'active~1' ? 'no build before its active one' : `no verified build named ${revision}`;
    throw new LoreError('LORE_E_UNKNOWN_REVISION', `The target has ${message}.`, 'See `lore status --target <name>`.');
  }
  if (others.length > 0) {
    const names = [id, ...others].map(shortBuildId).join(', ');
    throw new LoreError('LORE_E_AMBIGUOUS_REVISION', `${revision} could be any of ${names}.`, 'Give more of the ID.');
  }
  return new Link('build', id);
}
