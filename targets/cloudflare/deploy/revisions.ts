import { LoreError } from '../../../objects/errors.ts';
import { Link, shortBuildId } from '../../../objects/link.ts';
import { buildsNamed } from '../../../runtime/api/revision-candidates.ts';
import type { TargetState } from './state.ts';

/** Takes `active`, `active~N`, or an ID or prefix, all of the target's own history. */
export function resolveOnTarget(state: TargetState, revision: string): Link<'build'> {
  const [id, ...others] = buildsNamed(revision, state);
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
