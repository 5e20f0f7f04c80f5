import fs from 'node:fs';
import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf, buildLink, type Link, withoutBuildPrefix } from '../../../objects/link.ts';
import type { Repository } from '../../repository.ts';
import { downloadsFolder, type ImportOptions, importBuilds, importing } from '../import.ts';
import { sizeLimits } from '../limits.ts';
import { checkSignatures } from '../signing.ts';
import { type RemoteState, readJournal, stateOf } from './journal.ts';
import { RemoteObjects } from './remote-objects.ts';
import type { Remote } from './remotes.ts';
import { compareTags, localTagHistory } from './tags.ts';
import { openRemote } from './transport.ts';

export interface PullOptions extends ImportOptions {
  /** A tag or build ID on the remote. The default is the build that was pushed last. */
  revision?: string | undefined;
  /** Takes every build on the remote. */
  all?: boolean | undefined;
  /** Whether to take the tags and their builds too. The default is to. */
  tags?: boolean | undefined;
  /** Makes our tags follow the remote's even where they were moved apart. */
  force?: boolean | undefined;
  /** Public keys in hex. If there are any, one of them must have signed each build. */
  trust?: string[] | undefined;
}

function resolveOn({ name }: Remote, { head, tags, builds }: RemoteState, revision = 'active'): Link<'build'> {
  const named = revision === 'active' ? head : tags.get(revision)?.at(-1);
  if (named) return buildLink(named);
  const prefix = withoutBuildPrefix(revision).toLowerCase();
  const [id, other] = prefix.length < 4 ? [] : [...builds.keys()].filter((build) => build.startsWith(prefix));
  if (id && !other) return buildLink(id);
  const step = `Run \`lore remote show ${name}\` to see its builds and tags.`;
  if (other)
    throw new LoreError('LORE_E_AMBIGUOUS_REVISION', `Several builds on ${name} start with ${revision}.`, step);
  if (!head) throw new LoreError('LORE_E_NO_BUILD', `No push to ${name} has finished yet.`, 'Run `lore push` first.');
  throw new LoreError('LORE_E_UNKNOWN_REVISION', `${name} has no tag or build ${revision}.`, step);
}

/** Fetches what the store lacks of a remote's build and tags, and by default activates that build. */
export async function pull(repository: Repository, remote: Remote, options: PullOptions = {}) {
  const files = await openRemote(remote.location, options.signal);
  const state = stateOf(await readJournal(files));
  const head = resolveOn(remote, state, options.revision);
  const { store } = repository;
  const downloads = downloadsFolder(repository);

  return importing(repository, options, async (transaction) => {
    const refs = store.refs();
    const theirs = options.tags === false ? new Map() : state.tags;
    const { moves, conflicts } = compareTags(theirs, localTagHistory(store.log(refs), refs), options.force);
    const others = [...(options.all ? [...state.builds.keys()].reverse() : []), ...moves.map(({ build }) => build)];
    const builds = others.map(buildLink);
    const signersOf = (link: Link<'build'>) => checkSignatures(link, state.builds.get(link.id) ?? [], options.trust);
    const signers = signersOf(head);
    for (const link of builds) signersOf(link);

    const limits = sizeLimits(options.allowLarge);
    const source = new RemoteObjects(files, { indexes: state.indexes, limits, downloads });
    const arrival = { head, builds, source, tags: moves, message: `Pulled from ${remote.name}` };
    const settings = { ...options, activate: options.activate ?? true };
    const imported = await importBuilds(repository, transaction, arrival, settings).finally(() => source.settle());
    fs.rmSync(downloads, { recursive: true, force: true });

    const shown = (tags: typeof moves) =>
      tags.map(({ name, build }) => ({ name, buildId: buildIdOf(buildLink(build)) }));
    return { ...imported, bytes: source.fetched.bytes, tags: shown(moves), tagConflicts: shown(conflicts), signers };
  });
}
